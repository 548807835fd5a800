"""Folding the sightings of an item or a person alone into runs, and cutting those where corrections begin and end.

A run keeps its first and last time and what its last sighting measured, so its size does not grow with its length.
Each of those is a minimum or a maximum, so the result depends on the set of sightings alone.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from whose.ontology.statements import NOBODY, Correction
from whose.ontology.stays import Subject
from whose.ontology.times import MINUTE, Milliseconds
from whose.store.record.episodes import GAP

ACTIVITY_GAP = MINUTE
"""Shorter than that of other runs, as people do the same thing twice within minutes."""
NO_CONFIDENCE = -1.0


class Report(NamedTuple):
    """What all the sightings of a run have in common."""

    place: str = ""
    surface: str = ""
    activity: str = ""
    category: str = ""
    sensor: str = ""

    @property
    def gap(self) -> Milliseconds:
        """Sightings further apart than this are different runs."""
        return ACTIVITY_GAP if self.activity else GAP


class Run(NamedTuple):
    start: Milliseconds
    end: Milliseconds
    points: str = ""
    """A location without its surface, as text."""
    confidence: float = NO_CONFIDENCE
    """These two of its last sighting."""


def joined(runs: Iterable[Run], gap: Milliseconds) -> list[Run]:
    whole: list[Run] = []
    for run in sorted(runs):
        if whole and run.start <= whole[-1].end + gap:
            whole[-1] = Run(whole[-1].start, *max(whole[-1][1:], run[1:]))
        else:
            whole.append(run)
    return whole


def concerning(kind: str, corrections: Iterable[Correction]) -> list[Correction]:
    """Those that name only a person, or only an item, and so also hold for them alone."""
    return [each for each in corrections if (each.item if kind == "person" else each.person) is None]


def sources(subject: Subject, corrections: Sequence[Correction]) -> set[Subject]:
    """What a sighting of it may have been reported as."""
    found = {subject.id}
    for each in reversed(concerning(subject.kind, corrections)):
        if (each.to_item or each.to_person) in found:
            found.add(each.item or each.person or NOBODY)
    return {Subject(subject.kind, each) for each in found}


def trails(run: Run, reported: Subject, corrections: Sequence[Correction]) -> Iterator[tuple[list[str], Run]]:
    """The run in pieces, each after whom or what it was of: as reported, and after each correction that changes it."""
    during = [each for each in concerning(reported.kind, corrections) if each.overlaps(run.start, run.end)]
    edges = {each.since or 0 for each in during} | {each.until + 1 for each in during if each.until is not None}
    cuts = sorted(edge for edge in edges if run.start < edge <= run.end)
    for start, after in pairwise([run.start, *cuts, run.end + 1]):
        trail = [reported.id]
        for each in during:
            if (each.item or each.person) == trail[-1] and each.overlaps(start, start):
                trail.append(each.to_item or each.to_person or NOBODY)
        yield trail, run._replace(start=start) if after > run.end else Run(start, after - 1)


def corrected(run: Run, reported: Subject, corrections: Sequence[Correction]) -> Iterator[tuple[str, Run]]:
    """The run in as few pieces as can be, each after whom or what it really was of."""
    pieces = ((trail[-1], piece) for trail, piece in trails(run, reported, corrections))
    for subject, theirs in groupby(pieces, itemgetter(0)):
        yield subject, joined(map(itemgetter(1), theirs), gap=1)[0]
