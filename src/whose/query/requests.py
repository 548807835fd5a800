"""What a sentence asks for."""

from dataclasses import dataclass
from typing import Any, Literal

ME = "me"


@dataclass(frozen=True)
class Phrase:
    """A thing as it was referred to: `my cup`, `Ann's phone`, `the remote`, `cup-1`."""

    noun: str
    owner: str | None = None
    bare: bool = False
    """Said with no article or owner, as a name is."""


@dataclass(frozen=True)
class Step:
    action: Literal["take", "bring", "find"]
    thing: Phrase
    to: str | None = None

    def to_json(self) -> dict[str, Any]:
        thing = {"noun": self.thing.noun, **({"owner": self.thing.owner} if self.thing.owner else {})}
        return {"action": self.action, "object": thing, **({"to": {"noun": self.to}} if self.to else {})}


@dataclass(frozen=True)
class Question:
    about: Literal["owner", "place", "belongings"]
    thing: Phrase


Request = Step | Question
