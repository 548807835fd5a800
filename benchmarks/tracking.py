"""Score and time the DRASiW tracker beside OpenCV's CSRT and KCF. It prints tables of docs/figures.md.

Each tracker gets the first box and no other. A frame in which it reports a loss scores 0. Times are CPU times of one
thread, for frames that are already decoded and in the tracker's own order of colours.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from whose import DRASiW
from whose.perception.geometry import Box

from tables import table

SEQUENCES = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared/data/tracking"
BEFORE, ONSET, DURING, AFTER = 3, 3, 4, 2
"""The frames of a staged event."""


class Peer:
    def __init__(self, kind, image, box):
        self.tracker = kind.create()
        self.tracker.init(image, [round(value) for value in (box.x1, box.y1, *box.extent)])

    def follow(self, image):
        try:
            is_found, (x, y, width, height) = self.tracker.update(image)
        except cv2.error:  # Its box is outside the picture.
            return None
        return Box(x, y, x + width, y + height) if is_found else None


TRACKERS = {
    "DRASiW": DRASiW,
    "CSRT": lambda image, box: Peer(cv2.TrackerCSRT, image, box),
    "KCF": lambda image, box: Peer(cv2.TrackerKCF, image, box),
}


def sequence(path):
    video, frames = cv2.VideoCapture(str(path)), []
    while (frame := video.read()[1]) is not None:
        frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
    boxes = np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)[:, 1:].tolist()
    return [(frame, Box(*box)) for frame, box in zip(frames, boxes, strict=True)]


def followed(name, clip):
    """The boxes after the first frame, and the seconds that they took."""
    frames = [frame if name == "DRASiW" else cv2.cvtColor(frame, cv2.COLOR_RGB2BGR) for frame, _ in clip]
    tracker, start = TRACKERS[name](frames[0], clip[0][1]), time.process_time()
    return [tracker.follow(frame) for frame in frames[1:]], time.process_time() - start


def mirrored(clip):
    return [(cv2.flip(f, 1), Box(f.shape[1] - b.x2, b.y1, f.shape[1] - b.x1, b.y2)) for f, b in clip]


def grey(clip):
    return [(cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), box) for frame, box in clip]


RUNS = {
    "every frame": lambda clip: clip,
    "every third": lambda clip: clip[::3],
    "… backwards": lambda clip: clip[::-3],
    "… mirrored, from a third of the way": lambda clip: mirrored(clip[len(clip) // 3 :: 3]),
    "… in grey": lambda clip: grey(clip[::3]),
}


def score(name, clips):
    overlaps, losses, seconds = [], [], 0
    for clip in clips:
        boxes, taken = followed(name, clip)
        overlaps.append(np.mean([box.iou(true) if box else 0 for box, (_, true) in zip(boxes, clip[1:], strict=True)]))
        losses += [box is None for box in boxes]
        seconds += taken
    figures = *overlaps, np.mean(overlaps), np.mean(losses), 1000 * seconds / len(losses)
    return [f"{figure:.2f}" for figure in figures]


def accuracy(clips):
    """Gives its rows of the summary."""
    lines = [[run, name, *score(name, map(cut, clips.values()))] for run, cut in RUNS.items() for name in TRACKERS]
    table(["run", "tracker", *clips, "mean IoU", "frames reported lost", "ms a frame"], lines)
    return [[run, *(f"{line[-3]}, {line[-1]} ms" for line in lines if line[0] == run)] for run in list(RUNS)[:3]]


def covered(frame, box, other, progress):
    """A strip of another scene slides over the target."""
    wide = box.scaled(1.3)
    right = round(wide.x1 + progress * wide.extent[0])
    strip = np.s_[:, max(right - round(1.2 * wide.extent[0]), 0) : max(right, 0)]
    frame = frame.copy()
    frame[strip] = other[strip]
    return frame


def vanished(frame, box, _other, progress):
    """It is painted out with what lies around it."""
    if progress < 1:
        return frame
    small = cv2.resize(frame, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    x1, y1, x2, y2 = np.maximum(box.scaled(1.3), 0).astype(int)
    hole = np.zeros(small.shape[:2], np.uint8)
    hole[y1 // 4 : y2 // 4 + 1, x1 // 4 : x2 // 4 + 1] = 1
    frame = frame.copy()
    frame[y1:y2, x1:x2] = cv2.resize(cv2.inpaint(small, hole, 2, cv2.INPAINT_NS), frame.shape[1::-1])[y1:y2, x1:x2]
    return frame


def left(frame, box, _other, progress):
    """The picture's right edge comes in over the target."""
    return frame[:, : max(round(box.x2 - progress * box.extent[0]), 1)]


EVENTS = {
    "covered": covered,
    "vanished": vanished,
    "out of the picture": left,
    "cut to another scene": lambda frame, _box, other, progress: frame if progress < 1 else other,
    "light falls by a quarter (no loss)": lambda frame, _box, _other, progress: (
        frame if progress < 1 else cv2.convertScaleAbs(frame, alpha=0.75)
    ),
    "nothing (no loss)": lambda frame, *_: frame,
}


def trial(name, event, clip, other):
    """The share of the event's frames that are reported lost, and whether the target is held at the end."""
    progress = [0] * BEFORE + [(step + 1) / (ONSET + 1) for step in range(ONSET)] + [1] * DURING + [0] * AFTER
    other = cv2.resize(other, clip[0][0].shape[1::-1])
    staged = [(event(f, box, other, far) if far else f, box) for (f, box), far in zip(clip, progress, strict=False)]
    boxes = followed(name, staged)[0]
    is_held = boxes[-1] is not None and boxes[-1].iou(staged[-1][1]) > 0.3
    return np.mean([box is None for box in boxes[-DURING - AFTER : -AFTER]]), is_held


def losses(clips):
    """Each event at three times in each sequence, on every second frame. Gives its rows of the summary."""
    clips = [clip[::2] for clip in clips.values()]
    trials = [
        (clip[start:], clips[index - 1][len(clips[index - 1]) * turn // 3][0])
        for index, clip in enumerate(clips)
        for turn, start in enumerate(np.linspace(0, len(clip) - BEFORE - ONSET - DURING - AFTER, 3).astype(int))
    ]
    lines, lost = [], {}
    for label, event in EVENTS.items():
        shares = [np.mean([trial(name, event, *each) for each in trials], axis=0) for name in TRACKERS]
        lines.append([label, *("{:.2f} / {:.2f}".format(*each) for each in shares)])
        lost[label] = [f"{share:.2f}" for share, _ in shares]
    table([f"{len(trials)} trials: frames reported lost / held afterwards", *TRACKERS], lines)
    return [
        ["frames reported lost while the target is covered (**staged**)", *lost["covered"]],
        ["… and while it is in view", *lost["nothing (no loss)"]],
    ]


def picture_sizes(clip):
    lines = []
    for factor in (1, 4, 8):
        frames = [(cv2.resize(f, None, fx=factor, fy=factor), Box(*np.multiply(b, factor))) for f, b in clip[:20]]
        tracker, start = DRASiW(*frames[0]), time.process_time()
        for frame, box in frames[1:]:
            tracker.correct(frame, box)
        seconds = time.process_time() - start, followed("DRASiW", frames)[1]
        size = "{1}x{0}".format(*frames[0][0].shape)
        lines.append([size, *(f"{1000 * each / (len(frames) - 1):.2f}" for each in seconds)])
    table(["picture", "correct, ms", "follow, ms"], lines)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    clips = {path.stem: sequence(path) for path in sorted(SEQUENCES.glob("*.mp4"))}
    if not clips:
        raise SystemExit(f"There are no sequences in {SEQUENCES}.")
    first = next(iter(clips.values()))
    followed("DRASiW", first[:2])  # Compiles.
    table(["", *TRACKERS], [*accuracy(clips), *losses(clips)])
    picture_sizes(first)
