"""Where each item and person has been, held or not, and what each person did. All are given by their ids."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from whose.ontology.days import ALWAYS, WEEK, Span
from whose.ontology.stays import Stay, Subject, in_turn
from whose.ontology.times import Milliseconds
from whose.ontology.values import Use
from whose.store.derived.parts import Touches
from whose.store.graph import Graph
from whose.store.record.episode_nodes import items_seen_with
from whose.store.record.episodes import GAP
from whose.store.record.filing import Record
from whose.store.record.runs import ACTIVITY_GAP
from whose.store.record.stay_nodes import Node

_WORTH_KEEPING = 300
"""Stays. A shorter timeline is soon made again."""


class Timelines:
    """Stays come oldest first, and do not overlap. Between two of them, nothing was seen."""

    def __init__(self, graph: Graph, record: Record, touches: Touches) -> None:
        self._graph, self._uses, self._stays, self._touches = graph, record.uses, record.stays, touches
        self._kept: dict[tuple[str, int], tuple[int, list[Stay]]] = {}
        """By item and weeks: a revision, and the timeline then."""

    def of_item(self, item: str, weeks: int, until: Milliseconds | None = None) -> list[Stay]:
        """Of its newest `weeks` with a sighting. With `until`, as they stood then."""
        kept = self._kept.pop((item, weeks), None) if until is None else None
        if not (stays := kept and self._continued(item, *kept)):
            seen = self._stays.newest(Subject("item", item), weeks, until), self._uses.newest(item, weeks, until)
            stays = in_turn(_of_newest_weeks(_alone_and_held(*seen), weeks), GAP)
        if until is None and len(stays) >= _WORTH_KEEPING:
            self._kept[item, weeks] = self.revision, stays
        return list(stays)

    def of_person(
        self, person: str, weeks: int, until: Milliseconds | None = None, items: Sequence[str] | None = None
    ) -> list[Stay]:
        """Those with a place, chosen as for an item. A hold counts for the minutes up to the last place it names.

        With `items`, only the holds of those count.
        """
        nodes = self._stays.newest(Subject("person", person), weeks, until)
        stays = [node.as_stay()._replace(activity="") for node in nodes if node.report.place]
        for item in items or self.ever_had_by(person):
            for use in self._uses.newest(item, weeks, until):
                if use.person == person and use.placed and use.placed[0] <= use.end:
                    time, place = use.placed
                    stays.append(Stay(max(use.start, time - GAP), time, place))
        return in_turn(_of_newest_weeks(stays, weeks), GAP)

    def ever_had_by(self, person: str) -> list[str]:
        return sorted(items_seen_with(self._graph, person))

    def activities(self, person: str, span: Span = ALWAYS) -> list[Stay]:
        """Those that reach into the span, whole. One that was reported with no end ends at its last sighting."""
        nodes = self._stays.within(Subject("person", person), span)
        return in_turn((node.as_stay() for node in nodes if node.report.activity), ACTIVITY_GAP)

    def newest_activities(self, person: str, weeks: int, until: Milliseconds | None = None) -> list[Stay]:
        """Of the newest `weeks` in which they were seen alone or doing something."""
        nodes = self._stays.newest(Subject("person", person), weeks, until)
        return in_turn((node.as_stay() for node in nodes if node.report.activity), ACTIVITY_GAP)

    @property
    def revision(self) -> int:
        """It counts from when the store was opened."""
        return self._touches.notes

    def changed_since(self, revision: int) -> dict[Subject, Milliseconds]:
        """Whose timelines have changed since that `revision`, each with a time before which it has not."""
        return self._touches.noted_since(revision)

    def _continued(self, item: str, revision: int, stays: list[Stay]) -> list[Stay] | None:
        """Made again from the last break before what has changed. None unless all of that is in its newest week."""
        subject, week = Subject("item", item), stays[-1].end // WEEK
        if (since := self.changed_since(revision).get(subject)) is None:
            return stays
        last = bisect_left(stays, since, key=lambda stay: stay.start) - 1
        cut = next((at for at in range(last, 0, -1) if stays[at].start - stays[at - 1].end > GAP), None)
        if cut is None or since // WEEK != week:
            return None
        span = stays[cut].start, ALWAYS[1]
        uses = sorted(self._uses.within(item, span), key=lambda use: (use.start, use.person))
        rest = in_turn(_alone_and_held(self._stays.within(subject, span), uses), GAP)
        return stays[:cut] + rest if rest and rest[-1].end // WEEK == week else None


def _alone_and_held(nodes: Iterable[Node], uses: Iterable[Use]) -> list[Stay]:
    # One with no place must not hide what another camera saw meanwhile.
    alone = [stay if stay.place else stay._replace(start=stay.end) for stay in map(Node.as_stay, nodes)]
    return alone + [stay for use in uses for stay in _as_stays(use)]


def _as_stays(use: Use) -> list[Stay]:
    """A hold is in its last place until it last names it, and from then on in none."""
    time, place = use.placed or (use.end, "")
    if time >= use.end:
        return [Stay(use.start, use.end, place, use.person, use.location)]
    return [Stay(use.start, time, place, use.person), Stay(time, use.end, "", use.person, use.location)]


def _of_newest_weeks(stays: list[Stay], weeks: int) -> list[Stay]:
    newest = sorted({week for stay in stays for week in range(stay.start // WEEK, stay.end // WEEK + 1)})[-weeks:]
    return [stay for stay in stays if stay.end // WEEK >= newest[0]]
