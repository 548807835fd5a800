"""Windows on the user's display."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PIL import Image as Pillow

from whose.adapters.showing import window_program
from whose.adapters.showing.marks import as_bgr
from whose.errors import InputError
from whose.ontology.processes import child_environment


class Windows:
    """They are in a process of their own, because Qt aborts without a display, and freezes during inference."""

    def __init__(self, on_quit: Callable[[], object]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", window_program.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=Path(__file__).parents[3],
            env=child_environment(),
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._told, self._said = self._process.stdin, self._process.stdout
        if window_program.READY not in self._said:
            self._process.communicate()
            raise InputError(
                "cannot open a window; check that there is a display (DISPLAY, or ssh -X) and, on Debian and Ubuntu, "
                "that libsm6 is installed. Or save a video instead"
            )
        threading.Thread(target=self._wait_for_quit, args=[on_quit], name="whose-windows", daemon=True).start()

    def show(self, index: int, title: str, picture: Pillow.Image | None) -> None:
        """With no picture, that window closes."""
        with suppress(BrokenPipeError):
            pickle.dump((index, title, picture and as_bgr(picture)), self._told, pickle.HIGHEST_PROTOCOL)
            self._told.flush()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._told.close()

    def _wait_for_quit(self, on_quit: Callable[[], object]) -> None:
        """If the display is lost, watching goes on."""
        with self._said:
            if window_program.QUIT in self._said:
                on_quit()
