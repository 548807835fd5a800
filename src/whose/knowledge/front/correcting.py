"""The part of `KnowledgeBase` by which the family corrects it."""

from collections.abc import Sequence

from whose.knowledge.access.operations import Front, operation
from whose.ontology.days import Period, When
from whose.ontology.names import Kind
from whose.ontology.statements import Role
from whose.ontology.values import Statement


class Correcting(Front):
    @operation("writes")
    def state(
        self, item: str, owner: str | Sequence[str] | None = None, *, shared: bool = False, since: When | None = None
    ) -> Statement:
        """Say whose an item is: one person's, several people's, or shared. It beats all that was seen before."""
        with self._turn() as home:
            return home.overruling.claim(item, owner, shared, True, since)

    @operation("writes")
    def deny(
        self, item: str, owner: str | Sequence[str] | None = None, *, shared: bool = False, since: When | None = None
    ) -> Statement:
        """Say whose an item is not, or that it is not shared."""
        with self._turn() as home:
            return home.overruling.claim(item, owner, shared, False, since)

    @operation("writes")
    def mark(self, person: str, role: Role) -> Statement:
        """Say that a person, who may be new, is a resident, a visitor or a carer."""
        with self._turn() as home:
            return home.overruling.mark(person, role)

    @operation("writes")
    def withdraw(
        self,
        person: str | None = None,
        item: str | None = None,
        *,
        at: When | None = None,
        since: When | None = None,
        until: When | None = None,
    ) -> Statement:
        """Say "that wasn't them" of the latest episode, of the one `at` a time or day, or of a span.

        With only a person or only an item, it also holds for their sightings alone.
        """
        with self._turn() as home:
            return home.overruling.withdraw(person, item, Period(at, since, until))

    @operation("writes")
    def reassign(
        self,
        person: str | None = None,
        item: str | None = None,
        *,
        to_person: str | None = None,
        to_item: str | None = None,
        at: When | None = None,
        since: When | None = None,
        until: When | None = None,
    ) -> Statement:
        """Say whom or what those sightings, chosen as for `withdraw`, really were of."""
        with self._turn() as home:
            return home.overruling.reassign(person, item, to_person, to_item, Period(at, since, until))

    @operation("writes")
    def split(
        self, item: str, new: str, *, person: str | None = None, since: When | None = None, until: When | None = None
    ) -> Statement:
        """Say that an item is really two: its sightings with `person`, or in a span, are of a `new` one."""
        with self._turn() as home:
            return home.overruling.split(item, new, person, Period(None, since, until))

    @operation("writes")
    def merge(self, name: str, into: str, *, kind: Kind | None = None) -> Statement:
        """Say that two people, or two items, are one. It is called `into`, and both names keep working."""
        with self._turn() as home:
            return home.overruling.merge(name, into, kind)

    @operation("writes")
    def rename(self, old: str, new: str, *, kind: Kind | None = None) -> None:
        """Give a person, item or place a new name. Its first name keeps working.

        Renaming a `person-1` to somebody who is already known merges the two.
        """
        with self._turn() as home:
            home.overruling.rename(old, new, kind)

    @operation("reads")
    def statements(self) -> list[Statement]:
        """All that the robot was told, oldest first."""
        with self._turn(learned=False) as home:
            return home.overruling.statements()

    @operation("writes")
    def undo(self, number: int | None = None) -> Statement:
        """Take back the statement with this number, or the latest that a person made."""
        with self._turn() as home:
            return home.overruling.undo(number)

    @operation("writes")
    def forget(self, name: str, *, kind: Kind | None = None) -> None:
        """Erase a person or an item for good, also from the files on disk."""
        with self._turn() as home:
            home.forget(name, kind)
            self._link.owner.start_afresh()
