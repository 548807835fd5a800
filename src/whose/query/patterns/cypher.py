"""A graph pattern as Cypher, over the property graph that docs/graph.md describes."""

from functools import lru_cache

from whose.query.patterns.pattern import CLAIMS, Detail, Pattern

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"})


@lru_cache(maxsize=256)
def to_cypher(pattern: Pattern) -> str:
    """It has the columns of `to_sparql`."""
    item = "(it:Item)" if pattern.name is None else f"(it:Item {{name: {_text(pattern.name)}}})"
    if pattern.claimant is not None:
        item = f"(:Person {{name: {_text(pattern.claimant)}}})-[:{'|'.join(CLAIMS)}]->{item}"
    lines = [f"MATCH {item}"]
    if pattern.categories is not None:
        lines.append(f"WHERE it.category IN [{', '.join(map(_text, pattern.categories))}]")
    lines += [f"OPTIONAL MATCH {_path(detail)}" for detail in pattern.details if detail.edge]
    columns = (f"{_holder(detail)}.{detail.property} AS {detail.column}" for detail in pattern.details)
    return "\n".join([*lines, f"RETURN {', '.join(['it.name AS item', *columns])}"])


def _path(detail: Detail) -> str:
    edge, node = (_holder(detail), "") if detail.is_on_the_edge else ("", _holder(detail))
    return f"(it)<-[{edge}:{detail.edge}]-({node})" if detail.incoming else f"(it)-[{edge}:{detail.edge}]->({node})"


def _holder(detail: Detail) -> str:
    if detail.edge is None:
        return "it"
    return f"{detail.column}_{'edge' if detail.is_on_the_edge else 'node'}"


def _text(value: str) -> str:
    return f"'{value.translate(_ESCAPES)}'"
