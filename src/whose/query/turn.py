"""One reading of one sentence: who speaks, what is known, and the ways that it can stop short."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NoReturn, Protocol

from whose.ontology.categories import Vocabulary
from whose.ontology.concepts import Links
from whose.ontology.names import Kind
from whose.ontology.times import Milliseconds
from whose.ontology.values import Goal, Reply, Status
from whose.query.conversation import Asked, Conversation, Request
from whose.query.patterns.pattern import Pattern
from whose.query.referring.lexicon import Lexicon
from whose.query.saying import wording
from whose.query.saying.guessing import Searching
from whose.store.record.directory import Entity
from whose.store.record.statements import Entry
from whose.store.store import Store

if TYPE_CHECKING:
    from whose.reasoning.routines.diary import Diary

SPEAKER = "the speaker"
"""The key of "Who is asking?"."""
CANNOT_TELL = Reply("unknown", "I can't tell.")


class Concepts(Protocol):
    """The words that fit the home's things. `knowledge/concepts.py` keeps them."""

    @property
    def links(self) -> Mapping[str, Links]: ...

    def knows(self, word: str) -> bool: ...

    def has_views(self, item: str) -> bool: ...

    def suggested_by(self, model: str, views: bytes) -> Links: ...

    def learn(self, statement: Entry, item: str, model: str, views: bytes, *, introduces: bool) -> None: ...


@dataclass(frozen=True)
class Home:
    store: Store
    vocabulary: Vocabulary
    lexicon: Lexicon
    claim: Callable[[str, Sequence[str], bool, Milliseconds], object]
    """Takes an item, its people, whether that holds, and from when."""
    withdraw: Callable[[str, str], object]
    """Takes a person and an item."""
    why: Callable[[str], str]
    catch_up: Callable[[], None]
    search: Searching
    diary: Callable[[str, Milliseconds], "Diary"]
    """Takes a person."""
    concepts: Concepts
    may_learn: bool = True
    """If not, no sentence stores, changes or takes back anything."""
    considered: dict[str, None] = field(default_factory=dict)
    """The items that were looked up, in order."""
    for_places: set[Goal] = field(default_factory=set)
    """The goals whose `to` is a place. A person may have the same name."""


class Halt(Exception):  # noqa: N818
    """The sentence cannot be carried out as it stands, so none of it is."""

    def __init__(self, reply: Reply, asked: Asked | None = None) -> None:
        self.reply, self.asked = reply, asked


@dataclass
class Turn:
    home: Home
    talk: Conversation
    request: Request
    speaker: Entity | None
    """With an empty id, a guest whom the robot does not know."""
    now: Milliseconds
    pattern: Pattern | None = None
    """Of the last query."""
    writes: list[Callable[[], object]] = field(default_factory=list)
    """Made only once the whole sentence is resolved."""

    @property
    def me(self) -> Entity:
        if self.speaker is None:
            self.speaker = self.choice("person", SPEAKER, self.home.store.directory.all("person"), "Who is asking?")
        return self.speaker

    def choice(
        self, kind: Kind, key: str, options: Sequence[Entity], question: str, kin_of: str | None = None
    ) -> Entity:
        """What was answered to the question, which is asked if it has not been yet."""
        for accepted in self.request.accepted.get(key, ()):
            if entity := self.home.store.directory.find(kind, accepted):
                return entity
        left = sorted(
            (each for each in options if each.id not in self.request.rejected.get(key, ())), key=lambda each: each.name
        )
        if not left and key != SPEAKER:
            self.fail("unknown", f"Then I don't know {'who' if kind == 'person' else 'what'} you mean by {key}.")
        asked = Asked(kind, key, [each.id for each in left], kin_of=kin_of)
        raise Halt(Reply("clarify", question, options=[each.name for each in left]), asked)

    def confirm(self, key: str, question: str) -> None:
        if key in self.request.rejected:
            self.fail("noted", "All right, I'll leave it.")
        if key not in self.request.accepted:
            raise Halt(Reply("clarify", question, options=["yes", "no"]), Asked(None, key, ["yes"]))

    def fail(self, status: Status, say: str) -> NoReturn:
        raise Halt(Reply(status, say))

    def called(self, name: str) -> str:
        return wording.person(name, self.speaker.name if self.speaker else None)

    def whose(self, names: Sequence[str], *, alone: bool = True) -> str:
        """`yours`, `Ann's and Bob's`, or with no names `shared`."""
        listener = self.speaker.name if self.speaker else None
        return wording.listing([wording.possessive(name, listener, alone=alone) for name in names] or ["shared"])
