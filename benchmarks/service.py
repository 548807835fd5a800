"""Load `whose serve` beside rdflib-endpoint on the same graph, and then with a writer at work.

It prints tables of docs/figures.md.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections import defaultdict
from datetime import timedelta
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles

import uvloop

import whose
from whose.adapters.generated import household_items, write_household_log
from whose.ontology.terms import PREFIXES

from load import Connection, hammer, request, running, serving, sparql
from record import FIRST_DAY, OWNER_LOOK_UP, PEOPLE, ms, never_asked
from tables import table

DAYS = 90
CLIENTS = 32
WRITES_A_SECOND = 10
OWNED = [(owner, item) for item, owner in household_items(PEOPLE).items() if owner]
DECLARED = "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in ("whose", "rdfs"))
PEER = """
import json, socket, sys, rdflib, uvicorn
from rdflib_endpoint import SparqlEndpoint
app = SparqlEndpoint(graph=rdflib.Graph().parse(sys.argv[1]), path="/sparql")
listener = socket.create_server(("127.0.0.1", 0))
print(json.dumps({"url": f":{listener.getsockname()[1]}"}), flush=True)
uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="error")).run([listener])
"""


def look_ups():
    """For each way of asking, a request for each person's cup, phone and hat, with the right answer."""
    ways = defaultdict(list)
    cypher = "MATCH (:Person {name: $owner})-[o:ownsInstance]->(i:Item {category: $kind}) RETURN i.name, o.weight"
    for owner, item in OWNED:
        kind = item.partition("-")[0]
        for path, written in {
            "/sparql": sparql(DECLARED + OWNER_LOOK_UP.replace("ann", owner).replace("Cup", kind.title())),
            "/ask": request("POST", "/ask", {"text": f"take my {kind}", "speaker": owner}),
            "/cypher": request("POST", "/cypher", {"query": cypher, "parameters": {"owner": owner, "kind": kind}}),
            "/owners": request("GET", f"/owners?person={owner}&category={kind}"),
        }.items():
            ways[path].append((written, f'"{item}"'.encode()))
    return ways


def never_the_same():
    """More wordings of the look-up than either side remembers."""
    return [(sparql(never_asked(DECLARED + OWNER_LOOK_UP)), b'"cup-1"') for _ in range(50_000)]


async def rate(port, questions, clients, seconds=1.5):

    async def step(connection):
        written, expected = next(questions)
        assert expected in (await connection.call(written))[1]

    began = time.perf_counter()
    return len(await hammer(port, clients, seconds, step)) / (time.perf_counter() - began)


async def beside_the_peer(title, peer, contenders):
    """Each is a port, and what to ask there."""
    asked = {
        name: (port, cycle(questions)) for name, (port, questions) in {"rdflib-endpoint": peer, **contenders}.items()
    }
    rates = defaultdict(list)
    for _ in range(6):  # In turn, so that a busy moment of the machine slows all alike. The first round warms up.
        for clients in (1, CLIENTS):
            for name, (port, questions) in asked.items():
                rates[name, clients].append(await rate(port, questions, clients))

    def cell(name, clients):
        its, peers = (median(rates[each, clients][1:]) for each in (name, "rdflib-endpoint"))
        return f"{its:,.0f} ({its / peers:.1f}x)"

    table([title, "1 client", f"{CLIENTS} clients"], ([name, cell(name, 1), cell(name, CLIENTS)] for name in asked))


class Mover:
    """Carries Ann's cup to ever new rooms, so that an answer shows which write it has seen."""

    def __init__(self):
        self.acknowledged, self._rooms = 0, count(1)

    async def move(self, connection):
        room = next(self._rooms)
        seen = (FIRST_DAY + timedelta(days=DAYS, seconds=room)).isoformat()
        sighting = {"time": seen, "person": "ann", "item": "cup-1", "place": f"room {room % 50}"}
        taken, _ = await connection.call(request("POST", "/sightings", [sighting]))
        self.acknowledged = room
        await asyncio.sleep(max(0, 1 / WRITES_A_SECOND - taken))
        return taken

    def is_stale(self, room, acknowledged_before):
        return (room - acknowledged_before) % 50 > self.acknowledged + 1 - acknowledged_before


async def beside_a_writer(port, seconds=15):
    place = "SELECT ?place { [] rdfs:label 'cup-1' ; whose:lastSeenIn/rdfs:label ?place }"
    edge = "MATCH (:Item {name: 'cup-1'})-[:lastSeenIn]->(p) RETURN p.name"
    ways = {
        "`/ask`": (request("POST", "/ask", {"text": "take my cup", "speaker": "ann"}), lambda r: r["goals"][0]["from"]),
        "`/sparql`": (sparql(place), lambda r: r["results"]["bindings"][0]["place"]["value"]),
        "`/cypher`": (request("POST", "/cypher", {"query": edge}), lambda r: r["rows"][0][0]),
    }
    mover, rows = Mover(), []
    await mover.move(await Connection.to(port))
    for name, chosen in {**{name: [way] for name, way in ways.items()}, "all three in turn": ways.values()}.items():

        async def step(connection, questions=cycle(chosen)):  # noqa: B008
            (written, place_in), before = next(questions), mover.acknowledged
            taken, body = await connection.call(written)
            return taken, mover.is_stale(int(place_in(json.loads(body)).split()[1]), before)

        reads, writes = await asyncio.gather(hammer(port, CLIENTS, seconds, step), hammer(port, 1, seconds, mover.move))
        times, stale = zip(*reads, strict=True)
        middle, p99 = median(times), quantiles(times, n=100)[-1]
        counts = f"{len(times):,}", f"{len(writes):,}", str(sum(stale))
        rows.append([name, *counts, ms(middle), ms(p99), f"{p99 / middle:.1f}x"])
    table(["", "answers", "writes", "stale", "median", "p99", "ratio"], rows)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        log, home, graph = (Path(scratch, name) for name in ("log.csv", "home", "graph.ttl"))
        with log.open("w", newline="") as file:
            write_household_log(file, PEOPLE, FIRST_DAY, DAYS)
        with whose.KnowledgeBase(home, create=True) as kb:
            kb.ingest(log)
            kb.export(graph)
        with serving(home) as ours:
            with running(sys.executable, "-c", PEER, graph) as theirs:
                ways, new = look_ups(), never_the_same()
                contenders = {f"`{path}`": (ours.port, questions) for path, questions in ways.items()}
                uvloop.run(beside_the_peer("15 look-ups in turn", (theirs.port, ways["/sparql"]), contenders))
                uvloop.run(
                    beside_the_peer("a new query each time", (theirs.port, new), {"`/sparql`": (ours.port, new)})
                )
            uvloop.run(beside_a_writer(ours.port))


if __name__ == "__main__":
    main()
