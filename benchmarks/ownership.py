"""Score the learner and its questions on simulated homes. It prints tables of docs/figures.md.

The shared households are also thinned, cut and spoilt, to see how the figures hold with other cameras and logs.
"""

import csv
import gzip
import io
import json
import random
import tempfile
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import fmean

import whose

import homes
from tables import table

SHARED = Path(__file__).parents[2] / "shared/data/households"
QUESTIONS = 5
RANDOM_TRIES = 10


def shared_homes():
    for path in sorted(SHARED.glob("*.csv.gz")):
        with gzip.open(path, "rt") as file:
            rows = [
                {**row, "time": datetime.fromisoformat(row["time"][:-1] + "+00:00").timestamp()}
                for row in csv.DictReader(file)
            ]
        yield rows, json.loads(path.with_name(path.name.replace(".csv.gz", ".json")).read_text())


def sampled(seconds, rows, truth):
    return [{**row, "confidence": ""} for row in rows if row["time"] % seconds < 30], truth


def last_days(days, rows, truth):
    return [row for row in rows if row["time"] // homes.DAY > rows[-1]["time"] // homes.DAY - days], truth


def first_days(days, rows, truth):
    """Who first owned a gift is not recorded, so gifts are not scored."""
    early = [row for row in rows if row["time"] // homes.DAY < rows[0]["time"] // homes.DAY + days]
    return early, {item: fact for item, fact in truth.items() if fact["kind"] != "given"}


def spoilt(rows, truth):
    """Of each person's hours with an item, a third is lost and a tenth goes to anybody."""
    people = sorted({row["person"] for row in rows if not row["person"].startswith("guest")})
    kept = []
    for row in rows:
        chance = random.Random(f"{row['person']} {row['item']} {row['time'] // 3600}")
        if chance.random() > 1 / 3:
            kept.append({**row, "person": chance.choice(people)} if chance.random() < 0.1 else row)
    return kept, truth


VARIANTS = {
    "a sighting every 2 minutes, no confidence": partial(sampled, 120),
    "a sighting every 10 minutes, no confidence": partial(sampled, 600),
    "a third lost, a tenth more mistaken": spoilt,
    "the last 14 days": partial(last_days, 14),
    "the first 3 days": partial(first_days, 3),
    "the first day": partial(first_days, 1),
}


def is_right(row, fact):
    return row.shared if fact["kind"] == "shared" else row.owner == fact["owner"]


class Scores:
    """Only items that were seen are scored."""

    def __init__(self, households, asks):
        self.rows, self.left, self.left_by_chance = [], 0, 0
        for rows, truth in households:
            log = io.StringIO("".join(json.dumps(row) + "\n" for row in rows))
            with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
                kb.ingest(log)
                self.rows += [(row, truth[row.item]) for row in kb.owners() if row.item in truth]
                if asks:
                    self.ask(kb, truth)

    def ask(self, kb, truth):
        def mistakes_after(items):
            for item in items:
                kb.state(item, truth[item]["owner"], shared=truth[item]["kind"] == "shared")
            left = sum(not is_right(row, truth[row.item]) for row in kb.owners())
            for _ in items:
                kb.undo()
            return left

        self.left += mistakes_after([question.item for question in kb.questions(QUESTIONS)])
        items, chance = [row.item for row in kb.owners()], random.Random(len(self.rows))
        self.left_by_chance += fmean(mistakes_after(chance.sample(items, QUESTIONS)) for _ in range(RANDOM_TRIES))

    def owners(self):
        verdicts = [(row.weight, is_right(row, fact), fact["kind"]) for row, fact in self.rows]
        accuracy = fmean(right for _, right, _ in verdicts)
        sure = [right for weight, right, _ in verdicts if weight >= 0.9]
        gaps = (sum(w - right for w, right, _ in verdicts if min(int(w * 5), 4) == fifth) for fifth in range(5))
        brier = fmean((weight - right) ** 2 for weight, right, _ in verdicts)
        kinds = ([right for _, right, each in verdicts if each == kind] for kind in ("given", "shared"))
        figures = [[accuracy], *kinds, [len(sure) / len(verdicts)], sure, [sum(map(abs, gaps)) / len(verdicts)]]
        return [f"{fmean(each):.3f}" if each else "" for each in [*figures, [brier / (accuracy * (1 - accuracy))]]]

    def questions(self):
        mistakes = sum(not is_right(row, fact) for row, fact in self.rows)
        removed, by_chance = mistakes - self.left, mistakes - self.left_by_chance
        return [
            str(mistakes),
            f"{removed} ({removed / mistakes:.0%})",
            f"{by_chance:.1f}",
            f"{removed / by_chance:.1f}x",
        ]

    def gift_dates(self):
        gifts = [(row, fact) for row, fact in self.rows if "given" in fact and is_right(row, fact)]
        errors = [
            abs(row.since.timestamp() // homes.DAY - fact["given"] // homes.DAY) for row, fact in gifts if row.since
        ]
        near = sum(error <= 3 for error in errors)
        return f"Of {len(gifts)} gifts with the right owner, {len(errors)} have a date, and {near} are within 3 days."


def main():
    if not (households := list(shared_homes())):
        raise SystemExit(f"The data is not in {SHARED}.")
    scores = {name: Scores((vary(*home) for home in households), asks=False) for name, vary in VARIANTS.items()}
    scores["generated homes"] = Scores((homes.Home(seed).log_and_truth() for seed in range(100, 140)), asks=True)
    header = ["", "right", "given", "shared", "sure", "right when sure", "calibration error", "Brier ratio"]
    table(header, [[name, *each.owners()] for name, each in scores.items()])
    asked = {"shared households": Scores(households, asks=True), "generated homes": scores["generated homes"]}
    header = ["", "mistakes", "removed by `questions`", "by random questions", "ratio"]
    table(header, [[name, *each.questions()] for name, each in asked.items()])
    print(scores["generated homes"].gift_dates())


if __name__ == "__main__":
    main()
