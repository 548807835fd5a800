"""The examples that need models or cameras."""

import os
import re
import shutil
from pathlib import Path

import pytest

from commands import command_json
from manual import python
from manual.equipped import EquippedReader
from manual.pages import each_block, each_page
from manual.reader import wait_until


@pytest.fixture
def reader(tmp_path, monkeypatch, nobodys_home, time_zone, models):
    monkeypatch.setenv("WHOSE_FACE_MODEL", models.faces)
    with EquippedReader(tmp_path / "clone") as at_work:
        yield at_work


@each_block("sh", with_extras=True)
def test_a_script_runs(example, reader):
    reader.follow(example)


@each_page("python", with_extras=True)
def test_python_runs(examples, reader):
    python.run(examples, reader, **reader.own_names())


def test_the_unit_watches_the_cameras_in_the_example_settings(reader):
    """Its own command line and variables, without systemd. The webcam's number becomes a stand-in's address."""
    unit = dict(re.findall(r"(?m)^(\w+)=(.*)", reader.localised(Path("examples/whose.service").read_text())))
    del os.environ["WHOSE_DB"]
    reader.type(f"export {unit['Environment']}")
    settings = Path(os.environ["WHOSE_SETTINGS"])
    shutil.copytree("examples", settings.parent)
    settings.write_text(reader.localised(settings.read_text()).replace("source = 0", f'source = "{reader.webcam.url}"'))
    reader.type("whose models fetch vision")
    reader.start(unit["ExecStart"])
    wait_until(lambda: reader.webcam.viewers and reader.network_camera.viewers)
    wait_until(lambda: command_json("ask", "what do you see?")["status"] == "answer")
    assert "served on" in reader.type("whose doctor")
