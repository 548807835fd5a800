"""The CPU and memory of `whose watch` on an H.264 stream of 640 by 480 at 30 frames a second. It needs ffmpeg."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import cv2

from cameras import RtspCamera
from footage import frames_of
from support import WHOSE, run_json
from tables import table

RATE, SIZE = 30, (640, 480)
QUIET_ROUNDS = 8
"""Of ten seconds, between two visits."""


def encoded(frames, path):
    raw = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", "{}x{}".format(*SIZE), "-r", str(RATE), "-i", "-"]
    h264 = ["-c:v", "libx264", "-preset", "veryfast", "-bf", "0", "-g", "60", "-b:v", "1M", "-pix_fmt", "yuv420p"]
    with subprocess.Popen(["ffmpeg", "-v", "error", *raw, *h264, path], stdin=subprocess.PIPE) as ffmpeg:
        for frame in frames:
            ffmpeg.stdin.write(cv2.resize(frame, SIZE).tobytes())
    return path


def still_room():
    """Real footage, with its noise, forwards and backwards."""
    frames = frames_of("bottles.mp4")[:150]
    return frames + frames[::-1]


def visits():
    faces = [frame for frame in frames_of("three_faces.mp4") for _ in range(2)]
    for visit in (frames_of("coffee.mp4"), frames_of("cup.mp4"), faces, frames_of("bottles.mp4")[150:420]):
        yield from still_room() * QUIET_ROUNDS + visit


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def share_of_a_core(process, seconds):
    before = cpu_seconds(process)
    time.sleep(seconds)
    return (cpu_seconds(process) - before) / seconds


def megabytes(process, field):
    return int(Path(f"/proc/{process.pid}/status").read_text().partition(f"{field}:")[2].split()[0]) // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="with visits, after one minute of a still room")
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        still, busy = encoded(still_room(), Path(folder, "still.mp4")), encoded(visits(), Path(folder, "busy.mp4"))
        db = "--db", Path(folder, "home")
        with RtspCamera(still, RATE) as camera:
            command = [WHOSE, *db, "--json", "watch", camera.url, "--person", "ann"]
            watch = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            time.sleep(30)
            still_share = share_of_a_core(watch, 60)
            rows = [("a minute of a still, empty room", f"{still_share:.3f}", f"{megabytes(watch, 'VmRSS'):,} MB")]
            camera.play(busy)
            parts = [(share_of_a_core(watch, 10 * minutes), megabytes(watch, "VmRSS")) for _ in range(6)]
            (shares, (first, *_, last)), peak = zip(*parts, strict=True), megabytes(watch, "VmHWM")
            memory = f"{first:,} MB after the first part, {last:,} MB after the last, {peak:,} MB at most"
            rows.append(
                (f"{minutes:g} minutes with visits, in six parts", f"{min(shares):.2f} to {max(shares):.2f}", memory)
            )
            watch.terminate()
            watched = json.loads(watch.communicate()[0])
        table(("", "share of one core", "memory"), rows)
        print(watched, [row["item"] for row in run_json(*db, "owners")])


if __name__ == "__main__":
    main()
