"""Cutting test clips out of the shared footage."""

import cv2

from support import shared


def frames_of(name):
    capture = cv2.VideoCapture(str(shared(f"data/videos/{name}")))
    frames = []
    while (frame := capture.read()[1]) is not None:
        frames.append(frame)
    return frames


def write_clip(path, frames, rate=30):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def rgb(frame):
    return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
