"""A reader with every extra, and with stand-ins for cameras, a screen, a microphone and Neo4j."""

import itertools
import os
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from unittest import mock

import click
import cv2
import numpy as np

import whose

import bolt_server
from . import belongings
from .reader import Reader, wait_until
from cameras import MjpegCamera, RtspCamera
from footage import rgb
from staging import RATE
from support import lacking

_SENTENCE = "Bring me my cup."
_WATCH, _CAPTURE = whose.KnowledgeBase.watch, cv2.VideoCapture


class EquippedReader(Reader):
    def __enter__(self):
        super().__enter__()
        self.enter_context(mock.patch.object(whose.KnowledgeBase, "watch", _watch_briefly))
        self.enter_context(mock.patch.object(cv2, "VideoCapture", self._capture))
        return self

    @cached_property
    def webcam(self):
        return self.enter_context(MjpegCamera(belongings.walk_of(2), RATE))

    @cached_property
    def network_camera(self):
        camera = self.enter_context(RtspCamera(belongings.walk_of(1), RATE))
        self._ports[str(camera.port)] = camera.port
        return camera

    def own_names(self):
        """What examples in Python take for granted."""
        table = belongings.table()
        return {
            **dict.fromkeys(("rgb", "picture"), table.photo),
            "millimetres": belongings.millimetres_of(table),
            "item": "cup-1",
            "text": "what do you see?",
            "arm": mock.Mock(["grasp"]),
            "my_camera": _DepthCamera(),
            "pool": self.enter_context(ThreadPoolExecutor()),
        }

    def open_a_home(self, folder, example):
        kb = super().open_a_home(folder, example)
        if "locate" in example:
            kb.enroll("cup-1", [belongings.photo_of(belongings.CUP, each) for each in range(4)], category="cup")
        return kb

    def prepare(self, example):
        super().prepare(example)
        if "person-1" in example or "thing-1" in example:
            self.type("whose observe person-1 thing-1")
        if "settings.cameras" in example:
            with Path(os.environ["WHOSE_SETTINGS"]).open("a") as settings:
                settings.write("[[cameras]]\nsource = 0")
        if re.search(r"(?m)whose locate \S+ *(#.*)?$", example):
            self._keep_watching()
        if re.search("--show|show=True", example):
            self._open_a_screen()
        if re.search(r"--(listen|speak)|\.(hear|speak)\(", example):
            self._plug_in_a_headset()
        if "--neo4j" in example:
            self._start_a_bolt_server()

    def make(self, path, example):
        super().make(path, example)
        belongings.make(path)
        if path.suffix == ".wav":
            whose.speak(_SENTENCE, to=path)

    def localised(self, text):
        return super().localised(re.sub(r"""rtsp://[^\s"']+""", lambda _: self.network_camera.url, text))

    def _capture(self, source, *settings):
        return _CAPTURE(self.webcam.url, cv2.CAP_FFMPEG) if isinstance(source, int) else _CAPTURE(source, *settings)

    def _keep_watching(self):
        kb = self.enter_context(whose.KnowledgeBase("home"))
        service, stopped = self.enter_context(whose.Service(kb)), threading.Event()
        camera = self.enter_context(MjpegCamera([cv2.cvtColor(belongings.table().photo, cv2.COLOR_RGB2BGR)], RATE))
        progress = mock.Mock()
        self.enter_context(ThreadPoolExecutor()).submit(_WATCH, kb, camera.url, until=stopped, progress=progress)
        self.callback(stopped.set)
        wait_until(lambda: progress.called and service.shows_a_camera())

    def _open_a_screen(self):
        program = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"]
        screen = self.enter_context(subprocess.Popen(program, stdout=subprocess.PIPE, text=True))
        self.callback(screen.terminate)
        os.environ["DISPLAY"] = f":{screen.stdout.readline().strip()}"

    def _plug_in_a_headset(self):
        """The reader says one sentence to each command, and to `chat` then presses Ctrl-C."""
        from whose.adapters.sound import files, hearing, speaking

        whose.speak(_SENTENCE, to=(spoken := self.clone / "spoken.wav"))
        listeners = []

        def record(rate):
            if (listener := click.get_current_context(silent=True)) and listener in listeners:
                raise KeyboardInterrupt
            listeners.append(listener)
            yield files.read_sound(spoken, rate, 30)
            yield from itertools.repeat(np.zeros(rate, np.float32), 30)

        self.enter_context(mock.patch.object(hearing, "record", record))
        self.enter_context(mock.patch.object(speaking, "play", autospec=True))

    def _start_a_bolt_server(self):
        """It must have the home by the time that the reader leaves."""
        import neo4j

        if not (port := self.enter_context(bolt_server.running(self.clone))):
            lacking("ArcadeDB cannot start")
        self._ports["7687"], login = port, (bolt_server.USER, bolt_server.PASSWORD)
        os.environ.update(NEO4J_USERNAME=login[0], NEO4J_PASSWORD=login[1], NEO4J_DATABASE=bolt_server.DATABASE)
        driver = self.enter_context(neo4j.GraphDatabase.driver(f"bolt://127.0.0.1:{port}", auth=login))
        self.outcomes.append(lambda: driver.execute_query("MATCH (n:Item) RETURN n", database_=bolt_server.DATABASE)[0])


class _DepthCamera:
    """As a maker's library might offer it."""

    def __init__(self):
        self._frames = itertools.cycle(belongings.walk_of(0))
        self.start = self.stop = lambda: None

    def __iter__(self):
        while True:
            time.sleep(1 / RATE)
            yield rgb(next(self._frames))

    def next_aligned_frames(self):
        return next(iter(self)), np.full((480, 640), 2000, np.uint16)


def _watch_briefly(kb, *sources, until=None, **wishes):
    """A recording is watched to its end, and must teach something. At a live source, the reader presses Ctrl-C."""
    until, seen = until or threading.Event(), []

    def note_progress(done, total):
        if total is None and done >= 2 * len(sources):
            until.set()

    watched = _WATCH(kb, *sources, **wishes | {"until": until, "progress": note_progress, "on_sighting": seen.append})
    assert seen or until.is_set(), "nobody was seen with anything"
    return watched
