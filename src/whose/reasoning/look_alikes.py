"""What becomes of a guess when the item cannot be told from others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from whose.ontology.values import SURE, Guess

MOST_WEIGHED = 12
"""Of an item's look-alikes. Any further ones count as somebody else's."""

_NOT_QUITE_SURE = SURE - 0.01
_SHARED_OR_MIXED_UP = 0.5
"""Two people's own cups, mixed up by the camera, look just like two that they share."""


def among_look_alikes(
    guess: Guess, look_alikes: Sequence[str], alone: Mapping[str, Guess], denied: Collection[str] = ()
) -> Guess:
    """`alone` has the guess for each item from its own record. `denied` are those whose this one is not.

    The robot may have any of them before it, so the guess is right as often as it is on average over them all.
    """
    if not look_alikes:
        return guess
    guess = replace(guess, look_alikes=tuple(look_alikes))
    if guess.stated:
        # What was seen since may have been one of the others, so it is nothing against the statement.
        return replace(guess, weight=1.0, rivals=(), disputed_by=())
    others = [alone[item] for item in look_alikes[:MOST_WEIGHED] if item in alone]
    agreeing = [other.weight for other in others if other.weight and other.owner == guess.owner]
    weight = min(guess.weight, (guess.weight + sum(agreeing)) / (1 + len(look_alikes)))
    if guess.shared:
        weight *= _SHARED_OR_MIXED_UP
    elif len(agreeing) < len(look_alikes):
        weight = min(weight, _NOT_QUITE_SURE)
    rivals = {*guess.rivals, *(person for other in others for person in (other.owner, *other.sharers) if person)}
    rivals -= {guess.owner, *guess.sharers, *denied}
    # A weight of 0 would say that nothing is known.
    return replace(guess, weight=guess.weight and max(round(weight, 4), 0.0001), rivals=tuple(sorted(rivals)))
