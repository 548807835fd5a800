"""Time the way from a command to a plan, in a small and a large generated home. It prints tables of docs/figures.md."""

import compileall
import io
import json
import random
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import urllib3

import whose
from whose.adapters.pddl import planners

from load import TOKEN, serving
from record import FIRST_DAY, PEOPLE, WHOSE, ms, seconds
from tables import table

EXAMPLES = Path(__file__).parents[1] / "examples"
SIZES = (20, 2000)
KINDS = ["cup", "book", "hat", "phone", "bag", "keys", "bottle", "scarf", "laptop", "umbrella"]
ROOMS = ["kitchen", "living room", "bedroom", "bathroom", "study", "hallway"]
DAYS = 3
COMMAND = {"text": "bring me my cup", "speaker": "ann", "start": "hallway"}
PEER_SECONDS = 60


def furnish(folder, size):
    """Everybody has a fifth of the items, and uses each once a day. Only one of Ann's is a cup. Gives their places."""
    chance, rows, places = random.Random(8), [], {}
    for number in range(size):
        owner, kind = PEOPLE[number % len(PEOPLE)], KINDS[number // len(PEOPLE) % len(KINDS)]
        item = f"{'pen' if number and (owner, kind) == ('ann', 'cup') else kind}-{number}"
        places[item] = chance.choice(ROOMS)
        for day in range(DAYS):
            began = FIRST_DAY + timedelta(days=day, minutes=chance.randrange(420, 1320))
            times = (began, began + timedelta(minutes=4))
            rows += [{"time": at.isoformat(), "person": owner, "item": item, "place": places[item]} for at in times]
    with whose.KnowledgeBase(folder, create=True) as kb:
        kb.ingest(io.StringIO("\n".join(map(json.dumps, rows))))
        kb.set_rooms(EXAMPLES / "flat.txt")
    return places


def checked(plan):
    assert plan["reply"]["goals"][0]["item"] == "cup-0"
    assert "(item_at cup_0" in plan["problem"]
    assert plan["status"] == "ready" or plan["steps"][-1]["action"] == "hand_over"


def in_python(kb, **options):
    plan = kb.plan(**COMMAND, **options)
    assert plan.reply.goals[0].item == "cup-0"
    assert plan.status == ("solved" if options else "ready")


def on_the_command_line(folder, *options):
    command = [WHOSE, "--db", folder, "--json", "plan", COMMAND["text"], "--as", "ann", "--from", "hallway", *options]
    checked(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))


def over_http(pool):
    checked(pool.request("POST", "/plan", json=COMMAND).json())


def row(name, calls, rounds, preparations=None):
    """The homes take turns, so that a busy moment slows both."""
    preparations = preparations or [lambda: None] * len(calls)
    timed = [
        [seconds(call, 1, before) for call, before in zip(calls, preparations, strict=True)] for _ in range(rounds + 1)
    ]
    small, large = map(median, zip(*timed[1:], strict=True))
    return [name, ms(small), ms(large), f"{large / small:.2f}x"]


def python_rows(folders):
    def new_sighting(kb):
        kb.observe(
            "ann", "book-5", place="study", time=FIRST_DAY + timedelta(days=DAYS - 1, hours=23, seconds=next(ticks))
        )
        kb.owner("book-5")

    ticks = count()
    with ExitStack() as stack:
        homes = [stack.enter_context(whose.KnowledgeBase(folder)) for folder in folders]
        writes = [partial(new_sighting, kb) for kb in homes]
        for planner in ("fast-downward", "pyperplan"):
            calls = [partial(in_python, kb, planner=planner) for kb in homes]
            yield row(f"Python, solved by {planner}, after a write", calls, 7, writes)
        yield row("Python, the PDDL alone", [partial(in_python, kb) for kb in homes], 101)
        yield row("Python, the PDDL alone, after a write", [partial(in_python, kb) for kb in homes], 31, writes)


def command_line_rows(folders, scratch):
    for name, options in (("solved by fast-downward", ["--planner", "fast-downward"]), ("the PDDL alone", [])):
        calls = [partial(on_the_command_line, folder, "--out", scratch / "pddl", *options) for folder in folders]
        yield row(f"`whose plan`, {name}", calls, 7)


def http_rows(folders):
    with ExitStack() as stack:
        ports = [stack.enter_context(serving(folder)).port for folder in folders]
        pools = [
            urllib3.HTTPConnectionPool("127.0.0.1", port, headers={"Authorization": f"Bearer {TOKEN}"})
            for port in ports
        ]
        yield row("`POST /plan`, the PDDL alone", [partial(over_http, pool) for pool in pools], 101)


def whole_home(folder, places):
    """The peer: the same goal in an ordinary domain, with every item in the problem. Only the planner is timed."""
    with whose.KnowledgeBase(folder) as kb:
        plan = kb.plan(**COMMAND, domain=EXAMPLES / "tiago.pddl", mapping=EXAMPLES / "tiago.map")
    others = {item.replace("-", "_"): place.replace(" ", "_") for item, place in places.items() if item != "cup-0"}
    problem = plan.problem.replace("(:objects", f"(:objects {' '.join(others)} - thing")
    problem = problem.replace("(:init", "(:init " + " ".join(f"(lies {item} {at})" for item, at in others.items()))
    began = time.perf_counter()
    status = planners.find("fast-downward", PEER_SECONDS).solve(replace(plan, problem=problem)).status
    assert status in ("solved", "timeout")
    return time.perf_counter() - began, status == "timeout"


def main():
    compileall.compile_dir(Path(whose.__file__).parent, quiet=1)  # As pip does.
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in SIZES]
        places = list(map(furnish, folders, SIZES))
        rows = [*python_rows(folders), *command_line_rows(folders, Path(scratch)), *http_rows(folders)]
        (small, _), (large, was_ended) = map(whole_home, folders, places)
        over = "over " * was_ended
        rows.append(
            ["peer: every item exported, fast-downward", ms(small), over + ms(large), f"{over}{large / small:.0f}x"]
        )
    table(["from the command", *(f"{size:,} items" for size in SIZES), "ratio"], rows)


if __name__ == "__main__":
    main()
