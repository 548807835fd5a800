"""Time each public operation through Python, the command line and HTTP, in a small home and one 100 times its size."""

import argparse
import compileall
import io
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta, timezone
from functools import partial
from pathlib import Path
from statistics import median

import urllib3

import whose
from whose.adapters.generated import write_household_log
from whose.knowledge.access.serving import Served

from calls import CALLS, CORRECTIONS, EXAMPLES, NEED_MODELS
from load import TOKEN, WHOSE, children_of, serving
from tables import table

HOMES = {"small": (3, 5), "large": (33, 58)}
"""People and days. Each person has three things, and all share one more."""
ACTIVITIES = {7: "breakfast", 9: "work", 12: "lunch", 18: "dinner", 22: "sleep"}
STAYS_A_DAY = 48
FEWEST_RUNS, MOST_RUNS, ENOUGH_SECONDS = 3, 15, 0.1


def stays_and_activities(people, first_day, days):
    """Ann's cup is seen all through the day, each time anew."""
    chance = random.Random(0)
    for midnight in (first_day + timedelta(days=day) for day in range(days)):
        for stay in range(STAYS_A_DAY):
            place = chance.choice(["kitchen", "kitchen", "study"])
            yield {"time": midnight + timedelta(days=stay / STAYS_A_DAY), "item": "cup-1", "place": place}
        for person in people:
            for hour, activity in ACTIVITIES.items():
                start = midnight + timedelta(hours=hour, minutes=chance.randrange(30))
                yield {"time": start, "end": start + timedelta(minutes=30), "person": person, "activity": activity}


def furnish(folder, size, days):
    """Up to now. Gives the number of sightings."""
    people = ["ann", "bob", *(f"lodger-{number}" for number in range(size - 2))]
    first_day = datetime.now(timezone.utc).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days)
    write_household_log(held := io.StringIO(), people, first_day, days)
    others = (json.dumps(row, default=str) for row in stays_and_activities(people, first_day, days))
    with whose.KnowledgeBase(folder, create=True) as kb:
        kb.set_rooms(EXAMPLES / "flat.txt")
        # The first sighting of a day has everything learned again, which record.py times.
        today = kb.observe("ann", "cup-1", place="kitchen")
        return (today + kb.ingest(io.StringIO(held.getvalue()), io.StringIO("\n".join(others)))).sightings


def left_out(kb):
    return {each.name for each, _ in Served(kb).operations if each.is_public} - NEED_MODELS - CALLS.keys()


# Each interface gives what opens the home to ready a call, and what turns a call into the work that is timed.


@contextmanager
def python(folder):
    def work(name, call, arguments):
        return partial(call.python or getattr(type(kb), name), kb, **arguments)

    with whose.KnowledgeBase(folder) as kb:
        yield partial(nullcontext, kb), work


@contextmanager
def command_line(folder):
    def work(_, call, arguments):
        words = [word.format(**arguments, scratch=folder.parent, examples=EXAMPLES) for word in call.command.split()]
        return partial(subprocess.run, [WHOSE, "--db", folder, *words], check=True, stdout=subprocess.DEVNULL)

    yield partial(whose.KnowledgeBase, folder), work


@contextmanager
def http(folder):
    def post(path, content, kind="application/json"):
        if isinstance(content, Path):
            content, kind = content.read_bytes(), "application/octet-stream"
        body = json.dumps(content) if kind == "application/json" else content
        reply = pool.request("POST", path, body, headers={"Authorization": f"Bearer {TOKEN}", "Content-Type": kind})
        assert reply.status == 200, reply.data

    def work(name, call, arguments):
        return partial(post, *(call.http(**arguments) if call.http else (f"/{name}", arguments)))

    with serving(folder) as server, whose.KnowledgeBase(folder) as kb:
        pool = urllib3.HTTPConnectionPool("127.0.0.1", server.port)
        yield partial(nullcontext, kb), work


INTERFACES = {"python": python, "command": command_line, "http": http}
TITLES = {"python": "Python", "command": "command", "http": "HTTP"}


def elapsed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def processor_seconds(work):
    """Of this process and all that it has started."""

    def of_the_others():
        ended = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return ended + sum(map(seconds_of, descendants_of(os.getpid())))

    others, began = of_the_others(), time.process_time()
    work()
    return time.process_time() - began + of_the_others() - others


def seconds_of(pid):
    """With its children that have ended. Linux numbers a process's own clock so, and that is finer than /proc."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    return time.clock_gettime(~pid << 3 | 2) + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def descendants_of(pid):
    return [each for child in children_of(pid) for each in (child, *descendants_of(child))]


def timed(name, opened, work, clock, *, is_after_a_write, is_once):
    call, times, began = CALLS[name], [], time.perf_counter()
    while len(times) < (1 if is_once else MOST_RUNS):
        with opened() as kb:
            arguments = call.arguments(kb) if callable(call.arguments) else call.arguments or {}
            kb.owner("cup-1")  # It learns from all writes so far.
            if is_after_a_write:
                kb.observe("ann", "cup-1", place="kitchen")
        times.append(clock(work(name, call, arguments)))
        if name in CORRECTIONS:
            with opened() as kb:
                times[-1] += clock(partial(kb.owner, "cup-1"))
        if len(times) >= FEWEST_RUNS and time.perf_counter() - began > ENOUGH_SECONDS:
            break
    return median(times)


def cell(interface, name, time_it):
    call = CALLS[name]
    if interface == "command" and not call.command:
        return ""
    is_once = call.is_slow or interface == "command"
    states = [True] if call.is_slow else [False, True]
    times = (1000 * time_it(is_after_a_write=each, is_once=is_once) for each in states)
    return " / ".join(f"{each:.2g}" if each < 10 else f"{each:,.0f}" for each in times)


def column(interface, home, names, clock):
    """In a copy of the home, so that each interface finds it the same."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        INTERFACES[interface](shutil.copytree(home, Path(scratch, "home"))) as (opened, work),
    ):
        for name in names:
            yield (figures := cell(interface, name, partial(timed, name, opened, work, clock)))
            print(interface, home.name, name, figures, file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CALLS, default=list(CALLS), metavar="OPERATION")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    options = parser.parse_args()
    names, clock = [name for name in CALLS if name in options.only], processor_seconds if options.cpu else elapsed
    compileall.compile_dir(Path(whose.__file__).parent, quiet=1)  # As pip does.
    with tempfile.TemporaryDirectory() as scratch:
        with whose.KnowledgeBase(Path(scratch, "empty"), create=True) as kb:
            if missing := left_out(kb):
                raise SystemExit(f"Add a call to benchmarks/calls.py for: {', '.join(sorted(missing))}.")
        sightings = {home: f"{furnish(Path(scratch, home), *size):,}" for home, size in HOMES.items()}
        columns = {
            f"{TITLES[interface]}, {home}": [sightings[home], *column(interface, Path(scratch, home), names, clock)]
            for interface in options.through
            for home in HOMES
        }
    rows = zip(["sightings", *(f"`{name}`" for name in names)], *columns.values(), strict=True)
    table([f"ms{' of processor time' * options.cpu}: warm / after a write", *columns], rows)


if __name__ == "__main__":
    main()
