"""Operations: methods that are written once, and run wherever the home is open.

All that the service and its client need to know of one is derived from its typed signature.
"""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast, get_type_hints

if TYPE_CHECKING:
    from whose.knowledge.access.link import Link
    from whose.knowledge.home import Home

Effect = Literal["reads", "adds", "writes"]
"""What `adds` can be sent twice with no harm."""
UPLOAD = "upload"
"""The only parameter of an operation that takes a file."""

_Method = TypeVar("_Method", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Operation:
    method: Callable[..., Any]
    effect: Effect
    is_public: bool
    """The others are for our own clients, and may change."""
    is_prompt: bool
    """A camera waits for it, and must rather go on without an answer than hang. So is all that `adds`."""
    is_slow: bool
    """It runs models or the like, and must not hold up what needs the store."""

    @property
    def name(self) -> str:
        return self.method.__name__.lstrip("_")

    @property
    def path(self) -> str:
        return f"/{self.name}" if self.is_public else f"/internal/{self.name}"

    @cached_property
    def signature(self) -> inspect.Signature:
        """Without `self`."""
        from whose.ontology import errands, foresight, layout, located  # Quoted in signatures, for a quick `ask`.

        hints = get_type_hints(self.method, localns=vars(errands) | vars(foresight) | vars(layout) | vars(located))
        _, *written = inspect.signature(self.method).parameters.values()
        parameters = [each.replace(annotation=hints[each.name]) for each in written]
        return inspect.Signature(parameters, return_annotation=hints["return"])


class Front:
    """What has operations."""

    def __init__(self, link: "Link") -> None:
        self._link = link

    def _turn(self, *, learned: bool = True) -> AbstractContextManager["Home"]:
        """For the body of an operation."""
        return self._link.owner.turn(learned=learned)


def operation(
    effect: Effect, *, public: bool = True, prompt: bool = False, slow: bool = False
) -> Callable[[_Method], _Method]:
    def decorate(method: _Method) -> _Method:
        described = Operation(method, effect, public, prompt or (effect == "adds" and not slow), slow)

        @wraps(method)
        def run(front: Front, *arguments: Any, **options: Any) -> Any:
            return front._link.run(described, front, arguments, options)

        vars(run)["operation"] = described
        return cast(_Method, run)

    return decorate


def operations_of(*fronts: Front) -> list[tuple[Operation, Callable[..., Any]]]:
    """Each with the bound method that runs it."""
    return [
        (member.operation, getattr(front, name))
        for front in fronts
        for ancestor in type(front).__mro__
        for name, member in vars(ancestor).items()
        if hasattr(member, "operation")
    ]
