import signal
import subprocess
import sys

import numpy as np
import pytest

import whose
from whose.store import galleries

from support import at, daily_life, diary, everything, fresh, traces

HOME = {**daily_life(10), "cup-1": "A|AB|" * 5, "cup-2": "B|" * 10}
SECRETS = ("zebedee", "z3bbo", "xylophone", "quarantine", "zeb-cam")
FACE = np.random.default_rng(0).random((1, 64), np.float32)


def add_secrets(kb):
    for day in range(10):
        kb.observe("Zebedee", "cup-1", place="quarantine", sensor="zeb-cam", time=at(days=day, hours=5))
        kb.observe("z3bbo", "cup-2", time=at(days=day, hours=6))
        kb.observe("ann", "xylophone-1", time=at(days=day, hours=7))


def test_nothing_is_left_on_disk(kb, tmp_path):
    folder = tmp_path / "home"
    kb.ingest(diary(HOME))
    add_secrets(kb)
    faces = galleries.gallery_file(folder, "faces", "any-model")
    galleries.write(faces, {"z3bbo": FACE, "ann": FACE + 1}, lambda name: name)
    kb.merge("z3bbo", "zebedee")
    kb.mark("zebedee", "visitor")
    kb.state("cup-2", ["zebedee", "bob"])
    kb.state("xylophone-1", "ann")
    kb.withdraw("zebedee", "cup-1")
    kb.reassign("zebedee", "cup-2", to_person="bob")
    kb.reassign("ann", "cup-1", to_person="zebedee")
    assert traces(kb, folder, SECRETS) == list(SECRETS)

    kb.forget("Zebedee")
    kb.forget("xylophone-1")
    assert traces(kb, folder, SECRETS) == []
    assert FACE.tobytes() not in faces.read_bytes()
    assert list(galleries.read(faces, lambda name: name)) == ["ann"]
    # What was really Bob's stays, and what was not Ann's does not come back with the log.
    assert len(kb.why("cup-2").episodes) == 11
    kb.ingest(diary(HOME))
    assert [episode.person for episode in kb.why("cup-1").episodes].count("ann") == 9


def test_the_rest_is_as_if_they_had_never_been_seen(kb):
    kb.ingest(diary(HOME))
    add_secrets(kb)
    everything(kb)
    for name in ("zebedee", "z3bbo", "xylophone-1"):
        kb.forget(name)
    with fresh() as never:
        never.ingest(diary(HOME))
        assert everything(kb) == everything(never)


def test_what_was_said_of_others_stays(kb):
    kb.ingest(diary({"cup-1": "AA|" * 9 + "B", "cup-2": "C|" * 9}))
    kb.deny("cup-1", ["ann", "bob"])
    kb.state("cup-2", "ann")
    kb.state("cup-2", "bob")
    kb.forget("bob")
    assert [row.owner for row in kb.owners()] == [None, "cy"]


def test_forgetting_what_was_split_off_does_not_blind_the_original(kb):
    kb.ingest(diary({"cup-1": "A|" * 10}))
    kb.split("cup-1", "cup-3", since=at(days=5, hours=-12))
    kb.forget("cup-3")
    assert kb.ingest(diary({"cup-1": "A|" * 10 + "B|" * 3})).episodes == 3


KILLED_AT = """
import os, pathlib, shutil, signal, sys, whose
from whose.store.embedded import EmbeddedGraph
from whose.store.record.filing import Record
kb = whose.KnowledgeBase(sys.argv[1])
owner, name, call = {"refiling": (Record, "refile", 2), "copying": (EmbeddedGraph, "erase_deleted", 0),
    "swapping": (pathlib.Path, "rename", 1), "cleaning": (shutil, "rmtree", 1)}[sys.argv[2]]
real, calls = getattr(owner, name), iter(range(99))
setattr(owner, name, lambda *a, **k: os.kill(os.getpid(), signal.SIGKILL) if next(calls) == call else real(*a, **k))
kb.forget("zebedee")
"""


@pytest.mark.parametrize("moment", ["refiling", "copying", "swapping", "cleaning"])
def test_a_kill_loses_nothing_else_and_the_erasing_is_finished(kb, tmp_path, moment):
    kb.ingest(diary(HOME))
    expected = kb.owners()
    for item in HOME:
        kb.observe("zebedee", item, time=at(days=3))
    kb.close()
    killed = subprocess.run([sys.executable, "-c", KILLED_AT, tmp_path / "home", moment], check=False)
    assert killed.returncode == -signal.SIGKILL
    with whose.KnowledgeBase(tmp_path / "home") as reopened:
        if moment == "refiling":
            reopened.forget("zebedee")
        assert reopened.owners() == expected
        assert traces(reopened, tmp_path / "home", ["zebedee"]) == []
