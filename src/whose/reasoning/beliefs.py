"""All that is believed about a home's items, as a function of their records."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from whose.ontology.categories import Category, Vocabulary
from whose.ontology.days import WEEK, Day, day_of
from whose.ontology.statements import Role
from whose.ontology.values import Belief, Cause, ItemRecord, Use
from whose.reasoning.categorising import category_of
from whose.reasoning.look_alikes import among_look_alikes
from whose.reasoning.ownership import verdict
from whose.reasoning.ownership.estimation import Used, estimate
from whose.reasoning.ownership.habits import Habits
from whose.reasoning.ownership.standing import Standing
from whose.reasoning.ownership.turns import Turn, turns_in
from whose.reasoning.whereabouts import whereabouts

HABIT_WEEKS = 9
"""A day can reach into two new weeks. Items' records are longer by those, so an open day never changes the habits."""


@dataclass(frozen=True)
class Reasoner:
    vocabulary: Vocabulary
    roles: Mapping[str, Role]
    """Of the carers and visitors."""

    def habits(self, records: Sequence[ItemRecord], open_day: Day) -> Habits:
        """From the newest closed days: those before `open_day`, on which the newest episode ends."""
        closed = [[use for use in record.uses if day_of(use.end) < open_day] for record in records]
        weeks = sorted({use.end // WEEK for uses in closed for use in uses})[-HABIT_WEEKS:]
        items = []
        for record, uses in zip(records, closed, strict=True):
            if recent := [use for use in uses if use.end // WEEK >= weeks[0]]:
                category = category_of(record._replace(uses=recent, once_seen_as=()), self.vocabulary)
                items.append(Used(record.item, category.name, turns_in(recent)))
        return estimate(items, self.roles)

    def beliefs(self, records: Sequence[ItemRecord], habits: Habits) -> Iterator[Belief]:
        """A belief is whole only if the item's look-alikes are among the records."""
        categories = [category_of(record, self.vocabulary) for record in records]
        cases = list(map(self._case, records, categories))
        alone = dict(zip((case.item for case in cases), verdict.guesses(cases, habits, self.roles), strict=True))
        for record, category, case in zip(records, categories, cases, strict=True):
            guess = among_look_alikes(alone[record.item], record.look_alikes, alone, case.standing.denied)
            last_seen = max(record.uses, key=lambda use: use.end, default=None)
            yield Belief(category, guess, last_seen, whereabouts(record))

    def causes(self, record: ItemRecord, habits: Habits) -> list[tuple[Use, Cause]]:
        """The episodes that were weighed or overruled, oldest first, each with what it was taken for."""
        case = self._case(record, category_of(record, self.vocabulary))
        turns: dict[str, list[tuple[Turn, Cause]]] = defaultdict(list)
        for turn, cause in verdict.causes(case, habits, self.roles):
            turns[turn.person].append((turn, cause))
        found: list[tuple[Use, Cause]] = []
        for use in record.uses:
            if not case.standing.evidence_among([use]):
                found.append((use, "overruled"))
            elif begun := bisect_right(turns[use.person], use.end, key=lambda each: each[0].start):
                found.append((use, turns[use.person][begun - 1][1]))
        return found

    def _case(self, record: ItemRecord, category: Category) -> verdict.Case:
        return verdict.Case(record.item, category.name, record.uses, Standing.of(record.claims, self.roles))
