"""The published method's matrices, each in a named graph."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from whose.ontology.times import Milliseconds, to_datetime
from whose.ontology.values import Cycle, Guess
from whose.store import rdf
from whose.store.derived import parts
from whose.store.derived.beliefs import weight, weighted_edge
from whose.store.graph import Graph, Readable

_CYCLES_PER_CHANGE = 20

_Stored = dict[str, tuple[str, float, bool]]
"""By graph: the digest of its matrix, its similarity, and whether it is selected."""


def write(
    graph: Graph, touches: parts.Touches, cycles: Sequence[Cycle], length: Milliseconds, long_term: Mapping[str, Guess]
) -> Iterator[None]:
    """Bring the graphs up to date, in short steps. Only what changed is written again."""
    unwanted = stored(graph)
    for at in range(0, len(cycles), _CYCLES_PER_CHANGE):
        change = rdf.Change()
        for cycle in cycles[at : at + _CYCLES_PER_CHANGE]:
            _write_cycle(cycle, length, unwanted, change, touches)
        graph.apply(change)
        yield

    change = rdf.Change(dropped=[*unwanted, "whose:paperLongTerm"])
    for name in unwanted:
        touches.add(part_of(name))
    for item, guess in long_term.items():
        assert guess.owner
        edge = weighted_edge(rdf.node("paper-ownership", item), guess.owner, item, guess.weight)
        change.added.append(f"GRAPH whose:paperLongTerm {{ {edge} }}")
    graph.apply(change)


def stored(graph: Readable) -> _Stored:
    rows = graph.select(
        """SELECT ?cycle ?digest ?similarity ?selected {
            GRAPH ?cycle { ?cycle whose:digest ?digest ; whose:similarity ?similarity ; whose:selected ?selected } }"""
    )
    return {f"<{iri}>": (digest, float(similarity), selected == "true") for iri, digest, similarity, selected in rows}


def exist(graph: Readable) -> bool:
    return bool(graph.select("SELECT ?cycle { GRAPH ?cycle { ?it whose:digest [] } } LIMIT 1"))


def part_of(name: str) -> str:
    return f"{parts.CYCLES}/{name[:-1].partition('/')[2]}"


def _write_cycle(
    cycle: Cycle, length: Milliseconds, unwanted: _Stored, change: rdf.Change, touches: parts.Touches
) -> None:
    """Takes the cycle out of `unwanted`."""
    start = _on_the_clock(cycle.start)
    name = rdf.node("cycle", start.replace(":", ""))
    counts = sorted((item, sorted(column.items())) for item, column in cycle.matrix.items())
    digest = hashlib.sha256(repr((length, counts)).encode()).hexdigest()[:15]
    was_digest, was_similarity, was_selected = unwanted.pop(name, (None, None, None))
    if (was_digest, was_selected) != (digest, cycle.selected):
        touches.add(part_of(name))
    elif was_similarity == round(cycle.similarity, 4):
        return

    if was_digest == digest:
        change.patterns.append(f"GRAPH {name} {{ {name} whose:similarity ?old ; whose:selected ?was }}")
    else:
        change.dropped.append(name)
        change.added.append(f'GRAPH {name} {{ {_matrix(name, cycle, length)} . {name} whose:digest "{digest}" }}')
    verdict = f"whose:similarity {weight(cycle.similarity)} ; whose:selected {str(cycle.selected).lower()}"
    change.added.append(f"GRAPH {name} {{ {name} {verdict} }}")


def _matrix(name: str, cycle: Cycle, length: Milliseconds) -> str:
    statements = [
        f'{name} a whose:Cycle ; prov:startedAtTime "{_on_the_clock(cycle.start)}"^^xsd:dateTime ; '
        f'prov:endedAtTime "{_on_the_clock(cycle.start + length)}"^^xsd:dateTime'
    ]
    for item, column in cycle.matrix.items():
        for person, count in column.items():
            node = rdf.node("cycle", rdf.id_of(name[1:-1]), item, person)
            statements.append(f"{weighted_edge(node, person, item, count / column.total())} ; whose:count {count}")
    return " .\n".join(statements)


def _on_the_clock(moment: Milliseconds) -> str:
    return f"{to_datetime(moment):%Y-%m-%dT%H:%M:%S}"
