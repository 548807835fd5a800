import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import whose
from whose.adapters.generated import write_household_log

from support import MONDAY, at, column, everything, run

KILLED_MIDWAY = """
import os, signal, sys, whose
kb = whose.KnowledgeBase(sys.argv[1], create=True)
kb.observe("zed", "hat-9", time="2026-01-01T12:00Z")
kb.ingest(sys.argv[2], progress=lambda done, total: os.kill(os.getpid(), signal.SIGKILL))
"""


@pytest.fixture(scope="module")
def two_batches(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "long.csv"
    with path.open("w", newline="") as file:
        write_household_log(file, ["ann", "bob", "mia"], MONDAY, days=90)
    return path


def test_only_create_makes_a_folder(tmp_path):
    with pytest.raises(whose.StoreError, match="no knowledge base"):
        whose.KnowledgeBase(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_a_path_with_a_null_character_is_refused(tmp_path):
    with pytest.raises(whose.InputError, match="null character"):
        whose.KnowledgeBase(tmp_path / "a\0b", create=True)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(whose.StoreError, match="holds other files"):
        whose.KnowledgeBase(tmp_path, create=True)
    assert [entry.name for entry in tmp_path.iterdir()] == ["thesis.tex"]


def test_the_folder_is_private(kb, tmp_path):
    assert (tmp_path / "home").stat().st_mode & 0o077 == 0


def test_a_newer_format_is_refused(tmp_path):
    whose.KnowledgeBase(tmp_path, create=True).close()
    (tmp_path / "whose.json").write_text('{"format": 99}')
    with pytest.raises(whose.StoreError, match=r"format 99.*upgrade"):
        whose.KnowledgeBase(tmp_path)


def test_one_program_at_a_time(kb, tmp_path):
    with pytest.raises(whose.StoreError, match="open in another program"):
        whose.KnowledgeBase(tmp_path / "home", wait=0.1)
    kb.close()
    with pytest.raises(whose.StoreError, match="closed"):
        kb.observe("ann", "cup-1")
    with whose.KnowledgeBase(tmp_path / "home", wait=0) as again:
        assert again.owners() == []


def test_commands_started_at_once_take_turns(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda n: run("--db", tmp_path / "new", "observe", "ann", f"cup-{n}"), range(6)))
    assert [each.stderr for each in done] == [""] * 6
    with whose.KnowledgeBase(tmp_path / "new") as kb:
        assert len(kb.owners()) == 6


def test_threads_share_an_instance(kb):
    def work(number):
        kb.observe("ann", "cup-1", time=at(seconds=number))
        return kb.ask("take my cup", speaker="ann").status

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(100))) == {"goal"}
    assert column(kb, "SELECT ?count { [] whose:sightingCount ?count }") == [100]


def test_an_accepted_file_survives_a_kill(kb, tmp_path, two_batches):
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, tmp_path / "killed", two_batches], check=False)
    assert killed.returncode == -signal.SIGKILL
    kb.observe("zed", "hat-9", time="2026-01-01T12:00Z")
    assert kb.ingest(two_batches).sightings > 20_000
    with whose.KnowledgeBase(tmp_path / "killed") as reopened:
        assert everything(reopened) == everything(kb)


def test_half_a_file_is_never_seen_after_an_interrupt(kb, two_batches):
    def interrupt(done, total):
        assert done < total
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kb.ingest(two_batches, progress=interrupt)
    total = column(kb, "SELECT (SUM(?count) AS ?all) { [] whose:sightingCount ?count }")
    assert total == [len(two_batches.read_text().splitlines()) - 1]


def test_two_homes_share_nothing(kb, tmp_path):
    kb.define("thermos", words=["flask"])
    kb.observe("ann", "cup-1")
    with whose.KnowledgeBase(tmp_path / "other", create=True) as other:
        assert other.owners() == []
        assert "thermos" not in [category.name for category in other.categories()]
