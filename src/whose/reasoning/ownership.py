"""The default learner: whose an item is now, as a probability.

A hidden Markov model over the turns that people take with one item. The hidden state is its owner, or that
it is shared. An owner takes most turns, everybody takes turns with a shared thing, and now and then a thing
changes hands. How often an item is lent is not known, so the answer is averaged over several rates.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from whose.ontology.times import HOUR, MINUTE, Milliseconds
from whose.ontology.values import Guess, Use

EPISODES_WEIGHED = 500
"""A belief rests on this many of the item's newest episodes, so its cost does not grow with history."""

_OWNERS_SHARE_OF_TURNS = (0.95, 0.75, 0.55)
_SHARED_AT_FIRST_SIGHT = 0.15
_EVENNESS_OF_SHARING = 10
"""Turns that each person is credited with before any is seen: sharing is fairly even, not exactly."""
_CHANGES_HANDS_PER_TURN = 0.005
_SMALLEST_HOUSEHOLD = 4
"""People who were never seen with an item may still own it."""
_SAME_TURN = HOUR
_LONGEST_TURN = 4 * HOUR
_BRIEF_TURN_COUNTS = 0.3
_WORTH_ASKING = 0.25


@dataclass
class _Turn:
    """Picking a thing up again and again in one sitting is one piece of evidence."""

    person: str
    start: Milliseconds
    end: Milliseconds
    length: Milliseconds = 0
    worn: bool = False

    def evidence(self, brief: float) -> float:
        """How many ordinary turns it is worth. Each doubling beyond an hour adds one."""
        if self.length < brief and not self.worn:
            return _BRIEF_TURN_COUNTS
        return 1 + math.log2(max(self.length / HOUR, 1))


def likeliest_owner(uses: Sequence[Use]) -> Guess:
    """The best guess from an item's episodes, oldest first."""
    if not uses:
        return Guess(None, 0.0)
    turns = _turns(uses)
    numbers = {person: number for number, person in enumerate(dict.fromkeys(turn.person for turn in turns))}
    household = max(len(numbers), _SMALLEST_HOUSEHOLD)
    # Holding a thing for a moment is often tidying it away, unless it is never seen for longer.
    brief = min(MINUTE, fmean(turn.length for turn in turns) / 2)

    shared = _SHARED_AT_FIRST_SIGHT
    prior = (1 - shared) / household / len(_OWNERS_SHARE_OF_TURNS)
    owns = {share: [prior] * household for share in _OWNERS_SHARE_OF_TURNS}
    taken = [_EVENNESS_OF_SHARING] * household
    for turn in turns:
        taker = numbers[turn.person]
        counts = turn.evidence(brief)
        owns = {share: _after_turn(owners, taker, share, counts) for share, owners in owns.items()}
        shared *= (taken[taker] / sum(taken)) ** counts
        taken[taker] += 1
        total = shared + sum(map(sum, owns.values()))
        owns = {share: [chance / total for chance in owners] for share, owners in owns.items()}
        shared /= total

    chances = {person: sum(owners[number] for owners in owns.values()) for person, number in numbers.items()}
    best = max(chances, key=chances.__getitem__)
    owner = best if chances[best] >= shared else None
    rivals = sorted(person for person, chance in chances.items() if person != owner and chance >= _WORTH_ASKING)
    return Guess(owner, max(chances[best], shared), tuple(rivals))


def _after_turn(owners: list[float], taker: int, share: float, counts: float) -> list[float]:
    handed_over = _CHANGES_HANDS_PER_TURN * sum(owners) / len(owners)
    own, borrowed = share**counts, ((1 - share) / (len(owners) - 1)) ** counts
    return [
        (chance * (1 - _CHANGES_HANDS_PER_TURN) + handed_over) * (own if person == taker else borrowed)
        for person, chance in enumerate(owners)
    ]


def _turns(uses: Sequence[Use]) -> list[_Turn]:
    turns: list[_Turn] = []
    latest: dict[str, _Turn] = {}
    for use in uses:
        turn = latest.get(use.person)
        if turn is None or use.start - turn.end >= _SAME_TURN or use.start - turn.start >= _LONGEST_TURN:
            turns.append(turn := _Turn(use.person, use.start, use.end))
            latest[use.person] = turn
        turn.end = use.end
        turn.length += use.end - use.start
        turn.worn |= use.relation == "wears"
    return turns
