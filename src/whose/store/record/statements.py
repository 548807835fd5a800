"""What the robot was told, numbered in order."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import NamedTuple, TypeVar, get_args

from whose.ontology.statements import Claim, Correction, HouseRule, Looks, Mark, Placing, Plea, Role, Said
from whose.ontology.times import Milliseconds
from whose.store import rdf
from whose.store.graph import Graph
from whose.store.record.directory import Directory

_FORMS: dict[str, Callable[..., Said]] = {form.__name__: form for form in get_args(Said)}
_Form = TypeVar("_Form", bound=Said)
_OfAnItem = TypeVar("_OfAnItem", bound=Claim | Plea | Placing | Looks | HouseRule)


class Entry(NamedTuple):
    number: int
    time: Milliseconds
    said: Said

    @property
    def says(self) -> str:
        return json.dumps({type(self.said).__name__: asdict(self.said)}, ensure_ascii=False)

    def statements(self) -> list[str]:
        facts = [
            "a whose:Statement",
            f"prov:generatedAtTime {rdf.date_time(self.time)}",
            f"whose:says {rdf.text(self.says)}",
        ]
        return rdf.about(rdf.node("statement", self.number), facts)


class Statements:
    def __init__(self, graph: Graph, directory: Directory) -> None:
        self._directory = directory
        rows = graph.select("SELECT ?it ?time ?says { ?it whose:says ?says ; prov:generatedAtTime ?time }")
        self.remember([Entry(int(rdf.id_of(iri)), rdf.read_date_time(time), _read(says)) for iri, time, says in rows])

    def remember(self, entries: list[Entry]) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.number)
        said = [entry.said for entry in self.entries]
        self.corrections: list[Correction] = []
        for each in said:
            if isinstance(each, Correction):
                # A split by person goes on under the name that the person was merged into.
                splits = [
                    old for old in self.corrections if old.splits and each.merges and old.person == (each.person or "")
                ]
                self.corrections += [each, *(replace(old, person=each.to_person) for old in splits)]

    def of_form(self, form: type[_Form]) -> list[_Form]:
        return [entry.said for entry in self.entries if isinstance(entry.said, form)]

    def about(self, item: str, form: type[_OfAnItem]) -> list[_OfAnItem]:
        """Also what was said of the items that were merged into it."""
        return [said for said in self.of_form(form) if self._directory.id_for("item", said.item) == item]

    def roles(self) -> dict[str, Role]:
        """By the id that each person has now."""
        return {self._directory.id_for("person", mark.person): mark.role for mark in self.of_form(Mark)}

    def replacement(self, entries: list[Entry]) -> rdf.Change:
        """The change that puts these in the place of the stored ones."""
        change, old, new = rdf.Change(), set(self.entries), set(entries)
        change.removed += [statement for entry in old - new for statement in entry.statements()]
        change.added += [statement for entry in new - old for statement in entry.statements()]
        return change


def _read(says: str) -> Said:
    ((form, fields),) = json.loads(says).items()
    return _FORMS[form](**{name: tuple(each) if type(each) is list else each for name, each in fields.items()})
