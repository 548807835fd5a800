"""Time the record, the learners and `ask` on generated homes, beside rdflib holding the same sightings.

It prints tables of docs/figures.md.
"""

import csv
import gc
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from datetime import datetime, timedelta, timezone
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import rdflib

import whose
from whose.adapters.generated import write_household_log
from whose.ontology.terms import PREFIXES

from tables import table

PEOPLE = ["ann", "bob", "mia", "gus", "zoe"]
FIRST_DAY = datetime(2016, 1, 1, tzinfo=timezone.utc)
HOMES = {"3 months": 90, "1 year": 365, "10 years": 3650}
WHOSE = Path(sys.executable).with_name("whose")
OWNER_LOOK_UP = """SELECT ?name ?weight WHERE {
    ?ann rdfs:label "ann" ; whose:ownsInstance ?cup . ?cup a whose:Cup ; rdfs:label ?name .
    ?edge whose:owner ?ann ; whose:item ?cup ; whose:weight ?weight }"""


def seconds(work, repeats=1, before=lambda: None):
    def once():
        before()
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(repeats))


def never_asked(query):
    """So that no result is remembered."""
    return f"{query} # {time.perf_counter_ns()}"


def ms(taken):
    return f"{taken * 1000:.2g} ms" if taken < 0.01 else f"{taken * 1000:,.0f} ms"


def command(folder, *arguments):
    """Run `whose`, and return its peak memory in MB."""
    process = subprocess.Popen([WHOSE, "--db", folder, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.stderr.read()
    return usage.ru_maxrss // 1024


def quick_calls(kb, days):
    """Each sighting starts an episode or extends one, as a camera's do."""
    moments = (FIRST_DAY + timedelta(days=days, seconds=step + step // 20 * 600) for step in count())

    def observe():
        kb.observe("ann", "cup-1", place="kitchen", time=next(moments))

    def ask():
        assert kb.ask("take my cup", speaker="ann").status == "goal"

    return {
        "`observe`": observe,
        "`owner`": lambda: kb.owner("cup-1"),
        "`observe`, then `owner`": lambda: (observe(), kb.owner("cup-1")),
        "`observe`, then `ask`": lambda: (observe(), ask()),
        "`ask`, again": ask,
        "`sparql`, owner look-up": lambda: kb.sparql(never_asked(OWNER_LOOK_UP)),
        "`owners`": kb.owners,
        "`questions`": kb.questions,
        "`why`": lambda: kb.why("cup-1"),
        "`state`, then `owner`": lambda: (kb.state("hat-1", "ann"), kb.owner("hat-1")),
    }


def slow_calls(kb, days):
    return {
        "`owners`, a month ago": lambda: kb.owners(at=FIRST_DAY + timedelta(days=days - 30)),
        "first sighting of a day, then `owner`": lambda: (
            kb.observe("ann", "cup-1", time=FIRST_DAY + timedelta(days=days + 1)),
            kb.owner("cup-1"),
        ),
        "`withdraw`, then `owner`": lambda: (kb.withdraw("bob", "cup-2"), kb.owner("cup-2")),
        "`owners`, published method": lambda: kb.owners("paper"),
        "first query of the cycle graphs": lambda: kb.sparql("ASK { GRAPH ?cycle {} }"),
        "`merge` two people, then `owner`": lambda: (kb.merge("gus", "zoe"), kb.owner("cup-4")),
        "`forget` a person": lambda: kb.forget("mia"),
    }


def measure(logs, scratch):
    """By job, the seconds in each home."""
    figures = defaultdict(list)
    with ExitStack() as opened:
        homes = {days: opened.enter_context(whose.KnowledgeBase(scratch / str(days), create=True)) for days in logs}
        for days, kb in homes.items():
            figures["`ingest`, with learning"].append(seconds(partial(kb.ingest, logs[days])))
        quick = [quick_calls(kb, days) for days, kb in homes.items()]
        for job in quick[0]:
            # In turn, so that a busy moment of the machine slows all homes alike.
            rounds = [[seconds(calls[job]) for calls in quick] for _ in range(100)]
            figures[job] = list(map(median, zip(*rounds, strict=True)))
        for days, kb in homes.items():
            for job, call in slow_calls(kb, days).items():
                figures[job].append(seconds(call))
    for days in logs:
        ask = partial(command, scratch / str(days), "ask", "take my cup", "--as", "ann")
        figures["command line: `ask`"].append(seconds(ask, 7))
    return figures


def into_rdflib(log):
    graph, terms = rdflib.Graph(), rdflib.Namespace("urn:peer:")
    with log.open(newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            for field, value in row.items():
                graph.add((terms[str(number)], terms[field], rdflib.Literal(value)))


def beside_rdflib(log, scratch):
    """For each job, rdflib's seconds and ours. rdflib is handed the beliefs, as it learns none."""

    def ingest():
        with whose.KnowledgeBase(tempfile.mkdtemp(dir=scratch), create=True) as kb:
            return seconds(partial(kb.ingest, log))

    rounds = []
    for _ in range(5):
        theirs = seconds(partial(into_rdflib, log))
        gc.collect()  # Or we would be timed freeing rdflib's graph.
        rounds.append((theirs, ingest()))
    times = {"take in 3 months": tuple(map(median, zip(*rounds, strict=True)))}
    with whose.KnowledgeBase(scratch / "ratio", create=True) as kb:
        kb.ingest(log)
        peer = rdflib.Graph()
        for row in kb.sparql("SELECT * { ?s ?p ?o }").bindings:
            peer.add([(rdflib.URIRef if row[v]["type"] == "uri" else rdflib.Literal)(row[v]["value"]) for v in "spo"])
        paddings = count()
        ours = {
            "Ann's cup, with `owners`": lambda: kb.owners(person="ann", category="cup"),
            "Ann's cup, with `sparql`": lambda: kb.sparql(never_asked(OWNER_LOOK_UP)),
            "Ann's cup, from a sentence": lambda: kb.ask("take my cup" + " " * next(paddings), speaker="ann").goals,
        }
        for job, call in ours.items():
            assert len(call()) == len(peer.query(OWNER_LOOK_UP, initNs=PREFIXES)) == 1
            theirs = seconds(lambda: list(peer.query(OWNER_LOOK_UP, initNs=PREFIXES)), 100)
            # Any write makes it forget the results that it remembers.
            times[job] = theirs, seconds(call, 100, before=lambda: setattr(kb, "cycle", "1d"))
    return times


def main():
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        logs = {days: scratch / f"{days}.csv" for days in HOMES.values()}
        for days, log in logs.items():
            with log.open("w", newline="") as file:
                write_household_log(file, PEOPLE, FIRST_DAY, days)
        # A child's peak memory starts from its parent's, so these go first.
        peaks = [command(scratch / f"cli-{days}", "ingest", log) for days, log in logs.items()]
        sizes = [sum(file.stat().st_size for file in (scratch / f"cli-{days}").rglob("*")) // 10**6 for days in logs]
        ratios = [[job, ms(a), ms(b), f"{a / b:.1f}x"] for job, (a, b) in beside_rdflib(logs[90], scratch).items()]
        table(["", "rdflib", "whose", "ratio"], ratios)
        rows = [
            ["sightings", *(f"{len(log.read_bytes().splitlines()) - 1:,}" for log in logs.values())],
            ["on disk", *(f"{size} MB" for size in sizes)],
            ["command line: `ingest`, peak memory", *(f"{peak} MB" for peak in peaks)],
            *([job, *map(ms, times)] for job, times in measure(logs, scratch).items()),
        ]
        table(["", *HOMES], rows)


if __name__ == "__main__":
    main()
