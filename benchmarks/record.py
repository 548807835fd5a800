"""Time the record, the learners and `ask` on generated homes, beside rdflib holding the same sightings.

Run it with `make benchmark`. It prints the tables of docs/figures.md.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta, timezone
from itertools import count
from pathlib import Path
from statistics import median

import rdflib

import whose
from whose.adapters.generated import write_household_log
from whose.ontology.terms import PREFIXES

PEOPLE = ["ann", "bob", "mia", "gus", "zoe"]
FIRST_DAY = datetime(2016, 1, 1, tzinfo=timezone.utc)
HOMES = {"3 months": 90, "1 year": 365, "10 years": 3650}
WHOSE = Path(sys.executable).with_name("whose")
OWNER_LOOK_UP = """SELECT ?name ?weight WHERE {
    ?ann rdfs:label "ann" ; whose:ownsInstance ?cup . ?cup a whose:Cup ; rdfs:label ?name .
    ?edge whose:owner ?ann ; whose:item ?cup ; whose:weight ?weight }"""


def seconds(work, repeats=1):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(repeats))


def ms(work, repeats=1):
    taken = seconds(work, repeats) * 1000
    return f"{taken:.2f} ms" if taken < 10 else f"{taken:,.0f} ms"


def command(folder, *arguments):
    """Run `whose`, and return its peak memory in MB."""
    process = subprocess.Popen([WHOSE, "--db", folder, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.stderr.read()
    return usage.ru_maxrss // 1024


def measure(log, days, folder):
    figures = {}
    with whose.KnowledgeBase(folder, create=True) as kb:
        added = []
        figures["`ingest`, with learning"] = ms(lambda: added.append(kb.ingest(log)))
        figures = {"sightings": f"{added[0].sightings:,}", **figures}
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        figures["on disk"] = f"{size / 1e6:.0f} MB"
        moments = (FIRST_DAY + timedelta(days=days, seconds=second) for second in count())

        def observe():
            kb.observe("ann", "cup-1", place="kitchen", time=next(moments))

        def ask():
            assert kb.ask("take my cup", speaker="ann").status != "unknown"

        figures["`observe`"] = ms(observe, 200)
        figures["`ask`"] = ms(ask, 200)
        figures["`observe`, then `ask`"] = ms(lambda: (observe(), ask()), 30)
        figures["`sparql`, owner look-up"] = ms(lambda: kb.sparql(OWNER_LOOK_UP), 200)
        figures["`owners`"] = ms(kb.owners, 50)
        figures["`owners`, published method"] = ms(lambda: kb.owners("paper"))
        figures["first query of the cycle graphs"] = ms(lambda: kb.sparql("ASK { GRAPH ?cycle {} }"))
    figures["command line: `ask`"] = ms(lambda: command(folder, "ask", "take my cup", "--as", "ann"), 7)
    return figures


def into_rdflib(log):
    graph, terms = rdflib.Graph(), rdflib.Namespace("urn:peer:")
    with log.open(newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            for field, value in row.items():
                graph.add((terms[str(number)], terms[field], rdflib.Literal(value)))


def beside_rdflib(log, scratch):
    """For each job, rdflib's seconds and ours. rdflib is handed the beliefs, as it learns none."""
    with whose.KnowledgeBase(scratch / "ratio", create=True) as kb:
        times = {"take in 3 months": (seconds(lambda: into_rdflib(log)), seconds(lambda: kb.ingest(log)))}
        peer = rdflib.Graph()
        for row in kb.sparql("SELECT * { ?s ?p ?o }").bindings:
            peer.add([(rdflib.URIRef if row[v]["type"] == "uri" else rdflib.Literal)(row[v]["value"]) for v in "spo"])
        assert len(peer.query(OWNER_LOOK_UP, initNs=PREFIXES)) == len(kb.sparql(OWNER_LOOK_UP)) > 0
        look_up = seconds(lambda: list(peer.query(OWNER_LOOK_UP, initNs=PREFIXES)), 100)
        times["owner look-up in SPARQL"] = look_up, seconds(lambda: kb.sparql(OWNER_LOOK_UP), 100)
        times["sentence to goal, beside that look-up"] = (
            look_up,
            seconds(lambda: kb.ask("take my cup", speaker="ann"), 100),
        )
    return times


def table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|")
    print()


def main():
    with tempfile.TemporaryDirectory() as folder:
        logs = {days: Path(folder, f"{days}.csv") for days in HOMES.values()}
        for days, log in logs.items():
            with log.open("w", newline="") as file:
                write_household_log(file, PEOPLE, FIRST_DAY, days)
        # A child's peak memory starts from its parent's, so these go first.
        peaks = [f"{command(Path(folder, f'cli-{days}'), 'ingest', log)} MB" for days, log in logs.items()]
        homes = [measure(log, days, Path(folder, str(days))) for days, log in logs.items()]
        rows = [[name, *(home[name] for home in homes)] for name in homes[0]]
        table(["", *HOMES], [*rows, ["command line: `ingest`, peak memory", *peaks]])
        ratios = beside_rdflib(logs[90], Path(folder)).items()
        table(
            ["", "rdflib", "whose", "ratio"],
            [[job, f"{a * 1000:,.2f} ms", f"{b * 1000:,.2f} ms", f"{a / b:.1f}x"] for job, (a, b) in ratios],
        )


if __name__ == "__main__":
    main()
