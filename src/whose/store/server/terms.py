"""One spelling for each value, the embedded store's.

Some servers give back their own spelling, and others delete a literal only if it is spelt as it was inserted.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad

from whose.ontology.terms import PREFIXES
from whose.store.rdf import turtle
from whose.store.server.connection import Cell

_XSD = PREFIXES["xsd"]
_TIME_ENDING = re.compile(r"(?:\.(\d*?)0*)?(?:Z|\+00:00)$")

_RESPELLINGS: dict[str, Callable[[str], str]] = {
    f"{_XSD}boolean": lambda written: "true" if written in ("true", "1") else "false",
    f"{_XSD}dateTime": lambda written: _TIME_ENDING.sub(lambda end: f".{end[1]}Z" if end[1] else "Z", written, count=1),
    f"{_XSD}decimal": lambda written: f"{Decimal(written).normalize():f}",
    # Virtuoso gives six digits, and our weights have four.
    f"{_XSD}double": lambda written: f"{Decimal(repr(float(written))).normalize():f}",
}


def value_of(cell: Cell) -> str:
    respell = _RESPELLINGS.get(cell.get("datatype", ""))
    return respell(cell["value"]) if respell else cell["value"]


def term_of(cell: Cell) -> NamedNode | Literal:
    if cell["type"] == "uri":
        return NamedNode(cell["value"])
    if "xml:lang" in cell:
        return Literal(cell["value"], language=cell["xml:lang"])
    return Literal(value_of(cell), datatype=NamedNode(cell.get("datatype", f"{_XSD}string")))


def triples_in(statements: Sequence[str]) -> list[str]:
    """A change's statements as distinct single triples, which can be counted and sent in pieces."""
    quads = pyoxigraph.parse(turtle(statements), pyoxigraph.RdfFormat.TURTLE)
    return list(dict.fromkeys(map(as_triple, quads)))


def as_triple(quad: Quad) -> str:
    value = quad.object
    if isinstance(value, Literal) and (respell := _RESPELLINGS.get(value.datatype.value)):
        value = Literal(respell(value.value), datatype=value.datatype)
    return f"{quad.subject} {quad.predicate} {value}"
