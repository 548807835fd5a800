"""What several test files use."""

import io
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

import whose

ROOT = Path(__file__).parents[1]
WHOSE = Path(sys.executable).with_name("whose")
MONDAY = datetime(2026, 3, 2, 12, tzinfo=timezone.utc)


def at(**later):
    return MONDAY + timedelta(**later)


def lacking(what):
    """Skip for want of a tool or model. CI installs them all, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(what)
    pytest.skip(what)


def unless_missing(what):
    """A hook for a folder's conftest: if anything is missing, its test files are not even imported."""

    class Unavailable(pytest.File):
        def collect(self):
            lacking(what)

    return lambda module_path, parent: Unavailable.from_parent(parent, path=module_path) if what else None


def shared(path):
    found = ROOT.parent / "shared" / path
    if not found.exists():
        pytest.skip(f"the test data ../shared/{path} is not beside this checkout")
    return found


def use(kb, person, item, days, place="kitchen", hour=0, **details):
    """Five minutes of use on each of these days."""
    for day in days:
        for minute in (0, 5):
            kb.observe(person, item, place=place, time=at(days=day, hours=hour, minutes=minute), **details)


def log(rows):
    return io.StringIO("".join(json.dumps(row) + "\n" for row in rows))


@contextmanager
def fresh():
    with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
        yield kb


PEOPLE = {name[0]: name for name in ("ann", "bob", "cy", "dev", "eve", "fay", "gus", "maria")}


def diary(items, first_day=0):
    """A log from a letter for each turn with an item, an hour apart, and a bar between days.

    A capital is that person using it for five minutes, and a small letter picking it up for a moment. Hats are worn.
    """
    return log(
        {
            "time": at(days=first_day + day, hours=hour - 5, minutes=minute).isoformat(),
            "person": PEOPLE[letter.lower()],
            "item": item,
            "relation": "wears" if letter.isupper() and item.startswith("hat") else "holds",
        }
        for item, days in items.items()
        for day, letters in enumerate(days.split("|"))
        for hour, letter in enumerate(letters)
        for minute in ((0, 5) if letter.isupper() else (0,))
    )


def daily_life(days, people="ABCD"):
    """Everybody with their own phone and keys, and now and then the next person's."""
    return {
        f"{kind}-{number}": "|".join(owner * 2 + people[number - 1] * (day % 7 == number) for day in range(days))
        for kind in ("phone", "keys")
        for number, owner in enumerate(people)
    }


def everything(kb):
    """Every statement in every graph."""
    rows = kb.sparql("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }")
    return {json.dumps(row, sort_keys=True) for row in rows.bindings}


def all_bytes(folder):
    """An open store merges its files in the background, so this starts again if one goes."""
    try:
        return b"".join(file.read_bytes() for file in folder.rglob("*") if not file.is_dir())
    except FileNotFoundError:
        return all_bytes(folder)


def traces(kb, folder, secrets):
    """In the graph, and in the bytes of the files."""
    graph = json.dumps(sorted(everything(kb))).lower()
    files = all_bytes(folder).lower()
    spellings = {secret: (secret.encode(), secret.encode("utf-32-le")) for secret in secrets}
    return [secret for secret in secrets if secret in graph or any(each in files for each in spellings[secret])]


def column(kb, query):
    return sorted(next(iter(row.values())) for row in kb.sparql(query))


def run(*arguments, program=WHOSE, **options):
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
