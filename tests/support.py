"""What several test files use."""

import json
import os
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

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


def everything(kb):
    """Every statement in every graph."""
    rows = kb.sparql("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }")
    return {json.dumps(row, sort_keys=True) for row in rows.bindings}


def column(kb, query):
    return sorted(next(iter(row.values())) for row in kb.sparql(query))


def run(*arguments, program=WHOSE, **options):
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
