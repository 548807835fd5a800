import ctypes
import os
import resource
import shutil
import stat
import subprocess
import threading
import time

import cv2
import numpy as np
import pytest
from PIL import ImageColor, ImageGrab

import whose
from whose.adapters.drawings import COLOURS, Canvas
from whose.adapters.showing.marks import Marks
from whose.adapters.showing.monitor import Monitor
from whose.adapters.sources import Frame
from whose.perception.geometry import Box

from support import lacking

NOON = 1_772_452_800_000


def grey(milliseconds, level, shape=(360, 640, 3)):
    return Frame(NOON + milliseconds, np.full(shape, level, np.uint8))


def saving(path, names):
    return Monitor(False, path, names, on_quit=pytest.fail)


def played(path):
    """The pictures of a video, as RGB, and its rate."""
    capture, pictures = cv2.VideoCapture(str(path)), []
    while (picture := capture.read()[1]) is not None:
        pictures.append(picture[..., ::-1])
    return pictures, capture.get(cv2.CAP_PROP_FPS)


def levels(path):
    return [int(round(picture[100, 320, 0] / 50) * 50) for picture in played(path)[0]]


def is_near(pixel, colour):
    return np.abs(np.array(pixel[:3], int) - ImageColor.getrgb(colour)).max() < 40


@pytest.mark.parametrize("ending", [".mp4", ".MKV", ".avi", ".mov"])
def test_a_video_plays_at_true_speed_with_long_gaps_cut_short(tmp_path, ending):
    with saving(path := tmp_path / f"50% of Zoë's: %d{ending}", ["hall"]) as monitor:
        for milliseconds, level in [(0, 0), (110, 50), (130, 100), (590, 150), (3_600_000, 200), (3_600_200, 250)]:
            monitor.draw(0, grey(milliseconds, level), Marks())
    assert levels(path) == [0] + [100] * 5 + [150] * 30 + [200] * 2 + [250]
    assert (played(path)[1], stat.S_IMODE(path.stat().st_mode)) == (10, 0o600)


def test_what_is_seen_is_drawn_on_a_copy(tmp_path):
    frame = grey(0, 100, (180, 320, 3))
    with saving(tmp_path / "seen.mp4", ["hall"]) as monitor:
        labelled = [(Box(50, 50, 100, 150), "ann", 7), (Box(90, 90, 80, 80), "", 0), (Box(-9, -9, 999, 999), "a\nb", 2)]
        monitor.draw(0, frame, Marks(labelled, Box(200, 20, 300, 120), (150, 100)))
    (picture,), _ = played(tmp_path / "seen.mp4")
    assert picture.shape == (360, 640, 3)
    assert is_near(picture[92, 101], COLOURS[1])
    assert [picture[part].max() > 200 for part in (np.s_[140, 398:403], np.s_[200, 285:292])] == [True] * 2
    assert (frame.image == 100).all()


def test_each_source_has_its_own_video_and_a_private_time_shows_nothing(tmp_path):
    with saving(tmp_path / "seen.mp4", ["hall", "bedroom", "bath"]) as monitor:
        monitor.draw(0, grey(0, 200), Marks())
        monitor.draw(0, grey(100, 100, (50, 50, 3)), Marks())
        monitor.end(0)
        assert levels(tmp_path / "seen-1.mp4") == [200, 100]
        monitor.draw(1, grey(0, 200), Marks())
        for later in range(100, 60_000, 100):
            monitor.blank(1, NOON + later, "private")
            monitor.blank(2, NOON + later, "private")
        monitor.draw(1, grey(60_000, 150), Marks())
    assert levels(tmp_path / "seen-2.mp4") == [200] + [50] * 30 + [150]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["seen-1.mp4", "seen-2.mp4"]


def test_a_video_plays_after_ctrl_c(tmp_path):
    def watch():
        with saving(tmp_path / "seen.mp4", ["hall"]) as monitor:
            monitor.draw(0, grey(0, 100), Marks())
            monitor.draw(0, grey(200, 200), Marks())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        watch()
    assert levels(tmp_path / "seen.mp4") == [100, 100, 200]


def test_a_bad_target_is_an_error_at_once_and_leaves_everything_as_it_was(tmp_path):
    whose.KnowledgeBase(tmp_path / "home", create=True).close()
    (tmp_path / "clip.mp4").write_text("the source")
    (tmp_path / "two-2.mp4").symlink_to("nowhere")
    for target, count, cause in [
        ("clip.mp4", 1, "there already"),
        ("two.mp4", 2, "two-2.mp4 is there already"),
        ("seen.gif", 1, r"\.mp4"),
        ("missing/seen.mp4", 1, "check the folder"),
        ("home/seen.mp4", 1, "knowledge base"),
        (os.fsdecode(b"caf\xe9.mp4"), 1, "UTF-8"),
    ]:
        with pytest.raises(whose.InputError, match=cause), saving(tmp_path / target, ["camera"] * count):
            pass
    assert sorted(file.name for file in tmp_path.iterdir()) == ["clip.mp4", "home", "two-2.mp4"]
    assert (tmp_path / "clip.mp4").read_text() == "the source"


def test_a_filling_disk_is_reported_while_the_video_can_be_finished(tmp_path, monkeypatch):
    nearly_full = shutil.disk_usage(tmp_path)._replace(free=10**6)
    with saving(tmp_path / "seen.mp4", ["hall"]) as monitor:
        monitor.draw(0, grey(0, 100), Marks())
        monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
        with pytest.raises(whose.StoreError, match="disk is full"):
            monitor.draw(0, grey(100, 200), Marks())
    assert levels(tmp_path / "seen.mp4") == [100]


@pytest.mark.parametrize("ending", [".mp4", ".mkv", ".avi"])
def test_writes_that_fail_are_reported(tmp_path, ending):
    noise = np.random.default_rng(0).integers(0, 256, (8, 360, 640, 3), np.uint8)

    def save():
        with saving(tmp_path / f"seen{ending}", ["hall"]) as monitor:
            for n, picture in enumerate(noise):
                monitor.draw(0, Frame(NOON + 100 * n, picture), Marks())

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        with pytest.raises(whose.StoreError, match="could not write all"):
            save()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_names_in_any_script_are_told_apart():
    def drawn(name):
        (canvas := Canvas(grey(0, 0).image, 640)).label(name, Box(10, 50, 60, 90), "white")
        return canvas.picture.tobytes()

    names = ["Zoë", "Zoé", "Дима", "Лена", "שרה", "دانا", "李明", "王芳", "\U000e0100\ud800"]
    assert len({drawn(name) for name in names}) == len(names)
    assert drawn("Дима") != drawn(ascii("Дима")[1:-1])


@pytest.fixture(scope="module")
def xvfb():
    if not shutil.which("Xvfb") or not shutil.which("xdotool"):
        lacking("windows are tested with Xvfb and xdotool: apt install xvfb xdotool libsm6")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def display(xvfb, monkeypatch):
    monkeypatch.setenv("DISPLAY", xvfb)
    return xvfb


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, timeout=30, check=True).stdout


def window_called(name):
    return xdotool("search", "--sync", "--onlyvisible", "--name", f"^whose: {name}").split()[0]


def click_the_cross(window):
    """The message that a window manager would send."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    server, target = ctypes.c_void_p(x11.XOpenDisplay(None)), ctypes.c_ulong(int(window))
    protocols, delete = (x11.XInternAtom(server, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    client_message = (ctypes.c_long * 24)(33, 0, 0, 0, int(window), protocols, 32, delete)
    x11.XSendEvent(server, target, 0, ctypes.c_long(0), client_message)
    x11.XCloseDisplay(server)


def test_each_source_has_a_window_and_closing_one_quits(display):
    red, has_quit = Frame(NOON, np.full((360, 640, 3), (255, 0, 0), np.uint8)), threading.Event()
    with Monitor(True, None, ["hall", "Küche"], has_quit.set) as monitor:
        monitor.blank(0, NOON, "no signal")
        window_called("hall")
        monitor.draw(1, red, Marks())
        kitchen = window_called("K")
        assert any(is_near(ImageGrab.grab(xdisplay=display).getpixel((200, 150)), "red") for _ in range(1000))
        assert not has_quit.is_set()
        click_the_cross(kitchen)
        assert has_quit.wait(60)
        monitor.draw(1, red, Marks())


def test_a_key_ends_a_watch_also_while_no_frame_comes(display, kb):
    def broken_camera():
        yield grey(0, 0).image
        yield None
        xdotool("windowfocus", "--sync", window_called("the pictures"), "key", "Escape")
        while time.monotonic() < deadline:
            yield None
        pytest.fail("the watch went on")

    deadline = time.monotonic() + 120
    assert kb.watch(broken_camera(), show=True).frames == 0


def test_without_a_display_it_says_so(tmp_path, monkeypatch, capfd):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    with pytest.raises(whose.InputError, match="display"), Monitor(True, tmp_path / "a.mp4", ["hall"], print):
        pass
    assert (list(tmp_path.iterdir()), capfd.readouterr()) == ([], ("", ""))
