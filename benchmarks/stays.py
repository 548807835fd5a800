"""What it costs to keep seeing a cup on a table, beside seeing it as often in somebody's hand.

`python benchmarks/stays.py [DAYS]` prints the table of docs/figures.md. Times are of the processor.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import whose

from tables import table

START, STEP = 1_767_225_600, 5
LIVE_SIGHTINGS = 100


def position(chance):
    return [round(metres + chance.gauss(0, 0.01), 3) for metres in (1.5, 2, 0.8)]


def write_log(path, person, seconds):
    chance = random.Random(0)
    with path.open("w") as file:
        file.write("time,person,item,relation,place,surface,x,y,z\n")
        for second in range(0, seconds, STEP):
            x, y, z = position(chance)
            file.write(f"{START + second},{person or ''},cup-1,,kitchen,table,{x},{y},{z}\n")


def kilobytes(folder):
    """Of the graph's data, without RocksDB's own log and settings."""
    return sum(file.stat().st_size for file in folder.glob("graph/*.sst")) // 1000


def measure(person, seconds, scratch):
    write_log(log := scratch / "log.csv", person, seconds)
    with whose.KnowledgeBase(folder := scratch / "home", create=True) as kb:
        began = time.process_time()
        sightings = kb.ingest(log).sightings
        ingesting = time.process_time() - began
    size, chance = kilobytes(folder), random.Random(1)
    with whose.KnowledgeBase(folder) as kb:
        began = time.process_time()
        for number in range(LIVE_SIGHTINGS):
            when = START + seconds + number * STEP
            kb.observe(person, "cup-1", place="kitchen", surface="table", position=position(chance), time=when)
        observing = (time.process_time() - began) / LIVE_SIGHTINGS
    return [f"{sightings:,}", f"{size:,} kB", f"{ingesting:.1f} s", f"{observing * 1000:.2f} ms"]


def main(days=7):
    rows = []
    for name, person in (("alone", None), ("held", "ann")):
        with tempfile.TemporaryDirectory() as scratch:
            rows.append([name, *measure(person, int(days) * 86_400, Path(scratch))])
    table([f"{days} days, every {STEP} s", "sightings", "on disk", "`ingest`", "one more `observe`"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
