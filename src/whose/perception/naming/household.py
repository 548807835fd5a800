"""What naming needs to know of a home."""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import Protocol

from whose.ontology.names import Kind
from whose.ontology.privacy import Privacy
from whose.perception.faces.classifier import Verdict
from whose.perception.gallery import Gallery
from whose.perception.geometry import Floats
from whose.perception.naming.doubts import Doubts
from whose.perception.naming.outfits import Outfits
from whose.perception.things.instances import Instances


class Household(Protocol):
    """Whom and what the home knows, by id."""

    @property
    def faces(self) -> Gallery: ...

    @property
    def outfits(self) -> Outfits: ...

    @property
    def doubts(self) -> Doubts: ...

    @property
    def things(self) -> Instances: ...

    @property
    def categories(self) -> Mapping[str, str]:
        """Of all items."""

    @property
    def privacy(self) -> Privacy: ...

    @property
    def ignored(self) -> Collection[str]:
        """The ids under which `faces` and `outfits` may have those who opted out. They are no persons of the home."""

    def ignored_as(self, name: str) -> str | None:
        """That id, if this is a name of somebody who opted out."""

    def erase_as_ignored(self, unnamed: str, subject: str) -> None:
        """Erase a faceless, made-up person who turned out to have opted out, if the home allows it."""

    def refresh(self) -> None:
        """Catch up with what others have learned and been told, if the home can be reached."""

    def present_id(self, kind: Kind, name: str) -> str | None:
        """What a name or id now stands for. None if it was forgotten."""

    def all_names(self) -> Set[str]:
        """Every name and id that works, of people and items."""

    def id_for(self, name: str) -> str:
        """The id that a person's name has, or would have."""

    def name_of(self, subject: str, kind: Kind = "person") -> str: ...

    def whose_face(self, views: Sequence[Floats], among: Collection[str]) -> Verdict: ...

    def is_nearly_known(self, face: Verdict) -> bool:
        """Not near enough to go by, but enough if the clothes say the same."""

    def has_face(self, person: str) -> bool: ...

    def is_unnamed(self, person: str) -> bool: ...

    def person(self, name: str | None = None) -> str:
        """The person of this name, who is added if need be. With no name, a new one."""

    def meet(self, people: Collection[str]) -> None:
        """They are in view, so the unnamed among them are not forgotten yet."""

    def recognise_as(self, unnamed: str, person: str) -> None:
        """Give a faceless, made-up person's episodes to whoever they turned out to be, if the home allows it."""

    def items_of(self, category: str) -> set[str]: ...

    def owner_of(self, item: str) -> str | None: ...

    def look_alikes_of(self, item: str) -> Collection[str]: ...

    def note_look_alikes(self, item: str, alike: Collection[str]) -> None: ...

    def new_item(self, category: str) -> str: ...
