"""What the robot remembers of its talk with one speaker. People and items are given by their ids."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from whose.ontology.documents import from_json, to_json
from whose.ontology.names import Kind
from whose.ontology.scenes import Scene
from whose.ontology.space import Pose
from whose.ontology.times import MINUTE, Milliseconds
from whose.ontology.values import Goal

LASTS = 5 * MINUTE
NOT_THAT_ONE = "*"
"""The key under which an item is rejected for every phrase."""


@dataclass
class Asked:
    """A question that waits for its answer, and what the answer will teach."""

    kind: Kind | None
    """Of the options. None for a plain yes or no."""
    key: str
    """The words that it is about."""
    options: list[str]
    owner: str | None = None
    qualities: list[str] = field(default_factory=list)
    kin_of: str | None = None
    can_deny: bool = False
    """Whether a "no" says that the one option lacks the qualities."""
    may_be_new: bool = False
    """Whether "a new one" is an answer."""
    labels: list[str] = field(default_factory=list)
    """For options that are things in a picture, what the question called each."""


@dataclass
class Request:
    """A sentence, which is read again as each question about it is answered."""

    sentence: str
    accepted: dict[str, list[str]] = field(default_factory=dict)
    rejected: dict[str, list[str]] = field(default_factory=dict)
    """These two by the key of a question."""
    items_before: list[str] = field(default_factory=list)
    """What "it" meant when it was first said."""
    speaker: str | None = None
    scene: Scene | None = None
    """Kept only while a question about the sentence waits."""
    is_looking: bool = False
    """If not, the scene is what the last sentence left in mind."""
    last_box: list[float] | None = None
    """Of the unknown thing that the last sentence was about."""

    def answered(self, key: str, accepted: list[str], rejected: list[str]) -> "Request":
        def extended(answers: dict[str, list[str]], new: list[str]) -> dict[str, list[str]]:
            return {**answers, key: [*answers.get(key, ()), *new]} if new else answers

        return replace(self, accepted=extended(self.accepted, accepted), rejected=extended(self.rejected, rejected))

    def without(self, items: list[str]) -> "Request":
        return self.answered(NOT_THAT_ONE, [], items)


@dataclass
class Conversation:
    time: Milliseconds
    request: Request | None = None
    asked: Asked | None = None
    items: list[str] = field(default_factory=list)
    """What "it" or "them" means."""
    noun: str = ""
    person: str | None = None
    goals: list[Goal] = field(default_factory=list)
    """The last that were given."""
    goal_ids: list[int] = field(default_factory=list)
    command: int | None = None
    """The number, in the history, of the one that gave them."""
    is_about_goals: bool = False
    """Whether nothing has been said since."""
    noted: list[list[int]] = field(default_factory=list)
    """The number and time of each statement that the last sentence made."""
    speaker: str | None = None
    """Of the last sentence, if that is known."""
    is_introduced: bool = False
    """Whether that sentence only said who they are."""
    all_goal_ids: list[int] = field(default_factory=list)
    """Those that may be unfinished, of all that were given with no speaker named."""
    shown: Scene | None = None
    """The one unknown thing that the last sentence was about."""
    said: str = ""
    """The last reply."""
    has_lost_track: bool = False
    """Whether a sentence since the request was not understood. `And my hat` may go on from that one."""

    def pass_to(self, speaker: str) -> None:
        """Somebody else may stop what was asked for, but may not answer for the asker or take their words back."""
        if self.request and self.request.speaker not in (None, speaker):
            self.request, self.asked, self.noted = None, None, []

    def is_over(self, now: Milliseconds) -> bool:
        return abs(now - self.time) > LASTS

    def to_json(self) -> dict[str, Any]:
        saved = asdict(self)
        for fields, name in _scenes_in(saved):
            fields[name] = to_json(fields[name])
        return saved

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Conversation":
        for fields, name in _scenes_in(saved):
            fields[name] = from_json(fields[name], Scene)
        forms = {"request": Request, "asked": Asked}
        nested = {name: saved[name] and form(**saved[name]) for name, form in forms.items()}
        return cls(**{**saved, **nested, "goals": [*map(_goal, saved["goals"])]})


def _goal(saved: dict[str, Any]) -> Goal:
    position: Any = saved.get("position") and tuple(saved["position"])
    return replace(Goal(**saved), position=position, pose=Pose(**saved["pose"]) if saved.get("pose") else None)


def _scenes_in(saved: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Their views are bytes, so they are saved as JSON of their own."""
    return [
        (fields, name)
        for fields, name in ((saved, "shown"), (saved["request"], "scene"))
        if fields and fields.get(name)
    ]
