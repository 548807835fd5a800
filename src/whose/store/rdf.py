"""Writing values as SPARQL terms, and reading them back. Users' text enters a query only through here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cache, lru_cache
from urllib.parse import quote, unquote

from pyoxigraph import Literal

from whose.ontology.terms import PREFIXES, descriptions
from whose.ontology.times import SECOND, Milliseconds, to_datetime

_BASE = "urn:whose:"
PROLOGUE = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in PREFIXES.items())
"""For Turtle as well as SPARQL."""


def node(kind: str, *path: str | int) -> str:
    """The IRI of one of the home's things, such as `<urn:whose:item/cup-1>`."""
    return f"<{_BASE}{kind}/{'/'.join(map(_escape, path))}>"


def path_of(iri: str) -> list[str]:
    """The path that `node` was given, from an IRI in a result."""
    return [unquote(part) for part in iri.split("/")[1:]]


@lru_cache(maxsize=8192)
def id_of(iri: str) -> str:
    return path_of(iri)[0]


def about(subject: str, facts: Iterable[str]) -> list[str]:
    """One statement of all these facts, if there are any. Oxigraph takes that quicker than a triple each."""
    joined = " ; ".join(facts)
    return [f"{subject} {joined}"] if joined else []


def turtle(statements: Iterable[str]) -> str:
    return PROLOGUE + " .\n".join([*statements, ""])


def text(value: str) -> str:
    return str(Literal(value))


def double(value: float) -> str:
    return f'"{value!r}"^^xsd:double'


def decimal(digits: str) -> str:
    return f'"{digits}"^^xsd:decimal'


def date_time(moment: Milliseconds) -> str:
    return f'"{to_datetime(moment).isoformat("T", "milliseconds")}"^^xsd:dateTime'


def read_date_time(written: str) -> Milliseconds:
    whole = datetime.fromisoformat(written[:19]).replace(tzinfo=timezone.utc)
    return int(whole.timestamp()) * SECOND + int(written[20:-1].ljust(3, "0"))


@cache
def classes(term: str) -> str:
    """One of our classes and its superclasses in other vocabularies, to follow `a`."""
    aligned = [iri for iri in descriptions()[term].get("subClassOf", ()) if ":" in iri]
    return ", ".join([f"whose:{term}", *(f"<{iri}>" for iri in aligned)])


@dataclass
class Change:
    """One transaction. Statements are given without their final full stop."""

    dropped: list[str] = field(default_factory=list)
    """Named graphs."""
    patterns: list[str] = field(default_factory=list)
    """Whatever matches one of these is removed first."""
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)

    def replace(self, old: Iterable[str], new: Iterable[str]) -> None:
        old, new = set(old), set(new)
        self.removed += old - new
        self.added += new - old

    @property
    def only_adds(self) -> bool:
        return not (self.dropped or self.patterns or self.removed)

    @property
    def is_empty(self) -> bool:
        return self.only_adds and not self.added

    def as_update(self) -> str:
        operations = [f"DROP SILENT GRAPH {name}" for name in self.dropped]
        operations += [f"DELETE WHERE {{ {pattern} }}" for pattern in self.patterns]
        for verb, statements in (("DELETE", self.removed), ("INSERT", self.added)):
            if statements:
                operations.append(f"{verb} DATA {{ " + " .\n".join(statements) + " }")
        return " ;\n".join(operations)


@lru_cache(maxsize=8192)
def _escape(part: str | int) -> str:
    return quote(str(part), safe="")
