import io
import itertools
import json
import logging
import os
import signal
import ssl
import struct
import subprocess
import sys
import threading
import time
import traceback
from contextlib import ExitStack, closing
from datetime import timedelta
from urllib.parse import quote

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags
from PIL import Image as Pillow

import whose
from whose.adapters.sources import (
    Frame,
    Gap,
    addresses,
    cameras,
    mjpeg,
    open_source,
    picture_times,
    safe_name,
    together,
)
from whose.adapters.sources.merging import MOST_OPEN_RECORDINGS
from whose.ontology import times

from cameras import FileServer, MjpegCamera, RtspCamera
from footage import write_clip
from support import MONDAY, shared

NOON = times.milliseconds(MONDAY)
LOGIN = "annika", "s3c@ret:/#%zz?"
SECRETS = "annika", "s3c", "hunter2"
BOTH = pytest.mark.parametrize("kind", [MjpegCamera, RtspCamera])


def numbered(number):
    """Its number is in eight bars, which survive any codec."""
    bars = np.unpackbits(np.uint8([number])) * np.uint8(255)
    return np.ascontiguousarray(np.broadcast_to(bars.repeat(16)[:, None], (96, 128, 3)))


def number_of(frame):
    return int(np.packbits(frame.image[48, 8::16, 0] > 127)[0])


def series(count):
    return [numbered(n) for n in range(count)]


def read(source, per_second=10, start=None):
    *frames, end = [frame for _, frame in together([open_source(source, start)], per_second)]
    assert end is None
    return frames


def timeline(source, per_second=10, start=None):
    return [(frame.time - NOON, number_of(frame)) for frame in read(source, per_second, start)]


def watching(*sources, per_second=30):
    return closing(together([open_source(each) for each in sources], per_second))


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def wait_for_a_frame(source):
    time.sleep(0.03)
    so_far = source.frames_read
    until(lambda: source.frames_read > so_far)


def readers():
    return sum(thread.name == "whose-source" for thread in threading.enumerate())


def changed_at(path, milliseconds):
    os.utime(path, ns=((NOON + milliseconds) * 10**6,) * 2)
    return path


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]


def refusal(source, start=None):
    with pytest.raises(whose.InputError) as raised:
        open_source(source, start)
    return raised.value


@pytest.fixture(autouse=True)
def quick_to_reconnect(monkeypatch, caplog):
    monkeypatch.setattr(cameras, "FIRST_PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(cameras, "LONGEST_PAUSE_SECONDS", 0.1)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    caplog.set_level(logging.DEBUG, "whose")
    yield
    until(lambda: not readers())


@pytest.fixture
def clip(tmp_path):
    return changed_at(write_clip(tmp_path / "clip.mp4", series(30)), 1000)


# Video files


def test_a_video_ends_when_its_file_was_changed_unless_its_start_is_given(clip):
    assert timeline(clip) == [(100 * n, 3 * n) for n in range(10)]
    assert timeline(clip, 3, start=NOON + 5000) == [(5000, 0), (5333, 10), (5667, 20)]


def test_skipped_frames_are_counted_but_not_converted(clip, monkeypatch):
    converted, convert = [], cv2.cvtColor
    monkeypatch.setattr(cv2, "cvtColor", lambda *arguments: converted.append(1) or convert(*arguments))
    with open_source(clip) as video:
        assert len(list(together([video], 2))) == 3
    assert (video.is_live, video.total, video.frames_read, len(converted)) == (False, 30, 30, 2)


def test_a_phones_large_video_is_upright_smaller_and_rgb(tmp_path):
    picture = np.zeros((1200, 2400, 3), np.uint8)
    picture[:, :1200, 2] = 255
    level, quarter_turn = (struct.pack(">5i", *each) for each in [(65536, 0, 0, 0, 65536), (0, 65536, 0, -65536, 0)])
    path = write_clip(tmp_path / "phone.mp4", [picture])
    before, _, after = path.read_bytes().rpartition(level)
    path.write_bytes(before + quarter_turn + after)
    (frame,) = read(path)
    assert frame.image.shape == (1920, 960, 3)
    assert (frame.image[100, 100] > 127).tolist() == [True, False, False]


def test_a_video_that_breaks_off_gives_what_it_has(tmp_path, caplog):
    path = write_clip(tmp_path / "cut.avi", series(100))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 0 < len(read(path, 30)) < 90
    assert "breaks off" in warnings(caplog)[0]


def test_a_file_is_never_a_download(tmp_path, clip, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with FileServer(tmp_path) as server:
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{server.url}clip.mp4\n#EXT-X-ENDLIST\n"
        (tmp_path / "list.m3u8").write_text(playlist)
        assert "not a video" in str(refusal("list.m3u8"))
        (tmp_path / server.url).mkdir(parents=True)
        clip.rename(tmp_path / server.url / "clip.mp4")
        assert len(read(f"{server.url}clip.mp4")) == 10
    assert server.requests == []


def test_bad_sources(tmp_path, clip):
    (tmp_path / "notes.mp4").write_text("not a video")
    (tmp_path / "empty").mkdir()
    for source, cause in [
        (tmp_path / "notes.mp4", "not a video"),
        (tmp_path / "x.mp4", "no video"),
        ("", "no video"),
        ("x" * 5000, "no video"),
        (clip.rename(tmp_path / os.fsdecode(b"caf\xe9.mp4")), "rename it"),
        (tmp_path / "empty", "no picture"),
        (63, "camera 63"),
        ("200", "camera 200"),
        ("ftp://127.0.0.1/a.mp4", "write a stream like"),
        ("rtsp://127.0.0.1:99999/a", "write a stream like"),
        (1.5, "cannot watch a float"),
        ([], "no picture"),
        (numbered(1), "put them in a list"),
        ([numbered(1) / 255], "float64"),
        ([(0.5, numbered(1))], "Unix times, or a start"),
        ([(numbered(1), np.ones((96, 128)))], "DepthPhoto"),
    ]:
        assert cause in str(refusal(source))
    assert "shows the present" in str(refusal(63, NOON))


# Several at once


def test_recordings_are_merged_by_time(clip):
    sources = [open_source(clip, NOON + offset) for offset in (250, 5000, 0)]
    seen = [(sources.index(source), frame and frame.time - NOON) for source, frame in together(sources, 2)]
    assert seen == [(2, 0), (0, 250), (2, 500), (2, None), (0, 750), (0, None), (1, 5000), (1, 5500), (1, None)]


def test_many_recordings_are_not_all_open_nor_read_far_ahead(clip):
    files_before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    sources = [open_source(clip) for _ in range(3 * MOST_OPEN_RECORDINGS)]
    assert len(os.listdir("/dev/fd")) <= files_before  # noqa: PTH208
    given = dict.fromkeys(sources, 0)
    for source, _ in together(sources, 30):
        given[source] += 1
        assert sum(each.frames_read > 0 and given[each] <= 30 for each in sources) <= MOST_OPEN_RECORDINGS
        assert source.frames_read < given[source] + 10
    assert set(given.values()) == {31}


def test_a_stalled_camera_holds_up_neither_another_nor_a_recording(clip):
    with RtspCamera(series(30)) as stalled, MjpegCamera(series(30)) as sound:
        sources = [open_source(each) for each in (stalled.url, sound.url, clip)]
        stalled.stall()
        seen = {source: [] for source in sources}
        with closing(together(sources, 30)) as frames:
            for source, frame in frames:
                seen[source].append(frame)
                if len(seen[sources[1]]) >= 5 and len(seen[sources[2]]) == 31:
                    break
            stalled.resume()


def test_a_slow_watcher_serves_cameras_in_turn():
    with MjpegCamera(series(2), rate=100) as camera:
        sources, served = [open_source(camera.url) for _ in range(3)], []
        with closing(together(sources, 100)) as frames:
            for source, _ in itertools.islice(frames, 12):
                served.append(source)
                until(lambda: all(each.feed.next_time() for each in sources))
    assert set(served[-3:]) == set(sources)


# Streams


@BOTH
def test_a_slow_watcher_gets_the_newest_frame_with_its_own_time(kind):
    with kind(series(250), rate=50) as camera, watching(camera.url, per_second=50) as frames:
        source, first = next(frames)
        for _ in range(10):
            wait_for_a_frame(source)
        camera.stall()
        time.sleep(0.1)
        so_far, asked = source.frames_read, times.now()
        _, newest = next(frames)
        was_still = source.frames_read == so_far
        camera.resume()
    assert (source.is_live, source.total) == (True, None)
    assert (number_of(newest) - number_of(first)) % 250 > 5
    assert first.time < newest.time
    assert newest.time <= asked or not was_still


@BOTH
@pytest.mark.parametrize("mishap", ["hang_up", "stop", "stall"])
def test_a_stream_that_breaks_is_reported_once_and_comes_back(kind, mishap, monkeypatch, caplog, capfd):
    if mishap == "stall":
        monkeypatch.setattr(cameras, "SILENCE_SECONDS", 1)
    with kind(series(12), login=LOGIN) as camera, watching(f"{camera.url}?pwd=hunter2") as frames:
        source, first = next(frames)
        getattr(camera, mishap)()
        gap = next(each for _, each in frames if isinstance(each, Gap))
        time.sleep(0.1)  # Some attempts fail.
        camera.start() if mishap == "stop" else camera.resume()
        _, later = next(frames)
    assert isinstance(later, Frame)
    assert first.time <= gap.time < later.time
    assert source.name == f"{camera.scheme}://127.0.0.1:{camera.port}{camera.path}"
    assert caplog.messages[:2] == [
        f"{source.name} stopped sending. Trying again until it is back.",
        f"{source.name} is back.",
    ]
    assert not any(secret in caplog.text + repr(source) for secret in SECRETS)
    assert capfd.readouterr() == ("", "")


def test_a_break_is_told_also_to_one_who_was_busy_until_it_was_over(caplog):
    with MjpegCamera(series(12)) as camera, watching(camera.url) as frames:
        source, _ = next(frames)
        camera.hang_up()
        until(lambda: "is back" in caplog.text)
        for _ in range(2):
            wait_for_a_frame(source)
        assert [type(next(frames)[1]) for _ in range(2)] == [Gap, Frame]


def test_h264_over_rtsp():
    with RtspCamera(shared("data/videos/cup.mp4")) as camera, watching(camera.url) as frames:
        image = next(frames)[1].image
    assert image.shape == (480, 640, 3)
    assert image.std() > 20


@BOTH
@pytest.mark.parametrize("digest", [False, True])
def test_passwords_work_as_typed_and_are_never_shown(kind, digest, caplog, capfd):
    with kind(series(12), login=LOGIN, digest=digest) as camera:
        place = f"127.0.0.1:{camera.port}"
        typed = f"{camera.scheme}://{':'.join(LOGIN)}@{place}"
        with watching(typed + camera.path) as frames:
            assert isinstance(next(frames)[1], Frame)
        errors = {
            "did not accept": refusal(typed.replace("zz", "yy") + camera.path),
            "asks for a password": refusal(f"{camera.scheme}://{place}{camera.path}?user=annika&pwd=hunter2@x#"),
            "check the": refusal(f"{typed}/elsewhere"),
            "shows the present": refusal(typed + camera.path, NOON),
        }
        assert camera.wrong_passwords <= 2
    errors["refused"] = refusal(typed + camera.path)
    for cause, error in errors.items():
        assert cause in str(error)
        assert place in str(error)
        assert (error.__cause__, error.__context__) == (None, None)
        shown = repr(error) + "".join(traceback.format_exception_only(error)) + caplog.text
        assert not any(secret in shown for secret in SECRETS)
    assert capfd.readouterr() == ("", "")


def test_a_server_that_is_silent_or_of_another_kind(monkeypatch, tmp_path):
    (tmp_path / "index.html").write_text("<html>")
    with FileServer(tmp_path) as server:
        assert "is a web page" in str(refusal(f"{server.url}index.html"))
        assert "not found" in str(refusal(f"{server.url}video"))
        assert "does not speak RTSP" in str(refusal(server.url.replace("http", "rtsp")))
        monkeypatch.setattr(cameras, "OPENING_SECONDS", 0.05)
        server.stall()
        for scheme in ("http", "rtsp"):
            assert "does not answer" in str(refusal(server.url.replace("http", scheme)))


def test_encrypted_streams(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=camera -addext"
    subprocess.run([*request.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate], check=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    with MjpegCamera(series(12), login=LOGIN, tls=tls) as web, RtspCamera(series(12), login=LOGIN, tls=tls) as rtsp:
        assert "not trusted" in str(refusal(web.url))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        for camera in (web, rtsp):
            with watching(camera.url) as frames:
                assert number_of(next(frames)[1]) < 12


def test_a_snapshot_is_asked_for_again():
    with (
        MjpegCamera([numbered(1)], login=LOGIN) as camera,
        watching(camera.url.replace("video", "snapshot.jpg")) as frames,
    ):
        camera.play([numbered(2)])
        assert 2 in (number_of(frame) for _, frame in itertools.islice(frames, 10))


@pytest.mark.parametrize(("name", "lengths"), [("clip.mp4", True), ("clip.mkv", False), ("list.m3u8", True)])
def test_a_video_on_a_web_server_ends(tmp_path, name, lengths):
    write_clip(tmp_path / name.replace("list.m3u8", "part.ts"), series(30))
    (tmp_path / "list.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\npart.ts\n#EXT-X-ENDLIST\n")
    with FileServer(tmp_path, lengths, login=LOGIN) as server:
        assert timeline(server.url + name, 2) == [(-1000, 0), (-500, 15)]


def test_a_live_playlist_is_not_rushed_through(tmp_path):
    write_clip(tmp_path / "part.ts", series(250))
    (tmp_path / "live.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:8.33,\npart.ts\n")
    with FileServer(tmp_path) as server:
        began = times.now()
        with watching(f"{server.url}live.m3u8") as frames:
            seen = [frame for _, frame in itertools.islice(frames, 5)]
    assert all(number_of(frame) <= (frame.time - began) * 30 / 1000 + 1 for frame in seen)


def test_closing_lets_go_of_a_stalled_stream_and_a_recording(clip, monkeypatch):
    monkeypatch.setattr(cameras, "SILENCE_SECONDS", 600)
    with MjpegCamera(series(12)) as camera:
        with watching(camera.url, clip) as frames:
            next(frames)
            camera.stall()
            time.sleep(0.1)
        until(lambda: not readers())


def test_ctrl_c_while_a_stream_is_stalled_with_ffmpeg_told_to_talk(clip):
    program = f"""if True:
        import signal, sys, cv2
        from whose.adapters.sources import cameras, open_source, together
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cv2.VideoCapture({str(clip)!r})
        print("from here", flush=True)
        cameras.SILENCE_SECONDS = 1.5
        try:
            for _ in together([open_source(sys.argv[1])], 10):
                print("frame", flush=True)
        except KeyboardInterrupt:
            print("interrupted")
    """
    talkative = os.environ | {"OPENCV_FFMPEG_LOGLEVEL": "56", "OPENCV_LOG_LEVEL": "DEBUG"}
    with RtspCamera(series(12), login=LOGIN) as camera, ExitStack() as running:
        command, pipes = (
            [sys.executable, "-c", program, camera.url],
            {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT},
        )
        child = running.enter_context(subprocess.Popen(command, env=talkative, text=True, **pipes))
        running.callback(child.kill)
        assert "from here\n" in (line[-10:] for line in child.stdout)
        assert child.stdout.readline() == "frame\n"
        camera.stall()
        child.send_signal(signal.SIGINT)
        assert (child.stdout.read().replace("frame\n", ""), child.wait()) == ("interrupted\n", 0)


def test_a_webcam_that_is_pulled_out_comes_back(monkeypatch, caplog):
    plugged_in, opened = threading.Event(), []

    class Driver:
        def __init__(self, *_):
            opened.append(self)

        def grab(self):
            time.sleep(0.01)
            return plugged_in.is_set()

        def retrieve(self):
            return True, numbered(7)

        def release(self):
            opened.remove(self)

        isOpened = grab  # noqa: N815

    monkeypatch.setattr(cv2, "VideoCapture", Driver)
    plugged_in.set()
    with watching("0") as frames:
        next(frames)
        plugged_in.clear()
        next(each for _, each in frames if isinstance(each, Gap))
        plugged_in.set()
        assert number_of(next(frames)[1]) == 7
    until(lambda: not opened)
    assert warnings(caplog) == ["camera 0 stopped sending. Trying again until it is back."]


@given(
    st.lists(st.binary(max_size=40).filter(lambda body: b"\xff\xd9" not in body), min_size=1, max_size=4),
    st.sampled_from([b"\r\n", b"\n"]),
    st.sampled_from([b"Content-Length: %d", b"content-length:%d ", b"X-Size: %d"]),
    st.sampled_from([b"frame", b"--frame"]),
    st.sampled_from([0, 1, 2]),
)
def test_mjpeg_as_different_cameras_write_it(bodies, newline, length, declared, blank_lines):
    pictures = [b"\xff\xd8" + body + b"\xff\xd9" for body in bodies]
    heads = (newline.join([b"--frame", b"Content-Type: image/jpeg", length % len(each), b"", b""]) for each in pictures)
    reply = b"".join(head + each + newline * blank_lines for head, each in zip(heads, pictures, strict=True))
    parts = mjpeg.parts(io.BytesIO(reply + b"--frame\r\nContent-Length: 99\r\n\r\n\xff\xd8cut"), declared)
    assert [part[: part.rindex(b"\xff\xd9") + 2] for part in parts] == pictures


def test_damaged_pictures_in_a_stream_are_skipped():
    with MjpegCamera(series(3)) as camera:
        camera._programme[0][1] = b"\xff\xd8 damaged"
        with watching(camera.url) as frames:
            assert {number_of(frame) for _, frame in itertools.islice(frames, 6)} <= {0, 2}
        camera._programme[0][:] = [b"no picture"]
        assert "sends no video" in str(refusal(camera.url))


# Addresses


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("RTSP://ann:pw@cam.local:554/h264Preview_01_main\n", "rtsp://cam.local:554/h264Preview_01_main"),
        ("rtsp://ann:12/34@[::1]/live?channel=2&token=pw", "rtsp://[::1]/live?channel=2"),
        ("http://cam:81/video.cgi?user=ann&pwd=p@ss#x", "http://cam:81/video.cgi"),
        ("http://ann:p@w@cam/video.cgi?pwd=p@ss", "http://cam/video.cgi"),
        ("rtsp://cam:554/user=ann_password=p@ss_channel=1.sdp", "rtsp://cam:554"),
        ("rtsp://cam/live;pwd=pw", "rtsp://cam"),
        ("rtsps://cam:7441/Zk3pQ9xw7TbVn2Lc?enableSrtp", "rtsps://cam:7441/..."),
        ("rtps://ann:pw@cam/live", "rtps://cam/live"),
        ("rtsp:/ann:pw@cam/live", "rtsp://cam/live"),
        ("rtsp//ann:pw@cam/live", "rtsp://cam/live"),
        ("ann:pw@cam/live", "cam/live"),
        ("rtsp://ann:pw", "the address"),
        ("clips/ann@home 07:30.mp4", "clips/ann@home 07:30.mp4"),
        ("clips//a.mp4", "clips//a.mp4"),
        ("0", "0"),
    ],
)
def test_safe_names(text, name):
    assert safe_name(text) == name


@given(st.text("ab1@:/#%?&+ é\\[", min_size=1), st.sampled_from(["", "/live", "/live?a=b"]), st.booleans())
def test_any_password_is_found_and_hidden(password, target, is_escaped):
    password = password if is_escaped else password.replace("%", "%z")
    text = f"rtsp://ann:{quote(password, '') if is_escaped else password}@cam:554{target}"
    address = addresses.parse(text)
    assert (address.user, address.password, address.target) == ("ann", password, target)
    assert addresses.parse(address.with_login) == address
    assert safe_name(text) == f"rtsp://cam:554{target[:5]}"
    assert repr(address) == "Address(scheme='rtsp', host='cam', port=554)"


# Folders


def folder_of(path, names, changed=None):
    for number, name in enumerate(names):
        (path / name).parent.mkdir(exist_ok=True)
        Pillow.fromarray(numbered(number)).save(path / name)
        changed_at(path / name, changed[number] if changed else 300)
    return path


def describe(folder, **camera):
    (folder / "whose-camera.json").write_text(json.dumps(camera))


def depth_map(path, level, shape=(96, 128), kind=np.uint16):
    path.parent.mkdir(exist_ok=True)
    Pillow.fromarray(np.full(shape, level, kind)).save(path)


@pytest.mark.parametrize(
    ("names", "changed", "expected"),
    [
        (["f9.png", "F10.JPG", "f11.jpeg"], None, [0, 100, 200]),
        (["1.png", "2.png", "3.png"], [300, 290, 295], [0, 100, 200]),
        (["1.png", "2.png", "3.png"], [0, 2000, 60_000], [0, 2000, 60_000]),
        (["kitchen.png", "hall.png", "attic.png"], [0, 2000, 60_000], [0, 2000, 60_000]),
        (["1772452800.25.png", "1772452800.5.png", "1772452801.png"], None, [250, 500, 1000]),
        (["z_20260302_120000.jpg", "a 2026-03-02 at 12.00.07.jpg", "cover.jpg"], [0, 0, 9000], [0, 7000, 9000]),
        (["20260302120000-1.jpg", "20260302120000-2.jpg", "20260302120001-1.jpg"], None, [0, 100, 1000]),
        (["0.05.png", "0.2.png", "0.35.png"], None, [0, 150, 300]),
    ],
)
def test_the_times_of_pictures(tmp_path, names, changed, expected):
    folder_of(tmp_path, names, changed)
    assert timeline(tmp_path) == [(moment, n) for n, moment in enumerate(expected)]
    assert timeline(tmp_path, start=NOON + 5) == [(moment - expected[0] + 5, n) for n, moment in enumerate(expected)]


def test_times_from_exif(tmp_path):
    for number, (name, clock, zone) in enumerate([("b.jpg", "12:00:01", None), ("a.jpg", "14:00:02", "+02:00")]):
        tags = {ExifTags.Base.DateTimeOriginal: f"2026:03:02 {clock}", ExifTags.Base.SubsecTimeOriginal: "25"}
        (exif := Pillow.Exif())[ExifTags.IFD.Exif] = tags | ({ExifTags.Base.OffsetTimeOriginal: zone} if zone else {})
        Pillow.fromarray(numbered(number)).save(tmp_path / name, exif=exif)
    assert timeline(tmp_path) == [(1250, 0), (2250, 1)]


@given(
    st.integers(0, 10**11),
    st.sampled_from(["IMG_%Y%m%d_%H%M%S{}", "cam2 %Y-%m-%dT%H-%M-%S.{}Z", "%s.{}017", "cam_2_%s{}", "%s{}000000"]),
)
def test_a_time_in_a_name_is_read_back(later, form):
    name = (MONDAY + timedelta(milliseconds=later)).strftime(form).format(f"{later % 1000:03}")
    assert picture_times.in_name(name) == NOON + later


def test_a_stated_rate_holds_and_a_guessed_one_is_told(tmp_path, caplog, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = folder_of(tmp_path, [f"0001/{n}.png" for n in range(6)]) / "0001"
    assert len(read("0001")) == 6
    assert "frames_per_second" in caplog.text
    describe(folder, frames_per_second=20)
    assert timeline(folder) == [(0, 0), (100, 2), (200, 4)]
    for camera in [{"fps": 20}, {"frames_per_second": 0}, {"focal_length": 3.6}, {"depth_units_per_metre": 0.001}]:
        describe(folder, **camera)
        assert next(iter(camera)) in str(refusal(folder)).partition("write it like")[0]


def test_what_is_no_picture_is_passed_over_with_one_warning(tmp_path, caplog):
    describe(folder_of(tmp_path, [f"{n}.png" for n in range(4)]), frames_per_second=20)
    for name in ("0.png", "._1.png", "notes.pdf", "Thumbs.db"):
        (tmp_path / name).write_bytes(b"\x89PNG")
    assert timeline(tmp_path, start=NOON) == [(50, 1), (100, 2)]
    (warning,) = warnings(caplog)
    assert warning.endswith("0.png, ._1.png, notes.pdf and 1 more.")


def test_tums_layout_is_matched_by_time(tmp_path, caplog):
    folder_of(tmp_path, [f"rgb/1772452800.{n}75304.png" for n in (1, 3, 5)])
    for fraction, level in [("160407", 5000), ("194330", 6000), ("290000", 7000), ("580001", 0)]:
        depth_map(tmp_path / f"depth/1772452800.{fraction}.png", level)
    (tmp_path / "rgb.txt").touch()
    describe(tmp_path, focal_length=525, depth_units_per_metre=5000)
    near, unmatched, unknown = read(tmp_path)
    assert (near.time - NOON, near.depth.metres[0, 0], near.depth.focal_length) == (175, 1, 525)
    assert (unmatched.depth, np.isnan(unknown.depth.metres).all(), warnings(caplog)) == (None, True, [])


def test_a_kinects_pairs_need_their_units(tmp_path, caplog):
    kinect = shared("data/saliency/rgbd")
    assert [frame.depth for frame in read(kinect)] == [None, None]
    assert "without its depth" in warnings(caplog)[0]
    for file in kinect.iterdir():
        (tmp_path / file.name.upper()).symlink_to(file)
    describe(tmp_path, focal_length=520.9, depth_units_per_metre=5000)
    assert [1 < np.nanmedian(frame.depth.metres) < 2 for frame in read(tmp_path)] == [True, True]


@pytest.mark.parametrize(
    ("name", "form", "cause"),
    [
        ("1_depth.png", {"kind": np.uint8}, "not its values"),
        ("1_depth.png", {"shape": (48, 64)}, "align the depth"),
        ("depth/other.png", {}, "name them alike"),
    ],
)
def test_depth_that_cannot_be_used(tmp_path, name, form, cause):
    describe(folder_of(tmp_path, ["1_rgb.jpg"]), focal_length=525, depth_units_per_metre=1000)
    depth_map(tmp_path / name, 100, **form)
    assert cause in str(refusal(tmp_path))


# From Python


def test_pictures_from_python_as_a_recording():
    pairs = [(MONDAY, numbered(0)), (NOON / 1000 + 0.05, numbered(1)), ("2026-03-02T12:00:02", numbered(2))]
    assert timeline(iter(pairs)) == [(0, 0), (2000, 2)]
    assert timeline(((n / 2 + 7, numbered(n)) for n in range(2)), start=NOON) == [(0, 0), (500, 1)]
    assert timeline(iter(series(3)), start=NOON) == [(0, 0), (100, 1), (200, 2)]
    assert [number_of(frame) for frame in read(np.array(series(3)))] == [0, 1, 2]


def test_depth_is_scaled_down_with_its_picture():
    (frame,) = read([whose.DepthPhoto(np.zeros((20, 3840, 3), np.uint8), np.full((20, 3840), 1500, np.uint16), 1000)])
    assert (frame.image.shape, frame.depth.metres.shape) == ((10, 1920, 3), (10, 1920))
    assert (frame.depth.metres[0, 0], frame.depth.focal_length) == (1.5, 500)


def test_a_driver_is_live_may_reuse_its_buffer_and_is_closed():
    taken, closed = [], threading.Event()

    def driver(buffer):
        try:
            for number in itertools.count():
                buffer[:] = numbered(min(number, 255))
                taken.append(number)
                yield None if number in (20, 21) else buffer
                time.sleep(0.002)
        finally:
            closed.set()

    with watching(driver(numbered(0)), per_second=1000) as frames:
        source, first = next(frames)
        image = isinstance(first, Frame) and first.image.copy()
        until(lambda: len(taken) > 30)
        later = [first, next(frames)[1], next(frames)[1]]
    assert source.is_live
    assert [type(each) for each in later].count(Gap) == 1
    assert number_of(later[-1]) >= 29
    assert image is False or (first.image == image).all()
    until(closed.is_set)


def test_pictures_can_say_that_they_are_live():
    class Driver(list):
        is_live = True

    assert timeline(Driver([(MONDAY, numbered(0)), (MONDAY + timedelta(seconds=1), numbered(1))])) == [(1000, 1)]


def test_a_recording_mistaken_for_a_camera_is_warned_of(caplog):
    read(itertools.repeat(numbered(0), 5000))
    assert "Give a start" in warnings(caplog)[0]


def test_a_drivers_failure_is_raised_after_its_frames():
    def driver():
        yield from series(2)
        raise RuntimeError("USB")

    frames = together([open_source(driver(), NOON)], 10)
    assert [number_of(next(frames)[1]) for _ in range(2)] == [0, 1]
    with pytest.raises(RuntimeError, match="USB"):
        next(frames)
