"""What was said to the robot, and what came of it."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from whose.ontology.days import Span, local
from whose.ontology.documents import from_json, to_json
from whose.ontology.happenings import Command
from whose.ontology.names import name_key
from whose.ontology.times import Milliseconds
from whose.ontology.values import Ownership, Reply
from whose.store.journal.database import MOST_KEPT, Journal
from whose.store.record.directory import Entity


class History:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def add(
        self, time: Milliseconds, speaker: str | None, text: str, believed: Sequence[Ownership], reply: Reply
    ) -> int:
        outcome = {"status": reply.status, "say": reply.say, "goals": reply.goals, "goal_ids": reply.goal_ids}
        with self._journal.transaction(can_wait=True) as database:
            row = None, time, speaker, False, to_json({"text": text, "believed": believed, **outcome})
            number = database.execute("INSERT INTO commands VALUES (?, ?, ?, ?, ?)", row).lastrowid or 0
            if number > MOST_KEPT:
                database.execute("DELETE FROM commands WHERE number <= ?", [number - MOST_KEPT])
        return number

    def mark_stopped(self, number: int) -> None:
        with self._journal.transaction(can_wait=True) as database:
            database.execute("UPDATE commands SET stopped = 1 WHERE number = ?", [number])

    def newest(self, limit: int, span: Span, speakers: Collection[str] | None) -> list[Command]:
        """Oldest first. `speakers` are the keys of names."""
        with self._journal.transaction() as database:
            rows = database.execute("SELECT * FROM commands WHERE time BETWEEN ? AND ? ORDER BY number DESC", span)
            wanted = list(
                islice((row for row in rows if speakers is None or name_key(row[2] or "") in speakers), limit)
            )
            rows.close()
        commands = [
            {"number": number, "time": local(time), "speaker": speaker, "stopped": bool(stopped), **json.loads(details)}
            for number, time, speaker, stopped, details in reversed(wanted)
        ]
        found: list[Command] = from_json(to_json(commands), list[Command])
        return found

    def keep_name(self, entity: Entity) -> None:
        """Before a rename, so that what was said under this name can still be found."""
        with self._journal.transaction() as database:
            database.execute(
                "INSERT OR IGNORE INTO former_names VALUES (?, ?, ?)", [entity.kind, entity.id, entity.name]
            )

    def names_of(self, entities: Iterable[Entity]) -> set[str]:
        """The keys of all that they have had."""
        names: set[str] = set()
        with self._journal.transaction() as database:
            for each in entities:
                rows = database.execute("SELECT name FROM former_names WHERE kind = ? AND id = ?", [each.kind, each.id])
                names |= {each.id, name_key(each.name), *(name_key(name) for (name,) in rows)}
        return names

    def phrases(self) -> set[str]:
        """Every speaker, and each run of up to three words that was said."""
        with self._journal.transaction() as database:
            rows = database.execute("SELECT DISTINCT speaker, json_extract(details, '$.text') FROM commands").fetchall()
        sentences = (re.findall(r"\w[\w-]*", text) for _, text in rows)
        runs = (words[at : at + count] for words in sentences for at in range(len(words)) for count in (1, 2, 3))
        return {*map(" ".join, runs), *(speaker for speaker, _ in rows if speaker)}

    def mention_of(self, entities: Sequence[Entity], nicknames: Iterable[str]) -> re.Pattern[str] | None:
        """Finds a name of theirs that stands as a word, in the key of a text. None if there is no name."""
        names = {*self.names_of(entities), *map(name_key, nicknames)}
        spellings = (r"[\W_]*".join(map(re.escape, _words(name))) for name in names)
        return re.compile(rf"(?<![^\W_])(?:{'|'.join(spellings)})s?(?![^\W_])") if names else None

    def erase(self, entities: Sequence[Entity], mention: re.Pattern[str]) -> None:
        """Every command that mentions them."""
        with self._journal.transaction() as database:
            rows = database.execute("SELECT number, speaker, details FROM commands")
            texts = ((number, "\n".join(_texts([speaker, json.loads(details)]))) for number, speaker, details in rows)
            numbers = [[number] for number, text in texts if mention.search(name_key(text))]
            database.executemany("DELETE FROM commands WHERE number = ?", numbers)
            database.executemany(
                "DELETE FROM former_names WHERE kind = ? AND id = ?", [(e.kind, e.id) for e in entities]
            )


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name) or [name]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
