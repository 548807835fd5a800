"""A graph pattern as SPARQL."""

from functools import lru_cache

from whose.query.patterns.pattern import CLAIMS, NAME, Detail, Pattern
from whose.store.rdf import text


@lru_cache(maxsize=256)
def to_sparql(pattern: Pattern) -> str:
    """The first column is the item's name. One follows for each detail."""
    lines = []
    if pattern.claimant is not None:
        claims = "|".join(f"whose:{edge}" for edge in CLAIMS)
        lines.append(f"?person rdfs:label {text(pattern.claimant)} ; {claims} ?it .")
    if pattern.name is not None:
        lines.append(f"?it rdfs:label {text(pattern.name)} .")
    kinds = [f"?it a whose:{kind} ." for kind in pattern.kinds]
    lines.append(kinds[0] if len(kinds) == 1 else " UNION ".join(f"{{ {kind} }}" for kind in kinds))
    lines.append("?it rdfs:label ?item .")
    # One short OPTIONAL each: Oxigraph answers a longer one by scanning every item.
    lines += [f"OPTIONAL {{ {_triples(detail)} }}" for detail in pattern.details]
    columns = " ".join(["?item", *(f"?{detail.column}" for detail in pattern.details)])
    return "\n  ".join([f"SELECT {columns} WHERE {{", *lines]) + "\n}"


def _triples(detail: Detail) -> str:
    value = f"{'rdfs:label' if detail.property == NAME else f'whose:{detail.property}'} ?{detail.column}"
    if detail.edge is None:
        return f"?it {value}"
    neighbour = f"?{detail.column}_node"
    if detail.is_on_the_edge:
        return f"{neighbour} whose:item ?it . {neighbour} {value}"
    source, target = (neighbour, "?it") if detail.incoming else ("?it", neighbour)
    return f"{source} whose:{detail.edge} {target} . {neighbour} {value}"
