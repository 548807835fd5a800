import json
import re
import sys

import pytest

from commands import command as run_here
from support import ROOT, WHOSE, run, run_json

EXAMPLE = ROOT / "examples/sightings.csv"


def test_from_a_log_to_a_goal(tmp_path, installed_whose):
    def whose(*arguments):
        return run_json("--db", "home", *arguments, program=installed_whose, cwd=tmp_path)

    assert whose("ingest", EXAMPLE) == {"sightings": 21, "episodes": 14}
    assert whose("owners")[1] == {
        "item": "cup-2",
        "category": "cup",
        "owner": "bob",
        "shared": False,
        "weight": pytest.approx(0.95, abs=0.05),
        "sure": True,
        "sharers": [],
        "since": None,
        "former_owner": None,
        "stated": False,
        "disputed": False,
        "look_alikes": [],
    }
    assert [row["owner"] for row in whose("owners", "--method", "paper")] == ["ann", "bob", "ann", "ann"]
    reply = whose("ask", "bring me my cup", "--as", "ann")
    search = {"look_in": ["kitchen", "living room"]}
    assert reply["goals"] == [{"action": "bring", "item": "cup-1", "from": "kitchen", "to": "ann", **search}]
    assert len(whose("sparql", reply["sparql"])["results"]["bindings"]) > 0
    assert whose("ask", "take the cup")["options"] == ["cup-1", "cup-2"]


def test_overruling_from_the_command_line(tmp_path, monkeypatch):
    def owner_of(item, *options):
        return next(row["owner"] for row in run_json("owners", *options) if row["item"] == item)

    monkeypatch.setenv("WHOSE_DB", str(tmp_path / "home"))
    run_json("ingest", EXAMPLE)
    assert run("state", "cup-1", "Bob").stdout == "Noted: cup-1 is Bob's.\n"
    assert (owner_of("cup-1"), owner_of("cup-1", "--at", "2026-03-04")) == ("bob", "ann")
    assert run_json("why", "cup-1")["episodes"][0]["taken_for"] == "overruled"
    assert run("undo").stdout == "Took back: cup-1 is Bob's.\n"
    assert "own use" in run("why", "cup-1").stdout
    for arguments in (
        ["mark", "maria", "carer"],
        ["deny", "cup-2", "--shared"],
        ["reassign", "ann", "cup-1", "--to-person", "maria"],
        ["split", "cup-1", "cup-3", "--person", "maria"],
        ["withdraw", "bob", "--since", "2026-03-01"],
        ["merge", "maria", "bob"],
    ):
        run_json(*arguments)
    assert [each["number"] for each in run_json("statements")] == [1, 2, 3, 4, 5, 6]
    assert (owner_of("cup-3"), owner_of("cup-2")) == ("bob", None)
    assert run_json("questions")[0]["say"] == "Whose is cup-2?"
    assert run_json("forget", "cup-3", input="") == {"forgotten": "cup-3"}
    assert "cup-3" not in run("owners").stdout + run("statements").stdout


def test_a_logs_zone_and_order_of_dates(tmp_path):
    log = "time;person;item\n02/03/2026 07:15;ann;cup-1\n"
    assert "--dates" in run("--db", tmp_path, "ingest", input=log).stderr
    run_json("--db", tmp_path, "ingest", "--dates", "day-first", "--zone", "Asia/Tokyo", input=log)
    assert run_json("--db", tmp_path, "why", "cup-1")["episodes"][0]["start"] == "2026-03-01T22:15:00+00:00"


def test_asking_loads_no_numpy(tmp_path):
    run_json("--db", tmp_path, "ingest", EXAMPLE)
    without_numpy = WITH_THE_CORE_ALONE.replace("scipy", "numpy")
    done = run("-c", without_numpy, "--db", tmp_path, "ask", "take my cup", "--as", "ann", program=sys.executable)
    assert "goal: take cup-1" in done.stdout


def test_standard_input_and_the_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("WHOSE_DB", str(tmp_path / "home"))
    assert run_json("ingest", input=EXAMPLE.read_text())["sightings"] == 21
    assert run_json("ingest", "-", input=EXAMPLE.read_text())["sightings"] == 0
    assert run("--db", tmp_path / "elsewhere", "owners").returncode == 1


def test_help_lists_the_commands_by_topic_and_cuts_no_sentence_short():
    said = run_here("help").stdout
    assert re.search(r"Privacy:\n  pause +Stop watching", said)
    assert "...\n" not in said.partition("Options:")[2]
    assert "Example: whose models fetch" in run_here("help", "models", "fetch").stdout


@pytest.mark.parametrize("address", ["localhost:8642", "127.0.0.1:8642"])
def test_an_address_without_its_scheme_does_not_become_a_folder(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "begin it with http://" in run_here("--db", address, "ingest", EXAMPLE).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_under_the_output_is_a_short_message():
    done = run("-c", f"echo stop | {WHOSE} parse > /dev/full", program="sh")
    assert done.stderr.startswith("Error: [Errno 28] No space left on device")


def test_parse_prints_a_line_for_each_line():
    done = run("parse", "--json", input="take my cup\n\nwhere is my hat\n")
    assert [len(json.loads(line)["steps"]) for line in done.stdout.splitlines()] == [1, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--db", "typo", "owners"], "no knowledge base"),
        (["--db", "typo", "ask", "take my cup"], "no knowledge base"),
        (["--db", "typo", "ingest", "nowhere.csv"], "does not exist"),
        (["--db", "typo", "watch", "nowhere.mp4"], "does not exist"),
        (["--db", "http://127.0.0.1:1", "ingest", EXAMPLE], "needs a token"),
        (["--db", "home", "ingest", ROOT / "pyproject.toml"], "no column called"),
        (["--db", "home", "observe", "ann", "cup-1", "--at", "noon"], "not a time"),
    ],
)
def test_a_failure_is_a_short_message(tmp_path, arguments, cause):
    done = run(*arguments, "--json", cwd=tmp_path)
    assert done.returncode != 0
    assert (done.stdout, "Traceback" in done.stderr) == ("", False)
    assert cause in done.stderr.splitlines()[-1]
    assert {entry.name for entry in tmp_path.iterdir()} <= {"home"}


WITH_THE_CORE_ALONE = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "torch", "cv2", "PIL", "rdflib", "transformers", "mediapipe"]))
from whose.interfaces.cli import main
main()
"""


def test_the_demo_needs_only_the_core(tmp_path):
    done = run("-c", WITH_THE_CORE_ALONE, "demo", program=sys.executable, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "A generated household" in done.stdout
    assert "goal: take cup-1" in done.stdout
    assert "goal: take cup-2" in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["see", "watch"])
def test_a_missing_extra_says_what_to_install(command):
    done = run("-c", WITH_THE_CORE_ALONE, command, EXAMPLE, program=sys.executable)
    assert re.search(r"pip install .*\[vision\]", done.stderr)
    assert "Traceback" not in done.stderr


def test_python_runs_the_same_program():
    assert run("-m", "whose", "ask", "--help", program=sys.executable).stdout == run("ask", "--help").stdout
