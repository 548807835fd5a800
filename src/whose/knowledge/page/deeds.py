"""What the family does on the page beside making statements, and undoing either."""

from dataclasses import replace
from typing import Literal

from whose.errors import InputError
from whose.knowledge.home import Home
from whose.knowledge.page.values import Deed
from whose.ontology.days import local
from whose.ontology.snaps import Subject
from whose.ontology.times import now
from whose.ontology.values import Statement
from whose.query.saying import wording
from whose.query.saying.recap import recap
from whose.store.journal.remarks import About, Gist, Remark

Passing = Literal["skipped", "different"]

_RENAMINGS = ("renamed", "named")


class Deeds:
    def __init__(self, home: Home) -> None:
        self._home, self._store, self._directory = home, home.store, home.store.directory

    def newest(self, limit: int) -> list[Deed]:
        """Newest first."""
        told = [_stated(recap(entry, self._directory)) for entry in self._store.statements.entries[-limit:]]
        remarks = [each for each in self._store.remarks.all()[-limit:] if self._directory.own(each.kind, each.subject)]
        return sorted([*told, *map(self._remarked, remarks)], key=lambda each: each.time)[::-1][:limit]

    def rename(self, kind: Subject, name: str, new: str) -> Deed:
        """Giving somebody unnamed a name that is taken is a merge, and so a statement."""
        before = self._home.overruling.entity(name, kind)
        self._home.overruling.rename(before.id, new, kind)
        if self._directory.id_for(kind, before.id) != before.id:
            return _stated(recap(self._store.statements.entries[-1], self._directory))
        gist: Gist = "renamed" if before.last_met is None else "named"
        return self._remarked(self._store.remarks.add(gist, "name", kind, before.id, before.name))

    def pass_over(self, gist: Passing, about: About, name: str, other: str | None) -> Deed:
        if (about == "sameness") != (other is not None) or (gist == "different" and other is None):
            raise InputError("only two items are the same or different; name both, or for another question one")
        kind: Subject = "person" if about == "name" else "item"
        ids = (self._home.overruling.entity(each, kind).id for each in (name, other) if each is not None)
        return self._remarked(self._store.remarks.add(gist, about, kind, *ids))

    def undo_remark(self, number: int) -> None:
        """Of a renaming, the later ones of that person or item go too."""
        remarks = self._store.remarks.all()
        if not (remark := next((each for each in remarks if each.number == number), None)):
            raise InputError("that has been undone already; there is nothing more to do")
        undone = [remark]
        if remark.gist in _RENAMINGS:
            self._give_back_the_name(remark)
            its = (each for each in remarks if (each.kind, each.subject) == (remark.kind, remark.subject))
            undone = [each for each in its if each.gist in _RENAMINGS and each.number >= number]
        self._store.remarks.remove(undone)

    def _give_back_the_name(self, remark: Remark) -> None:
        entity = self._directory.own(remark.kind, remark.subject)
        if not entity or entity.merged_into:
            raise InputError(f"{remark.other} has since been joined with another; undo that first")
        if self._directory.find(remark.kind, remark.other) not in (None, entity):
            raise InputError(f"the name {remark.other!r} has since been given to another; rename that one first")
        self._home.overruling.rename(entity.id, remark.other, remark.kind)
        if remark.gist == "named":
            # They are again somebody whom nobody has named, and who is forgotten if they stop coming.
            self._store.put(replace(entity, name=remark.other, last_met=now()))

    def _remarked(self, remark: Remark) -> Deed:
        def called(name: str) -> str:
            return wording.person(name, None) if remark.kind == "person" else name

        def name_of(its_id: str) -> str:
            entity = self._directory.own(remark.kind, its_id)
            return called(entity.name if entity else its_id)

        name = name_of(remark.subject)
        if remark.gist in _RENAMINGS:
            say = f"{called(remark.other)} is now called {name}."
        elif remark.gist == "different":
            say = f"{name} and {name_of(remark.other)} are different things."
        elif remark.about == "sameness":
            say = f"I won't ask whether {name} is {name_of(remark.other)}."
        else:
            say = f"I won't ask {'who' if remark.about == 'name' else 'whose'} {name} is."
        return Deed("remark", remark.number, local(remark.time), say)


def _stated(statement: Statement) -> Deed:
    return Deed("statement", statement.number, statement.time, statement.say)
