"""Score and time the grammar. It prints tables of docs/figures.md."""

import compileall
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import whose

from record import WHOSE, ms, seconds
from tables import table

ROOT = Path(__file__).parents[1]
ALFRED = ROOT.parent / "shared/data/commands/alfred.jsonl"
REPEATED = {
    "steps": ("take my cup", " and take my cup"),
    "things": ("take my cup", " and my hat"),
    "places": ("take the cup", " on the desk"),
    "a remark": ("I am", " so very cold"),
    "not understood": ("whose is the cup", " of the cup"),
}


def alfred():
    """Of the labels that a sentence contains, the share that its parse names in the right role."""
    named = []
    for row in map(json.loads, ALFRED.read_text().splitlines()):
        steps = whose.parse(row["sentence"])["steps"]
        for role, label in (("object", row["object"].lower()), ("to", row["receptacle"].lower())):
            if label in row["sentence"].lower().replace(" ", ""):
                named.append(any(label in step.get(role, {}).get("noun", "").replace(" ", "") for step in steps))
    print(f"Of the {len(named):,} labels, {sum(named) / len(named):.3f} are named in the right role.\n")


def parse_times():
    lengths = (100, 1000)
    rows = []
    for kind, (start, more) in REPEATED.items():
        sentences = (start + more * ((length - len(start)) // len(more)) for length in lengths)
        rows.append([kind, *(ms(seconds(partial(whose.parse, sentence), 30)) for sentence in sentences)])
    table(["repeated", *(f"{length:,} characters" for length in lengths)], rows)


def cold_start():
    compileall.compile_dir(Path(whose.__file__).parent, quiet=1)  # As pip does, and did for rdflib.
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, check=True, capture_output=True)
        run([WHOSE, "--db", folder, "ingest", ROOT / "examples/sightings.csv"])
        commands = [sys.executable, "-c", "import rdflib"], [WHOSE, "--db", folder, "ask", "take my cup", "--as", "ann"]
        rounds = [[seconds(partial(run, command)) for command in commands] for _ in range(15)]
    theirs, ours = map(median, zip(*rounds, strict=True))
    print(f"A cold `whose ask` takes {ms(ours)}, which is {ours / theirs:.1f} times as long as importing rdflib.")


if __name__ == "__main__":
    if ALFRED.exists():
        alfred()
    parse_times()
    cold_start()
