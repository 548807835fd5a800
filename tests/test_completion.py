"""In real shells. Bash and zsh are typed into, through a terminal."""

import os
import pty
import select
import shutil
import subprocess
from contextlib import contextmanager

import pytest

import whose
from whose.store.glimpse import held_still

from commands import command
from support import ROOT, WHOSE, lacking, run

AWKWARD = 'Jo\'s $(touch oops) "mug"!'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        kb.ingest(ROOT / "examples/sightings.csv")
        kb.observe("ann", AWKWARD, category="cup")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHOSE_DB", "home")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{WHOSE.parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "home"


def offered(typed):
    asking = {"_WHOSE_COMPLETE": "bash_complete", "COMP_TYPED": f"whose {typed}", "COMP_PART": typed.rpartition(" ")[2]}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in asking.items():
            patch.setenv(name, value)
        done = command()
    assert done.stderr == ""
    return [line.partition(",")[2] for line in done.stdout.split("\n") if line.startswith("plain")]


@contextmanager
def typing_into(shell, *options, start):
    """It gives a function from keys to the words of the line that they make, as the shell would run it."""
    if not shutil.which(shell):
        lacking(f"{shell} is not installed")
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [shell, *options, "-i"], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    )

    def enter(keys):
        os.write(ours, f"{keys}\x01printf '<%s>' \x05; echo THE''END\n".encode())
        shown = b""
        while b"THEEND" not in shown:
            assert select.select([ours], [], [], 30)[0], shown
            shown += os.read(ours, 4096)
        return shown.decode().rpartition("<whose><")[2].partition(">THEEND")[0].split("><")

    try:
        enter(f"; {start}")
        yield enter
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_bash_completes_commands_files_and_names_and_keeps_names_text(tmp_path):
    (tmp_path / "log.csv").touch()
    with typing_into("bash", "--norc", start='eval "$(whose completion bash)"') as enter:
        assert enter("whose ing\tlo\t") == ["ingest", "log.csv"]
        assert enter("whose --db=home pause --place=liv\t") == ["--db=home", "pause", "--place=living room"]
        for beginning in ("jo", "'J", '"J'):
            assert enter(f"whose why {beginning}\t") == ["why", AWKWARD]
    assert not (tmp_path / "oops").exists()


def test_zsh_completes_names():
    start = 'bindkey -e; autoload -U compinit; compinit -Du; eval "$(whose completion zsh)"'
    with typing_into("zsh", "-f", start=start) as enter:
        assert enter("whose why J\t") == ["why", AWKWARD]


def test_fish_completes_names():
    if not shutil.which("fish"):
        lacking("fish is not installed")
    done = run("-c", "whose completion fish | source; complete -C 'whose pause --place l'", program="fish")
    assert done.stdout == "living room\n"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ask hello --as ", ["ann", "bob"]),
        ("state cup-1 ann b", ["bob"]),
        ("why cup", ["cup-1", "cup-2"]),
        ("rename b", ["bedroom", "bob"]),
        ("plan --from k", ["kitchen"]),
        ("forget b", ["bob"]),
        ("whereabouts a", ["ann"]),
        ("grant ", []),
        ("models fetch vi", ["vision"]),
        ("doctor --set", ["--settings"]),
        ("--db nowhere why ", []),
        ("--db http://127.0.0.1:1 why ", []),
        ("--settings none.toml why ", []),
    ],
)
def test_each_word_gets_its_own_kind_of_names_and_nothing_is_written(tmp_path, typed, expected):
    def files():
        return {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}

    before = files()
    assert offered(typed) == expected
    assert files() == before


def test_no_writer_comes_in_while_the_names_are_read(folder):
    with held_still(folder) as is_still, pytest.raises(whose.StoreError, match="open in another program"):
        whose.KnowledgeBase(folder, wait=0)
    assert is_still


def test_a_home_that_is_open_is_asked_through_its_service_and_else_not_waited_for(folder):
    with whose.KnowledgeBase(folder) as kb:
        assert offered("why cup") == []
        with whose.Service(kb):
            kb.forget("cup-2")
            kb.owners()
            assert offered("why cup") == ["cup-1"]
