"""What a sentence means, before its words are matched with the home."""

from typing import Any, Literal, NamedTuple

from whose.ontology.statements import Role
from whose.ontology.times import Milliseconds

ALL = -1
_POSSESSIVES = {"me": "my", "us": "our", "you": "your", "him": "his", "her": "her", "them": "their"}
Action = Literal["take", "bring", "put", "go", "find", "follow"]


class Phrase(NamedTuple):
    """A thing, person or place as it was referred to: `my red cup in the study`, `Ann`, `it`."""

    noun: str = ""
    """Empty in `mine` and `the red one`, until it is known from what came before."""
    owners: tuple["Phrase", ...] = ()
    article: Literal["", "the", "a"] = ""
    number: int = 0
    """0 if it was not said, or `ALL`."""
    qualities: tuple[str, ...] = ()
    shared: bool = False
    places: tuple["Phrase", ...] = ()
    """Where it is, the nearest first."""
    excluded: tuple["Phrase", ...] = ()
    used: "Used | None" = None
    pointed: Literal["", "this", "that"] = ""

    @property
    def is_bare(self) -> bool:
        """Said as a name is."""
        return not (self.article or self.owners or self.number or self.qualities)

    @property
    def said(self) -> str:
        owners = " and ".join(owner.said for owner in self.owners)
        whose = _POSSESSIVES.get(owners) or (owners and f"{owners}'s")
        return " ".join(filter(None, [whose, *self.qualities, self.noun]))

    def after(self, subject: "Phrase") -> "Phrase":
        """In `Bob left his keys`, they are Bob's."""
        is_theirs = self.owners in ((HIM,), (HER,)) and subject.noun not in _POSSESSIVES
        return self._replace(owners=(subject,)) if is_theirs else self

    def to_json(self) -> dict[str, Any]:
        fields = {
            "noun": self.noun or "one",
            "owner": " and ".join(owner.said for owner in self.owners),
            "shared": self.shared,
            "count": "all" if self.number == ALL else self.number,
            "qualities": list(self.qualities),
            "places": [place.to_json() for place in self.places],
            "except": [each.to_json() for each in self.excluded],
            "used": self.used and {"by": self.used.person.said, "when": self.used.when or None},
        }
        return {name: value for name, value in fields.items() if value}


class Used(NamedTuple):
    """`that I used this morning`."""

    person: Phrase
    when: str


ME, US, YOU, HERE, THERE = map(Phrase, ("me", "us", "you", "here", "there"))
IT, THEM, HIM, HER = map(Phrase, ("it", "them", "him", "her"))
THIRD_PERSONS = (HIM, HER, THEM)


class Step(NamedTuple):
    action: Action
    things: tuple[Phrase, ...] = ()
    to: Phrase | None = None
    spot: str = ""
    """The words for the destination, with their prepositions."""
    via: tuple[Phrase, ...] = ()
    direction: str = ""
    or_lies_there: bool = False
    """In `bring the book on the table`, the table may be where the book is."""

    def to_json(self) -> dict[str, Any]:
        things = [thing.to_json() for thing in self.things]
        fields = {
            "action": self.action,
            "object": things and things[0],
            "also": things[1:],
            "to": self.to and self.to.to_json(),
            "via": [place.to_json() for place in self.via],
            "direction": self.direction,
        }
        return {name: value for name, value in fields.items() if value}


class Circumstances(NamedTuple):
    """When, in a question about routines or whereabouts."""

    usually: bool = False
    next: bool = False
    clock: Milliseconds | None = None
    """Since midnight."""
    spread: Milliseconds = 0
    """To either side of `clock`, for a part of the day."""
    may_be_pm: bool = False
    wait: Milliseconds | None = None
    tomorrow: bool = False
    weekend: bool | None = None
    after: str = ""
    before: str = ""
    during: str = ""
    """These three are the words for an activity."""


AboutThings = Literal["owner", "whether", "belongings", "contents", "place", "holder", "use", "time", "reason", "all"]
AboutRoutines = Literal["doing", "needs", "start", "length"]


class Question(NamedTuple):
    about: AboutThings | AboutRoutines
    thing: Phrase
    owners: tuple[Phrase, ...] = ()
    """For `whether`: is it theirs? With none: is it shared? For `contents`: only what is theirs."""
    circumstances: Circumstances = Circumstances()
    user: Phrase | None = None
    """For `use`: when did they last have it?"""


class Claim(NamedTuple):
    """With no owners, that it is shared."""

    thing: Phrase
    owners: tuple[Phrase, ...]
    holds: bool = True
    giver: Phrase | None = None
    called: Phrase | None = None
    """The whole of `my gym bag`, which may say more than whose the thing is."""
    is_shown: bool = False
    """`Here is my bag` is only ever of a thing in view."""
    is_a_title: bool = False
    """`I call it my brick` is no figure of speech."""


class Location(NamedTuple):
    thing: Phrase
    places: tuple[Phrase, ...]


class Description(NamedTuple):
    thing: Phrase
    qualities: tuple[str, ...]
    holds: bool = True
    called: Phrase | None = None
    """`The stripy one`, `a kazoo` or `cup-1`, if that is what it is said to be."""


class Looking(NamedTuple):
    """A question about what is in view, or about how a thing looks."""

    about: Literal[
        "scene",
        "people",
        "count",
        "presence",
        "carried",
        "carrier",
        "carriers",
        "colour",
        "looks",
        "appearance",
        "identity",
        "owner",
    ]
    thing: Phrase | None = None
    person: Phrase | None = None
    """Who carries it."""
    relation: Literal["", "holds", "wears"] = ""
    word: str = ""
    """For `looks`: does it look so?"""
    called: Phrase | None = None
    """For `identity`: is it this?"""

    @property
    def is_of_one_thing(self) -> bool:
        return self.about in ("colour", "looks", "appearance", "identity", "owner")


class Naming(NamedTuple):
    """That `called`, such as `Bobby` or `my sister`, is a person. If both are bare, either may be the new name."""

    person: Phrase
    called: Phrase


class Marking(NamedTuple):
    person: Phrase
    role: Role


class Rule(NamedTuple):
    """Whether a person, or with None everybody else, may have a thing moved."""

    thing: Phrase
    person: Phrase | None
    allows: bool


class Mistake(NamedTuple):
    """`That wasn't Ann.`"""

    person: Phrase


Wish = Literal["pause", "resume", "keep private", "ask", "opt out"]


class Watching(NamedTuple):
    """Something about the cameras: of one place, or of all."""

    wish: Wish
    place: Phrase | None = None
    length: Milliseconds | None = None


class Signal(NamedTuple):
    """`no` is a refusal of whatever came last, and `other` asks for the last command with another item.

    A `retraction` begins like a refusal, and goes on in a way that was not understood.
    """

    kind: Literal["help", "stop", "no", "other", "retraction", "yes"]


class Remark(NamedTuple):
    """A reason or an aside. It matters only for what a pronoun may refer to."""

    thing: Phrase | None = None


Told = Claim | Location | Description | Naming | Marking | Rule | Mistake
Clause = Step | Question | Looking | Told | Watching | Signal | Remark
Topic = Literal[
    "hello",
    "goodbye",
    "thanks",
    "praise",
    "all right",
    "how are you",
    "abilities",
    "again",
    "no idea",
    "speaker",
    "people",
    "places",
    "things",
    "doubts",
]


class Utterance(NamedTuple):
    clauses: tuple[Clause, ...]
    addressee: str = ""
    """A name that it begins with, which may be the robot's or somebody else's."""
    speaker: str = ""
    """The name in `it's Ann`."""
    small_talk: Topic | None = None
    """If that is all that it is. It then has no clauses."""

    @property
    def steps(self) -> list[Step]:
        return [clause for clause in self.clauses if isinstance(clause, Step)]

    @property
    def signals(self) -> set[str]:
        return {clause.kind for clause in self.clauses if isinstance(clause, Signal)}
