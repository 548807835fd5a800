"""A reader with every extra, and with stand-ins for cameras, a screen and a headset."""

import itertools
import os
import re
import subprocess
import threading
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import click
import cv2
import numpy as np

import whose

from . import belongings
from .reader import Reader
from cameras import MjpegCamera, RtspCamera
from footage import rgb
from staging import RATE

_OWN_FILE = re.compile(r"(?<!--mask )(?<!--save )(?<![\w-])[\w-]+\.(?:jpg|png|mp4|wav)\b")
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
        frames = [(rgb(each), np.full((480, 640), 2000, np.uint16)) for each in belongings.walk_of(0)]
        camera = SimpleNamespace(next_aligned_frames=itertools.cycle(frames).__next__)
        return {"my_camera": camera, "picture": frames[0][0]}

    def open_a_home(self, folder, example):
        kb = super().open_a_home(folder, example)
        if "locate" in example:
            kb.enroll("cup-1", [belongings.photo_of(belongings.CUP, each) for each in range(4)], category="cup")
        return kb

    def prepare(self, example):
        for path in map(Path, _OWN_FILE.findall(example)):
            belongings.make(path)
        if re.search("--show|show=True", example):
            self._open_a_screen()
        if re.search(r"--(listen|speak)|\.(hear|speak)\(", example):
            self._plug_in_a_headset()

    def localised(self, text):
        return super().localised(re.sub(r"""rtsp://[^\s"']+""", lambda _: self.network_camera.url, text))

    def _capture(self, source, *settings):
        return _CAPTURE(self.webcam.url, cv2.CAP_FFMPEG) if isinstance(source, int) else _CAPTURE(source, *settings)

    def _open_a_screen(self):
        program = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"]
        screen = self.enter_context(subprocess.Popen(program, stdout=subprocess.PIPE, text=True))
        self.callback(screen.terminate)
        os.environ["DISPLAY"] = f":{screen.stdout.readline().strip()}"

    def _plug_in_a_headset(self):
        """The reader says one sentence to each command, and to `chat` then presses Ctrl-C."""
        from whose.adapters.sound import files, hearing, speaking

        belongings.make(spoken := self.clone / "spoken.wav")
        listeners = []

        def record(rate):
            if (listener := click.get_current_context(silent=True)) and listener in listeners:
                raise KeyboardInterrupt
            listeners.append(listener)
            yield files.read_sound(spoken, rate, 30)
            yield from itertools.repeat(np.zeros(rate, np.float32), 30)

        self.enter_context(mock.patch.object(hearing, "record", record))
        self.enter_context(mock.patch.object(speaking, "play", autospec=True))


def _watch_briefly(kb, *sources, until=None, **wishes):
    """A recording is watched to its end, and must teach something. At a live source, the reader presses Ctrl-C."""
    until, seen = until or threading.Event(), []

    def note_progress(done, total):
        if total is None and done >= 2 * len(sources):
            until.set()

    watched = _WATCH(kb, *sources, **wishes | {"until": until, "progress": note_progress, "on_sighting": seen.append})
    assert seen or until.is_set(), "nobody was seen with anything"
    return watched
