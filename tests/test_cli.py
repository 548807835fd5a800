import json
import sys

import pytest

from support import ROOT, run, run_json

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
    }
    assert [row["owner"] for row in whose("owners", "--method", "paper")] == ["ann", "bob", "ann", "ann"]
    reply = whose("ask", "bring me my cup", "--as", "ann")
    assert reply["goals"] == [{"action": "bring", "item": "cup-1", "from": "kitchen", "to": "ann"}]
    assert len(whose("sparql", reply["sparql"])["results"]["bindings"]) > 0
    assert whose("ask", "take the cup")["options"] == ["cup-1", "cup-2"]


def test_standard_input_and_the_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("WHOSE_DB", str(tmp_path / "home"))
    assert run_json("ingest", input=EXAMPLE.read_text())["sightings"] == 21
    assert run_json("ingest", "-", input=EXAMPLE.read_text())["sightings"] == 0
    assert run("--db", tmp_path / "elsewhere", "owners").returncode == 1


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
        (["--db", "http://127.0.0.1:1", "ingest", EXAMPLE], "is an address"),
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
sys.modules.update(dict.fromkeys(["numpy", "torch", "cv2", "PIL", "rdflib", "transformers", "mediapipe"]))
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
    assert 'pip install ".[vision]"' in done.stderr
    assert "Traceback" not in done.stderr
