"""Race the WiSARD classifier against wisardpkg. It prints a table of docs/figures.md.

`make figures` installs the peer. Both get the same bits and tuple size.
The peer's are put into its own DataSet off the clock; our time includes checking the input.
Accuracy is the mean over random halves. Times are CPU times of one thread, the least of several runs.
"""

import time
from pathlib import Path

import numpy as np
import wisardpkg
from sklearn.datasets import load_digits

from whose import WiSARD

from tables import table

MFEAT = Path(__file__).parents[2] / "shared/data/mfeat/pix.csv.gz"


def thermometer(rows, thresholds):
    return (rows[:, :, None] > thresholds).reshape(len(rows), -1).astype(np.uint8)


def mfeat():
    if not MFEAT.exists():
        raise SystemExit(f"The data is not in {MFEAT.parent}.")
    rows = np.loadtxt(MFEAT, delimiter=",", skiprows=1)
    return thermometer(rows[:, :-1], np.arange(6)), rows[:, -1].astype(int)


def digits():
    data = load_digits()
    return thermometer(data.data, np.arange(16)), data.target


def generated(samples):
    """Ten classes of 784 bits, each with 20 variants of one shared pattern, and a tenth of all bits flipped."""
    random = np.random.default_rng(0)
    patterns = random.random(784) < 0.3
    patterns = patterns ^ (random.random((10, 1, 784)) < 0.03) ^ (random.random((10, 20, 784)) < 0.05)
    labels = random.integers(10, size=samples)
    noise = random.integers(10, size=(samples, 784), dtype=np.uint8) == 0
    return (patterns[labels, random.integers(20, size=samples)] ^ noise).astype(np.uint8), labels


def timed(job, *arguments):
    start = time.process_time()
    result = job(*arguments)
    return result, 1000 * (time.process_time() - start)


def ours(rows, labels, train, test, tuple_size, seed):
    model, fit = timed(WiSARD(tuple_size, random_state=seed).fit, rows[train], labels[train])
    answers, predict = timed(model.predict, rows[test])
    return np.mean(answers == labels[test]), fit, predict


def theirs(rows, labels, train, test, tuple_size, _seed):
    """It seeds itself."""
    learned, asked, model = wisardpkg.DataSet(), wisardpkg.DataSet(), wisardpkg.Wisard(tuple_size)
    for data, chosen in ((learned, train), (asked, test)):
        for sample in chosen:
            data.add(rows[sample].tolist(), str(labels[sample]))
    _, fit = timed(model.train, learned)
    answers, predict = timed(model.classify, asked)
    return np.mean(np.array(answers, int) == labels[test]), fit, predict


def race(name, rows, labels, tuple_size, runs):
    results = []
    for seed in range(runs):
        train, test = np.array_split(np.random.default_rng(seed).permutation(len(labels)), 2)
        test = test[:5000]
        results.append([entrant(rows, labels, train, test, tuple_size, seed) for entrant in (ours, theirs)])
    accuracies, (_, *times) = np.mean(results, axis=0)[:, 0], np.min(results, axis=0).T
    speeds = (f"{their / our:.0f}" for our, their in times)
    return [f"{name}, {tuple_size}", *(f"{each:.3f}" for each in accuracies), *speeds]


if __name__ == "__main__":
    pixels = mfeat()
    lines = [
        *(race("Multiple Features pixels", *pixels, tuple_size, runs=8) for tuple_size in (16, 32)),
        race("scikit-learn's digits", *digits(), 16, runs=8),
        race("**generated**, 50,000 samples", *generated(100_000), 24, runs=2),
    ]
    table(["data, tuple size", "accuracy", "wisardpkg's", "times as fast to fit", "to predict"], lines)
