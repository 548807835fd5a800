"""The default learner: whose an item is now, as a probability.

A hidden Markov model over the turns that people take with one item. The hidden state is its owner, or that
it is shared. An owner takes most turns, anybody takes a turn with a shared thing, and now and then a thing
changes hands. How often an item is lent is not known, so the answer is averaged over several rates.
"""

from collections.abc import Iterator, Sequence

from whose.ontology.times import HOUR
from whose.ontology.values import Guess, Use

EPISODES_WEIGHED = 500
"""A belief rests on this many of the item's newest episodes, so its cost does not grow with history."""

_OWNERS_SHARE_OF_TURNS = (0.95, 0.8, 0.65)
_SHARED_AT_FIRST_SIGHT = 0.15
_CHANGES_HANDS_PER_TURN = 0.002
_SMALLEST_HOUSEHOLD = 4
"""People who were never seen with an item may still own it."""
_SAME_TURN = HOUR
_WORTH_ASKING = 0.25


def likeliest_owner(uses: Sequence[Use]) -> Guess:
    """The best guess from an item's episodes, oldest first."""
    if not uses:
        return Guess(None, 0.0)
    turns = list(_turns(uses))
    people = list(dict.fromkeys(turns))
    household = max(len(people), _SMALLEST_HOUSEHOLD)
    prior = (1 - _SHARED_AT_FIRST_SIGHT) / household
    owns = {share: [prior / len(_OWNERS_SHARE_OF_TURNS)] * household for share in _OWNERS_SHARE_OF_TURNS}
    shared = _SHARED_AT_FIRST_SIGHT

    for taker in map({person: number for number, person in enumerate(people)}.__getitem__, turns):
        owns = {share: _after_turn(owners, taker, share) for share, owners in owns.items()}
        shared /= household
        total = shared + sum(map(sum, owns.values()))
        owns = {share: [chance / total for chance in owners] for share, owners in owns.items()}
        shared /= total

    chances = {person: sum(owners[number] for owners in owns.values()) for number, person in enumerate(people)}
    best = max(chances, key=chances.__getitem__)
    owner = best if chances[best] >= shared else None
    rivals = sorted(person for person in people if person != owner and chances[person] >= _WORTH_ASKING)
    return Guess(owner, max(chances[best], shared), tuple(rivals))


def _after_turn(owners: list[float], taker: int, share: float) -> list[float]:
    handed_over = _CHANGES_HANDS_PER_TURN * sum(owners) / len(owners)
    borrowed = (1 - share) / (len(owners) - 1)
    return [
        (chance * (1 - _CHANGES_HANDS_PER_TURN) + handed_over) * (share if person == taker else borrowed)
        for person, chance in enumerate(owners)
    ]


def _turns(uses: Sequence[Use]) -> Iterator[str]:
    """Picking a thing up again and again in one sitting is one piece of evidence."""
    last_had: dict[str, int] = {}
    for use in uses:
        if use.person not in last_had or use.start - last_had[use.person] >= _SAME_TURN:
            yield use.person
        last_had[use.person] = use.end
