"""The windows and the video files of one watch."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from PIL import Image as Pillow

from whose.adapters.showing.films import Film, film_paths
from whose.adapters.showing.marks import Marks, marked, notice
from whose.adapters.showing.windows import Windows
from whose.adapters.sources.frames import Frame
from whose.ontology.times import Milliseconds

_USUAL_SHAPE = 480, 640, 3


class Monitor:
    """Entering it checks the display and the files. With neither `show` nor `save` it does nothing.

    `on_quit` is called, on another thread, when the user closes a window.
    """

    def __init__(
        self, show: bool, save: str | os.PathLike[str] | None, names: Sequence[str], on_quit: Callable[[], object]
    ) -> None:
        self._wants_windows, self._save, self._names, self._on_quit = show, save, list(names), on_quit
        self._windows: Windows | None = None
        self._films: list[Film] = []
        self._shapes: dict[int, tuple[int, ...]] = {}
        self._notices: dict[int, str] = {}
        self._opened = ExitStack()

    def __enter__(self) -> "Monitor":
        with ExitStack() as opened:
            if self._save is not None:
                for path in film_paths(self._save, len(self._names)):
                    self._films.append(opened.enter_context(closing(Film(path))))
            if self._wants_windows:
                self._windows = opened.enter_context(closing(Windows(self._on_quit)))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def is_on(self) -> bool:
        return bool(self._windows or self._films)

    def draw(self, index: int, frame: Frame, marks: Marks) -> None:
        if self.is_on:
            self._shapes[index] = frame.image.shape
            self._notices.pop(index, None)
            self._put(index, frame.time, marked(frame, marks))

    def blank(self, index: int, time: Milliseconds, text: str) -> None:
        """For a private or broken moment. It stays until the next frame, and repeating it adds nothing to a video."""
        if self.is_on and self._notices.get(index) != text:
            self._notices[index] = text
            self._put(index, time, notice(text, time, self._shapes.get(index, _USUAL_SHAPE)))

    def end(self, index: int) -> None:
        """Finishes one source's video and closes its window, so that a long list of files holds few open."""
        if self._films:
            self._films[index].close()
        if self._windows:
            self._windows.show(index, "", None)

    def _put(self, index: int, time: Milliseconds, picture: Pillow.Image) -> None:
        # Only a real frame can tell a video its size.
        if self._films and index in self._shapes:
            self._films[index].add(time, picture)
        if self._windows:
            self._windows.show(index, f"whose: {self._names[index]}", picture)
