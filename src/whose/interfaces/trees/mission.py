"""What the behaviours of one robot's tree share. It is not on the blackboard, which is one for the whole process."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from whose import Errand, KnowledgeBase, Reply, Step
from whose.ontology.values import Outcome


@dataclass
class Mission:
    kb: KnowledgeBase
    robot: str
    say: Callable[[str], object] = print
    """Called in a tick, so it should return at once."""
    place: str | None = None
    """Where the robot is. It follows the steps that go well."""
    heard: deque[tuple[str, str | None]] = field(default_factory=deque)
    """Sentences and their speakers, until a behaviour takes them up."""
    waiting: deque[Reply] = field(default_factory=deque)
    """The replies to commands that came while the robot was busy."""
    speaker: str | None = None
    reply: Reply | None = None
    goals: dict[int, Errand] = field(default_factory=dict)
    """Those that were claimed, as last heard of."""
    steps: list[Step] = field(default_factory=list)
    """What is left of the plan."""
    setback: Outcome | None = None
    """What went wrong in the first of them, until it is reported."""

    def hear(self, text: str, speaker: str | None = None) -> None:
        """A command, an answer or a "stop", at any time and from any thread."""
        self.heard.append((text, speaker))

    @property
    def unfinished(self) -> list[Errand]:
        """Those that are still this robot's to do."""
        return [errand for errand in self.goals.values() if errand.state in ("claimed", "carrying")]

    @property
    def goal_ids(self) -> list[int]:
        """Of the command in hand, also while it waits for its claim."""
        return list(self.goals) or (self.reply.goal_ids if self.reply else [])

    @property
    def has_failed(self) -> bool:
        return any(errand.state != "done" for errand in self.goals.values() if errand not in self.unfinished)
