"""Speed, memory and disk of a served home, from 100 thousand to 10 million sightings.

It takes about 15 minutes and 6 GB of disk. Give other sizes as arguments. It prints a table of docs/figures.md.
"""

import json
import sys
import tempfile
import time
from collections import defaultdict
from datetime import datetime, timedelta, timezone
from itertools import count
from pathlib import Path
from statistics import median

import uvloop

from whose.adapters.generated import write_household_log

from load import Connection, children_of, request, serving, sparql
from record import OWNER_LOOK_UP, command, ms
from tables import table

SIZES = (100_000, 1_000_000, 10_000_000)
PEOPLE = ["ann", *(f"lodger-{number}" for number in range(19))]
SIGHTINGS_A_DAY = 1586
FIRST_DAY = datetime(2006, 1, 1, tzinfo=timezone.utc)
OWNER = "MATCH (:Person {name: 'ann'})-[o:ownsInstance]->(i:Item {category: 'cup'}) RETURN i.name, o.weight"
EPISODES = "MATCH (:Item {name: 'cup-1'})<-[:item]-(e:Episode) RETURN max(e.endedAt)"


def megabytes(paths):
    return f"{sum(path.stat().st_size for path in paths) // 10**6:,} MB"


def peak_memory(pid):
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) // 1024


async def while_served(server, days, figures):
    connection = await Connection.to(server.port)
    moments = (FIRST_DAY + timedelta(days=days, minutes=step) for step in count())

    async def write():
        sighting = {"time": next(moments).isoformat(), "person": "ann", "item": "cup-1", "place": "kitchen"}
        return (await connection.call(request("POST", "/sightings", [sighting])))[0]

    async def after_a_write(written):
        await write()
        return (await connection.call(written))[0]

    figures["`/sightings`"].append(ms(median([await write() for _ in range(200)])))
    for name, written in {
        "`/ask`": request("POST", "/ask", {"text": "take my cup", "speaker": "ann"}),
        "`/sparql`, owner look-up": sparql(OWNER_LOOK_UP),
        "`/cypher`, owner look-up": request("POST", "/cypher", {"query": OWNER}),
    }.items():
        figures[f"{name}, after a write"].append(ms(median([await after_a_write(written) for _ in range(50)])))
        figures[f"{name}, again"].append(ms(median([(await connection.call(written))[0] for _ in range(200)])))
    figures["the service's peak memory"].append(f"{peak_memory(server.pid):,} MB")
    figures["its workers'"].append(f"{sum(map(peak_memory, children_of(server.pid))):,} MB")

    episodes = request("POST", "/cypher", {"query": EPISODES})
    taken, body = await connection.call(episodes)
    assert json.loads(body)["rows"][0][0]
    figures["`/cypher` on episodes, the first"].append(ms(taken))
    figures["then, after a write"].append(ms(median([await after_a_write(episodes) for _ in range(20)])))
    figures["the workers' peak memory then"].append(f"{sum(map(peak_memory, children_of(server.pid))):,} MB")
    connection.close()


def timed_command(*arguments):
    began = time.perf_counter()
    peak = command(*arguments)
    return f"{time.perf_counter() - began:,.1f} s, {peak:,} MB"


def measure(size, scratch, figures):
    log, home, backup = (scratch / name for name in ("log.csv", "home", "backup.zip"))
    with log.open("w", newline="") as file:
        write_household_log(file, PEOPLE, FIRST_DAY, days := round(size / SIGHTINGS_A_DAY))
    with log.open("rb") as file:
        figures["sightings"].append(f"{sum(1 for _ in file) - 1:,}")
    figures["`whose ingest`: time, peak memory"].append(timed_command(home, "ingest", log))
    figures["on disk"].append(megabytes(home.rglob("*")))
    figures["`whose ask`"].append(timed_command(home, "ask", "take my cup", "--as", "ann"))
    with serving(home) as server:
        uvloop.run(while_served(server, days, figures))
    figures["`whose backup`"].append(timed_command(home, "backup", backup))
    figures["its size"].append(megabytes([backup]))
    figures["`whose restore`"].append(timed_command(scratch / "restored", "restore", "--yes", backup))


def main():
    sizes, figures = list(map(int, sys.argv[1:])) or SIZES, defaultdict(list)
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            measure(size, Path(scratch), figures)
    table(["sightings", *figures.pop("sightings")], ([name, *cells] for name, cells in figures.items()))


if __name__ == "__main__":
    main()
