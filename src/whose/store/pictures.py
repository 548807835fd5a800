"""A few small pictures of each person and item.

They are in the journal, as RDF keeps what was deleted and queries must not see faces. Each is filed as it was reported,
and read through the corrections as a sighting is. So it follows merges, splits and undo with no writing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from whose.ontology.snaps import JPEG, Snap, Subject
from whose.ontology.statements import NOBODY, Pair, readings
from whose.ontology.times import Milliseconds
from whose.store.journal.database import Journal
from whose.store.record.directory import Directory
from whose.store.record.statements import Statements
from whose.store.settings import Settings

MOST_KEPT = 4
"""Of one person or item, and as many again of each that was merged into it."""

_SETTING = "keep-pictures"
_COLUMNS = "number, kind, person, item, time, worth, is_personal"


class Picture(NamedTuple):
    number: int
    of: Subject
    person: str
    item: str
    time: Milliseconds | None
    worth: float
    is_personal: bool


class Pictures:
    def __init__(self, journal: Journal, directory: Directory, statements: Statements, settings: Settings) -> None:
        self._journal, self._directory, self._statements, self._settings = journal, directory, statements, settings
        self.writes = 0

    @property
    def are_kept(self) -> bool:
        return bool(self._settings.get(_SETTING, True))

    def keep(self, wanted: bool) -> None:
        """Turning them off erases them."""
        if wanted != self.are_kept:
            self._settings.set(_SETTING, wanted)
        if not wanted:
            self._delete(self._filed())
            self._journal.erase_deleted()

    def add(self, snap: Snap, media_type: str = JPEG) -> None:
        """It is kept only if it is among the best."""
        new = Picture(2**62, snap.of, snap.person, snap.item, snap.time, snap.worth, snap.is_personal)
        same = self._filed(f"kind = ? AND {snap.of} = ?", [snap.of, getattr(snap, snap.of)])
        rivals = [each for each in same if self._subject_of(each) == self._subject_of(new)]
        best = _best([*rivals, new])
        if new in best:
            with self._journal.transaction() as database:
                row = *new[1:], media_type, snap.data
                database.execute("INSERT INTO pictures VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            self._delete(each for each in rivals if each not in best)

    def by_subject(self) -> dict[tuple[Subject, str], list[Picture]]:
        """By the id that it has now, the best first."""
        found: dict[tuple[Subject, str], list[Picture]] = defaultdict(list)
        for each in sorted(self._filed(), key=_rank):
            found[each.of, self._subject_of(each)].append(each)
        for (of, subject), its in found.items():
            # What was merged in must not take the place of the picture that the family knows.
            its.sort(key=lambda each: getattr(each, of) != subject)
        return dict(found)

    def read(self, number: int, *, personal: bool) -> tuple[str, bytes] | None:
        """Its media type and its bytes. Unless `personal`, none that shows somebody."""
        with self._journal.transaction() as database:
            query = "SELECT media_type, data FROM pictures WHERE number = ? AND is_personal <= ?"
            row: tuple[str, bytes] | None = database.execute(query, [number, personal]).fetchone()
        return row

    def erase(self, kind: str, ids: Collection[str]) -> None:
        """All that they have a part in, as reported or as corrected: a hat's picture shows whoever wore it."""
        part = kind == "item"
        self._delete(each for each in self._filed() if any(pair[part] in ids for pair in self._readings(each)))

    def erase_those_with(self, people: Collection[str]) -> None:
        """Those that are now taken to show them, and those whose person was withdrawn, who may be anybody."""
        doubtful = {*people, NOBODY}
        self._delete(each for each in self._filed() if each.person and self._readings(each)[-1][0] in doubtful)

    def _subject_of(self, picture: Picture) -> str:
        return self._readings(picture)[-1][picture.of == "item"]

    def _readings(self, picture: Picture) -> list[Pair]:
        """The last has the ids of now."""
        reported, id_for = (picture.person, picture.item), self._directory.id_for
        corrections = self._statements.corrections
        pairs = [reported] if picture.time is None else list(readings(corrections, *reported, picture.time))
        return [*pairs, (id_for("person", pairs[-1][0]), id_for("item", pairs[-1][1]))]

    def _filed(self, condition: str = "1", values: Collection[str] = ()) -> list[Picture]:
        with self._journal.transaction() as database:
            rows = database.execute(f"SELECT {_COLUMNS} FROM pictures WHERE {condition}", [*values])
            return list(map(Picture._make, rows))

    def _delete(self, pictures: Iterable[Picture]) -> None:
        numbers = [(each.number,) for each in pictures]
        with self._journal.transaction() as database:
            database.executemany("DELETE FROM pictures WHERE number = ?", numbers)
        self.writes += 1


def _rank(picture: Picture) -> tuple[float, ...]:
    """The newest photo that was enrolled, then what a camera saw best. Of equals, the one that is there stays."""
    return (0, -picture.number) if picture.time is None else (1, -picture.worth, picture.number)


def _best(pictures: list[Picture]) -> list[Picture]:
    """Of a thing, one with each person, so that a split by person leaves both halves a picture."""
    ranked, kept = sorted(pictures, key=_rank), dict[tuple[str, str, bool], Picture]()
    for each in ranked:
        kept.setdefault((each.person, each.item, each.time is None), each)
    return list(kept.values())[:MOST_KEPT]
