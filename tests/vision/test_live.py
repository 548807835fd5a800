"""Watching with real models: streams on loopback, several sources, stopping, and privacy."""

import logging
import os
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

import whose
from whose.perception.detecting.detector import Detector

from cameras import MjpegCamera, RtspCamera
from commands import command, command_json
from footage import frames_of, rgb, write_clip
from staging import Actor, Prop, Walk, stage
from support import WHOSE, run_json

PASSWORD = "s3cr@t:/word"
START = "2026-03-02T08:00"


@pytest.fixture(scope="module")
def holding():
    """A second of a hand with a black cup."""
    return frames_of("cup.mp4")[:27]


@pytest.fixture
def windows(monkeypatch):
    """Where the detector has looked."""
    seen, in_window = [], Detector.in_window

    def noting(self, image, window, size):
        seen.append(window)
        return in_window(self, image, window, size)

    monkeypatch.setattr(Detector, "in_window", noting)
    return seen


def steady(frames):
    """Which frames of a live source are looked at depends on the machine, and the hand is not found in all."""
    return frames[:1] * len(frames)


def cups(kb):
    return [(row.item, row.owner) for row in kb.owners(category="cup")]


def walk(photo, facing=True):
    frames = stage([Walk(Actor(face=0, outfit=0, photo=photo), Prop("cup4"), facing=facing)], looks=4, seed=1)
    return [(number / 3, rgb(frame)) for number, frame in enumerate(frames)]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def watching(kb, *sources, **wishes):
    with ThreadPoolExecutor(1) as pool:
        watch = pool.submit(kb.watch, *sources, until=(until := threading.Event()), **wishes)
        try:
            yield lambda condition: wait_until(lambda: watch.result() if watch.done() else condition())
        finally:
            until.set()
    watch.result()


def test_a_stream_that_breaks_is_reported_and_comes_back_and_its_cup_stays(kb, holding, windows, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    camera = RtspCamera(steady(holding), rate=27, login=("admin", PASSWORD))
    with camera, watching(kb, camera.url, person="ann", place="study") as watch_until:
        watch_until(lambda: len(windows) > 3)
        camera.stop()
        watch_until(lambda: ("cup-1", "ann") in cups(kb))
        (goal,) = kb.ask("take my cup", speaker="ann").goals
        before = len(windows)
        camera.start()
        watch_until(lambda: len(windows) > before + 3)
    assert (goal.item, goal.from_) == ("cup-1", "study")
    assert cups(kb) == [("cup-1", "ann")]
    assert [record.levelname for record in caplog.records if "127.0.0.1" in record.message] == ["WARNING", "INFO"]
    kb.export(tmp_path / "home.nq")
    assert "s3cr" not in caplog.text + (tmp_path / "home.nq").read_text()


def test_a_service_manager_ends_the_command_and_what_was_seen_is_kept(holding, tmp_path, models):
    db, film = ("--db", tmp_path / "home"), tmp_path / "seen.avi"
    speckled = holding[0].copy()
    speckled[:, :160] = np.random.default_rng(0).integers(0, 256, (480, 160, 1))
    with MjpegCamera([speckled] * 27, rate=27, login=("admin", PASSWORD)) as camera:
        program = [WHOSE, *db, "--json", "watch", camera.url, "--person", "ann", "--save", film]
        with subprocess.Popen(program, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
            # The file grows in blocks of 256 kB, which the speckles fill in some seconds.
            wait_until(lambda: watch.poll() is not None or (film.exists() and film.stat().st_size > 100_000))
            watch.terminate()
            said, complaints = watch.communicate()
    assert (watch.returncode, '"episodes":1' in said.replace(" ", "")) == (0, True)
    assert "s3cr" not in said + complaints
    assert [(row["item"], row["owner"]) for row in run_json(*db, "owners")] == [("cup-1", "ann")]
    assert cv2.VideoCapture(str(film)).read()[0]


def test_ctrl_c_cuts_a_recording_short_and_keeps_what_was_seen(kb, holding, windows):
    def interrupt(done, total):
        if len(windows) == 3:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        kb.watch([rgb(frame) for frame in holding[::3]] * 50, person="ann", progress=interrupt)
    assert (cups(kb), len(windows)) == ([("cup-1", "ann")], 3)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_sigterm_cuts_a_recording_short_as_ctrl_c_does(models, holding, windows, tmp_path, monkeypatch):
    def terminated_twice(*arguments):
        """As by `timeout`."""
        if len(windows) == 2:
            signal.raise_signal(signal.SIGTERM)
            signal.raise_signal(signal.SIGTERM)
        return in_window(*arguments)

    in_window, clip = Detector.in_window, write_clip(tmp_path / "cup.mp4", holding * 3, 27)
    monkeypatch.setattr(Detector, "in_window", terminated_twice)
    done = command("--db", tmp_path / "home", "watch", clip, "--person", "ann")
    assert (done.exit_code, len(windows)) == (1, 3)
    assert [row["item"] for row in command_json("--db", tmp_path / "home", "owners")] == ["cup-1"]


def test_several_sources_each_have_their_place_and_no_picture_is_kept(kb, holding, tmp_path):
    (folder := tmp_path / "frames").mkdir()
    for number, frame in enumerate(frames_of("coffee.mp4")[120:150:3]):
        cv2.imwrite(str(folder / f"{number}.jpg"), frame)
    clip = write_clip(tmp_path / "cup.mp4", holding, 27)
    watched = kb.watch(whose.Camera(folder, "kitchen"), clip, place="study", person="ann")
    assert watched.frames == 10 + 27
    places = kb.sparql("SELECT DISTINCT ?at { [] whose:place/rdfs:label ?at ; sosa:hasFeatureOfInterest/a whose:Cup }")
    assert (sorted(row["at"] for row in places), len(cups(kb))) == (["kitchen", "study"], 2)
    assert not {file.suffix for file in (tmp_path / "home").rglob("*")} & {".jpg", ".png", ".mp4", ".avi"}


def test_a_still_room_is_looked_at_once(kb, windows):
    room, rng = rgb(stage([], looks=1)[0]), np.random.default_rng(0)
    noisy = [(room + rng.normal(0, 3, room.shape)).clip(0, 255).astype(np.uint8) for _ in range(5)]
    assert kb.watch(noisy * 120).frames == 600
    assert len(windows) == 1


def test_a_clock_that_is_set_back_does_not_blind_the_camera(kb, windows):
    room = rgb(stage([], looks=1)[0])

    class SetBack:
        is_live = True

        def __iter__(self):
            while len(windows) < 2 and time.monotonic() < deadline:
                time.sleep(0.05)
                yield time.time() - 3600 * len(windows), room

    deadline = time.monotonic() + 60
    kb.watch(SetBack())
    assert len(windows) >= 2


def test_pictures_too_far_apart_are_reported(kb, caplog):
    kb.watch([(15 * number, np.zeros((48, 64, 3), np.uint8)) for number in range(3)], start=START)
    assert "too far apart" in caplog.text


def test_somebody_who_sits_still_is_not_lost(kb, holding, windows):
    kb.watch([rgb(holding[0])] * 600, person="ann", start=START)
    (episode,) = kb.why("cup-1").episodes
    assert (episode.end - episode.start).total_seconds() > 45
    assert len(windows) < 12


def test_a_pause_holds_for_a_running_watch(kb, holding, windows, caplog):
    caplog.set_level(logging.INFO, "whose")
    kb.pause()
    with MjpegCamera(steady(holding), rate=27) as camera, watching(kb, camera.url, person="ann") as watch_until:
        watch_until(lambda: "paused" in caplog.text)
        assert (windows, kb._link.live.now()) == ([], [])
        kb.resume()
        watch_until(lambda: len(windows) > 3 and kb._link.live.now())
    assert cups(kb) == [("cup-1", "ann")]


def test_a_place_that_is_made_private_meanwhile_keeps_no_face(kb, windows):
    def make_private(done, total):
        if len(windows) == 3:
            kb.keep_private("bedroom")

    kb.watch(walk(photo=0), place="bedroom", start=START, progress=make_private)
    assert len(windows) >= 3
    assert not kb.sparql("ASK { [] a whose:Person }").boolean


def test_a_private_place_and_private_hours_are_never_looked_at(kb, holding, windows, tmp_path):
    pictures = [rgb(frame) for frame in holding[::3]]
    kb.keep_private("Bedroom")
    kb.keep_private(hours="10pm-7am")
    kb.watch(whose.Camera(pictures, "bedroom", START), whose.Camera(pictures, "hall", "2026-03-02T23:00"), person="ann")
    kb.watch(pictures, place="bedroom", start=START, save=tmp_path / "seen.mp4")
    assert (windows, kb.owners(), list(tmp_path.glob("*.mp4"))) == ([], [], [])


def test_somebody_who_opted_out_is_neither_learned_nor_filmed(kb, tmp_path):
    kb.watch(walk(0), person="ann", start=START)
    assert [row.owner for row in kb.owners()] == ["ann"]
    kb.opt_out("ann")
    assert (
        kb.watch(
            walk(1, facing=[False, True, True, True]), start="2026-03-03T08:00", save=tmp_path / "seen.mp4"
        ).episodes
        == 0
    )
    assert not kb.sparql("ASK { [] a whose:Person }").boolean
    assert not (tmp_path / "seen.mp4").exists()


def test_calibrated_cameras_give_a_point_in_the_room_to_look_at(kb):
    lens, looking_along_y = [[200, 0, 160], [0, 200, 120], [0, 0, 1]], [[1, 0, 0], [0, 0, 1], [0, -1, 0]]

    def camera(x):
        """It is a metre up, and faces a red ball at (0.5, 2, 1)."""
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = looking_along_y, (x, 0, 1)
        picture = cv2.circle(np.full((240, 320, 3), 128, np.uint8), (round(160 + 100 * (0.5 - x)), 120), 12, 255, -1)
        seen = whose.DepthPhoto(picture, np.full((240, 320), 2, np.float32), 200)
        return whose.Camera([seen] * 2, start=START, calibration=whose.Calibration(lens, pose))

    foci = []
    kb.watch(camera(0), camera(1), room=whose.RoomMap(x=(-2, 3), y=(0, 3)), on_focus=foci.append)
    assert [focus.camera for focus in foci] == [0, 1, 0, 1]
    assert foci[1].pixel == pytest.approx((110, 120), abs=15)
    assert foci[1].point == pytest.approx((0.5, 2, 1), abs=0.2)
    with pytest.raises(whose.InputError, match="needs calibrated cameras"):
        kb.watch(camera(0).source, room=whose.RoomMap(x=(-2, 3), y=(0, 3)))
