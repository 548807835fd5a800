"""Score and time Attention against OpenCV's saliency on OSIE. It prints tables of docs/figures.md.

AUC is the area under the ROC curve of a photo's fixations against all its pixels, averaged over photos. Shuffled AUC
takes the other photos' fixations in place of the pixels, so a bias to the centre gains nothing. The parameters were
chosen on the first, third, fifth... photo. Times are CPU times of one thread, from the picture to a full-size map.
"""

import csv
import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from whose.perception.attention import Attention, Motion
from whose.perception.attention.seeing import focus_radius

from tables import table

OSIE = Path(__file__).parents[2] / "shared/data/saliency/osie"
SALT_AND_PEPPER = 0.1


def photos(folder):
    if not (folder / "fixations.csv").exists():
        raise SystemExit(f"The data is not in {folder}.")
    fixations = defaultdict(list)
    with (folder / "fixations.csv").open() as file:
        for row in csv.DictReader(file):
            fixations[row["image"]].append((float(row["y"]), float(row["x"])))
    for name, points in sorted(fixations.items()):
        image = cv2.cvtColor(cv2.imread(str(folder / "images" / name)), cv2.COLOR_BGR2RGB)
        yield image, np.round(points).astype(int).clip(0, np.array(image.shape[:2]) - 1)


def opencv(model):
    return lambda image: model.computeSaliency(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1]


def centre(image):
    return np.outer(*(np.exp(-(np.linspace(-1, 1, side, dtype=np.float32) ** 2)) for side in image.shape[:2]))


def area(positives, negatives):
    """Ties count half."""
    ranks = sum(np.searchsorted(np.sort(negatives), positives, side) for side in ("left", "right"))
    return ranks.mean() / 2 / len(negatives)


def speckled(image, random):
    chance = random.random(image.shape[:2])[..., None]
    return np.where(chance < SALT_AND_PEPPER, np.uint8(255) * (chance < SALT_AND_PEPPER / 2), image)


def peak(saliency):
    return np.array(cv2.minMaxLoc(saliency)[3])


def timed(job, *arguments):
    start = time.process_time()
    return job(*arguments), 1000 * (time.process_time() - start)


def race(data):
    """The methods take turns, so that a busy machine slows them alike."""
    methods = {
        "`Attention`": lambda image: Attention().see(0, image).full_size(),
        "… with `centre_bias=0`": lambda image: Attention(centre_bias=0).see(0, image).full_size(),
        "OpenCV fine-grained": opencv(cv2.saliency.StaticSaliencyFineGrained_create()),
        "OpenCV spectral residual": opencv(cv2.saliency.StaticSaliencySpectralResidual_create()),
        "the centre alone": centre,
    }
    random, results = np.random.default_rng(0), defaultdict(list)
    for index, (image, fixations) in enumerate(data):
        elsewhere = np.vstack([points for other, (_, points) in enumerate(data) if other != index])
        noisy = speckled(image, random)
        for name, method in methods.items():
            saliency, milliseconds = timed(method, image)
            fixated, others = saliency[tuple(fixations.T)], saliency[tuple(elsewhere.T)]
            stays = np.linalg.norm(peak(saliency) - peak(method(noisy))) < focus_radius(saliency.shape)
            results[name].append(
                [area(fixated, saliency[::3, ::3].ravel()), area(fixated, others), stays, milliseconds]
            )
    lines = []
    for name, rows in results.items():
        areas, shuffled, stays, times = np.array(rows).T
        scores = (f"{each.mean():.3f}" for each in (areas, areas[1::2], shuffled))
        lines.append([name, *scores, f"{stays.mean():.2f}", f"{np.median(times):.1f} ms"])
    table(["", "AUC", "… on the other half", "shuffled AUC", "focus stays in noise", "time"], lines)


def motion(data):
    """Each photo, and then the same again with a change. Both have sensor noise."""

    def panned(image):
        return cv2.warpAffine(image, np.float32([[1, 0, 18], [0, 1, 5]]), None, borderMode=cv2.BORDER_REFLECT)

    def with_cup(image, left):
        image = image.copy()
        image[200:230, left : left + 30] = (image[200:230, 300:340].mean(axis=(0, 1)) + 128) % 256
        return image

    random = np.random.default_rng(0)
    noise = 3 * random.standard_normal((2, *data[0][0].shape), np.float32)
    changes = {
        "10% salt and pepper": lambda image: (image, speckled(image, random)),
        "exposure up by 30%": lambda image: (image, cv2.convertScaleAbs(image, alpha=1.3)),
        "the camera pans 18 pixels": lambda image: (image, panned(image)),
        "a 30-pixel square moves 6": lambda image: (with_cup(image, 300), with_cup(image, 306)),
        "… moves 12 while the camera pans": lambda image: (with_cup(image, 300), panned(with_cup(image, 312))),
    }
    lines = []
    for name, change in changes.items():
        noticed = 0
        for image, _ in data:
            first, second = (cv2.add(*each, dtype=cv2.CV_8U) for each in zip(change(image), noise, strict=True))
            camera = Motion()
            camera.step(first)
            noticed += camera.step(second).strength.max() >= 0.5
        lines.append([name, str(noticed)])
    table([f"change, in {len(data)} photos", "taken for movement"], lines)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        osie = list(photos(Path(sys.argv[1]) if sys.argv[1:] else OSIE))
        race(osie)
        motion(osie)
