"""A robot's cameras and models, from its settings."""

import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import whose

from cameras import MjpegCamera
from commands import command, command_json
from footage import frames_of, write_clip
from support import WHOSE, lacking, run

GREY = [np.full((120, 160, 3), 128, np.uint8)] * 3


def without_a_network(*arguments, **options):
    """In a namespace that has only loopback."""
    isolated = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if not shutil.which("unshare") or run(*isolated[1:], "true", program="unshare").returncode:
        lacking("this machine gives no network namespace")
    return run(*isolated[1:], sys.executable, "-c", WITH_LOOPBACK, WHOSE, *arguments, program="unshare", **options)


WITH_LOOPBACK = """
import fcntl, os, socket, struct, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
os.execv(sys.argv[1], sys.argv[1:])
"""


def state_of(role):
    return next((each["state"], each["advice"]) for each in command_json("models") if each["role"] == role)


def test_a_robot_with_no_network_watches_with_the_models_that_were_carried_over(models, tmp_path, monkeypatch):
    monkeypatch.setenv("WHOSE_RUNTIME", "openvino")
    monkeypatch.setenv("WHOSE_FACE_MODEL", models.faces)
    fetched = command_json("models", "fetch", "vision", "--to", tmp_path / "stick")
    assert [each["state"] for each in fetched] == ["ready"] * 4
    (robot := tmp_path / "robot").mkdir()
    (tmp_path / "stick").rename(robot / "models")
    write_clip(robot / "clip.mp4", frames_of("three_faces.mp4")[-20:])
    (robot / "settings.toml").write_text(
        "home.db = 'home'\nmodels.folder = 'models'\n[[cameras]]\nsource = 'clip.mp4'\nplace = 'hall'"
    )
    (user := tmp_path / "user").mkdir()
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "XDG_"))}
    bare |= {"HOME": str(user), "WHOSE_SETTINGS": str(robot / "settings.toml")}

    checkup = without_a_network("doctor", env=bare)
    assert (checkup.returncode, checkup.stdout.count(" is ready")) == (0, 4), checkup.stdout + checkup.stderr
    assert list(user.iterdir()) == []
    watched = without_a_network("watch", "--json", env=bare)
    assert json.loads(watched.stdout)["frames"] == 20, watched.stderr
    assert ("Preparing" in watched.stderr, "Downloading" in watched.stderr) == (False, False)
    assert list(user.rglob("*.xml")) == []
    with whose.KnowledgeBase(robot / "home") as kb:
        assert len(kb.sparql("SELECT * { ?somebody a whose:Person }")) > 0

    monkeypatch.setenv("WHOSE_MODELS", str(robot / "models"))
    (copy,) = command_json("models", "fetch", "embedder", "--to", robot / "models/again")
    with Path(copy["path"], "model.safetensors").open("r+b") as weights:
        weights.write(b"trained again")
    monkeypatch.setenv("WHOSE_MODELS", str(robot / "models/again"))
    assert (copy["state"], state_of("embedder")[0]) == ("ready", "not converted")
    shutil.rmtree(robot / "models")


def test_a_model_that_is_not_there_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("WHOSE_DETECTOR", "typo.py:detect")
    assert state_of("detector") == ("missing", "there is no typo.py; correct WHOSE_DETECTOR")
    monkeypatch.delenv("WHOSE_DETECTOR")
    monkeypatch.setenv("WHOSE_EMBEDDER", "nobody/nothing")
    assert state_of("embedder") == ("not downloaded", "while there is a network, run: whose models fetch")
    monkeypatch.setenv("WHOSE_MODELS", str(tmp_path))
    assert state_of("embedder")[0] == "missing"
    with pytest.raises(
        whose.ModelError, match=r"no model in .*detr-resnet-50; bring it there with `whose models fetch`"
    ):
        whose.see(GREY[0])


def test_one_model_that_fails_does_not_hold_up_the_rest(models, tmp_path, monkeypatch):
    monkeypatch.setenv("WHOSE_EMBEDDER", str(tmp_path / "typo"))
    monkeypatch.setenv("WHOSE_FACE_MODEL", models.faces)
    done = command("models", "fetch", "embedder", "faces", "--json")
    assert (done.exit_code, [each["state"] for each in json.loads(done.stdout)]) == (1, ["failed", "ready"])


def test_doctor_tries_each_camera_and_shows_no_password(tmp_path):
    with MjpegCamera(GREY, login=("ann", "hunter2")) as camera:
        sources = [camera.url, camera.url.replace("hunter2", "hunter3"), "none.mp4"]
        (file := tmp_path / "settings.toml").write_text(
            "".join(f"[[cameras]]\nsource = '{each}'\nplace = 'hall'\n" for each in sources)
        )
        done = command("doctor", "--settings", file)
    works, refuses, absent = [line for line in done.stdout.splitlines() if line[9:].startswith("camera")]
    assert (works[:2], works.endswith("sends pictures")) == ("ok", True)
    assert ("did not accept the user" in refuses, "there is no video" in absent) == (True, True)
    assert (done.exit_code, "hunter" in done.output) == (1, False)


def test_a_wrong_calibration_names_its_camera(tmp_path):
    mirrored = [[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    (file := tmp_path / "settings.toml").write_text(
        f"[[cameras]]\nsource = 'a.mp4'\nintrinsics = [[5, 0, 3], [0, 5, 2], [0, 0, 1]]\npose = {mirrored}"
    )
    assert "camera 1: the pose scales, shears or mirrors" in command("watch", "--settings", file).stderr
