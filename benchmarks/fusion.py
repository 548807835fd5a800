"""Score and time FusionARTMAP. It prints tables of docs/figures.md. `make figures` installs its peer.

The defaults were chosen on seeds from 100 up. Times are CPU times of one thread, the least of several runs.
"""

import time
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

from whose.perception.artmap import FusionARTMAP

from tables import table

MFEAT = Path(__file__).parents[2] / "shared/data/mfeat"
SEEDS = range(10)


def side_by_side(views, labels):
    return {name: view.shape[1] for name, view in views.items()}, np.hstack(list(views.values())), labels


def mfeat():
    files = {path.name[:3]: np.loadtxt(path, delimiter=",", skiprows=1) for path in sorted(MFEAT.glob("*.csv.gz"))}
    if not files:
        raise SystemExit(f"The data is not in {MFEAT}.")
    return side_by_side({name: rows[:, :-1] for name, rows in files.items()}, files["pix"][:, -1].astype(int))


def digits():
    """Each quarter of the picture is a channel."""
    data = load_digits()
    quarters = {f"{y},{x}": data.images[:, y : y + 4, x : x + 4].reshape(-1, 16) for y in (0, 4) for x in (0, 4)}
    return side_by_side(quarters, data.target)


def halves(labels, random):
    return np.array_split(random.permutation(len(labels)), 2)


def half_missing(rows, channels, random):
    """Each sample loses its own random half of the channels."""
    lost = random.random((len(rows), len(channels))).argsort(axis=1) < len(channels) // 2
    return np.where(np.repeat(lost, list(channels.values()), axis=1), np.nan, rows)


def accuracies(data, settings, seed):
    channels, rows, labels = data
    random = np.random.default_rng(seed)
    train, test = halves(labels, random)
    gappy = half_missing(rows, channels, random)
    model = FusionARTMAP(**{"channels": channels, **settings}).fit(rows[train], labels[train])
    whole = model.score(rows[test], labels[test])
    if model.channels is None:
        return [whole]
    lacking = model.score(gappy[test], labels[test])
    return [whole, lacking, model.fit(gappy[train], labels[train]).score(gappy[test], labels[test])]


def accuracy(name, data):
    methods = {
        "`per-channel`, the default": {},
        "… at most 100 categories a channel": {"max_categories": 100},
        "`two-level`, as published": {"fusion": "two-level"},
        "… at vigilance 0.9": {"fusion": "two-level", "vigilance": 0.9},
        "all in one channel (SFAM)": {"channels": None},
    }
    lines = []
    for method, settings in methods.items():
        runs = np.array([accuracies(data, settings, seed) for seed in SEEDS])
        cells = [f"{each.mean():.3f}" for each in runs.T]
        lines.append([method, *cells, *[""] * (3 - len(cells))])
    table([name, "accuracy", "half the channels missing", "… in training too"], lines)


def stranger_areas(data, vigilance, stranger):
    """How well the winning class's match and choice tell a class that was never learned."""
    channels, rows, labels = data
    train, test = halves(labels, np.random.default_rng(stranger))
    train = train[labels[train] != stranger]
    model = FusionARTMAP(channels, vigilance=vigilance).fit(rows[train], labels[train])
    scores = model.matches(rows[test]).mean(axis=2), model.choices(rows[test]).mean(axis=2)
    winners = np.arange(len(test)), scores[1].argmax(axis=1)
    return [roc_auc_score(labels[test] != stranger, each[winners]) for each in scores]


def strangers(sets):
    lines = []
    for name, data in sets.items():
        for vigilance in (0.8, 0.9):
            areas = np.mean([stranger_areas(data, vigilance, digit) for digit in range(10)], axis=0)
            lines.append([name, str(vigilance), *(f"{area:.3f}" for area in areas)])
    table(["one digit never learned", "vigilance", "ROC area by match", "by choice"], lines)


def milliseconds(*jobs, runs=5):
    """The jobs take turns, so that a busy machine slows them alike."""
    least = [np.inf] * len(jobs)
    for _ in range(runs):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            least[index] = min(least[index], 1000 * (time.process_time() - start))
    return least


def race(data):
    """artlib gets its input scaled, clipped and complement-coded off the clock. Ours does its scaling on it."""
    from artlib.optimized.backends.cpp.FuzzyARTMAP import FuzzyARTMAP

    channels, rows, labels = data
    train, test = halves(labels, np.random.default_rng(0))
    scaled = np.clip((rows - rows[train].min(axis=0)) / np.ptp(rows[train], axis=0), 0, 1)
    coded = np.hstack([scaled, 1 - scaled])
    entrants = {
        "`FusionARTMAP`, 0.8": (FusionARTMAP(channels), rows),
        **{f"artlib {version('artlib')}, {rho}": (FuzzyARTMAP(rho, 0.001, 1.0), coded) for rho in (0.8, 0.5)},
    }
    fits = milliseconds(*(partial(model.fit, given[train], labels[train]) for model, given in entrants.values()))
    predictions = milliseconds(*(partial(model.predict, given[test]) for model, given in entrants.values()))
    scores = (f"{np.mean(model.predict(given[test]) == labels[test]):.3f}" for model, given in entrants.values())

    def beside_ours(times):
        return [f"{times[0]:,.0f} ms", *(f"{each:,.0f} ms ({each / times[0]:.0f}x)" for each in times[1:])]

    lines = zip(entrants, scores, beside_ours(fits), beside_ours(predictions), strict=True)
    table(["method and vigilance", "accuracy", "fit", "predict"], lines)


def growth(data):
    """More samples are made by adding noise of a third of each feature's deviation to copies."""
    channels, rows, labels = data
    random = np.random.default_rng(0)
    train, test = halves(labels, random)
    lines = []
    for samples, most in ((1000, 2000), (10_000, 2000), (1000, 200), (10_000, 200)):
        chosen = np.resize(train, samples)
        noisy = rows[chosen] + random.normal(size=(samples, rows.shape[1])) * rows.std(axis=0) / 3
        model = FusionARTMAP(channels, max_categories=most)
        times = milliseconds(partial(model.fit, noisy, labels[chosen]), partial(model.predict, rows[test]), runs=3)
        lines.append([f"{cell:,.0f}" for cell in (samples, most, sum(model.n_categories_.values()), *times)])
    table(["samples", "max_categories", "categories", "fit, ms", "predict 1,000, ms"], lines)


def small_calls():
    """Random views of 30 items, with channels as wide as an embedding, a colour histogram, a shape and a size."""
    channels = {"embedding": 384, "colour": 200, "shape": 30, "size": 2}
    random = np.random.default_rng(0)
    items = random.random((30, sum(channels.values())))
    lines = []
    for samples in (30, 300, 3000):
        labels = np.arange(samples) % len(items)
        rows = items[labels] + random.normal(0, 0.05, (samples, items.shape[1]))
        model = FusionARTMAP(channels, bounds=(0, 1), vigilance=0.9)
        fit, *single = milliseconds(
            partial(model.fit, rows, labels),
            partial(model.matches, rows[:1]),
            partial(model.predict, rows[:1]),
            partial(model.partial_fit, rows[:1], labels[:1]),
            runs=20,
        )
        counts = [f"{count:,}" for count in (samples, sum(model.n_categories_.values()))]
        lines.append([*counts, f"{fit:.1f}", *(f"{each:.2f}" for each in single)])
    table(["samples", "categories", "fit, ms", "one row: matches", "predict", "partial_fit"], lines)


if __name__ == "__main__":
    sets = {"Multiple Features": mfeat(), "digits": digits()}
    for name, data in sets.items():
        accuracy(name, data)
    strangers(sets)
    race(sets["Multiple Features"])
    growth(sets["Multiple Features"])
    small_calls()
