"""Score whereabouts, the next activity and suggestions on the simulated routines. It prints tables of docs/figures.md.

Every method learns from the training days, and is given the same facts of the test day so far. The settings of ours and
of the boosting were chosen on training days: `--validation` takes the last ten of those for the test.
It takes about five minutes; each part of `--only` under one, but for the store, which `--store-days 3` shortens.
"""

import argparse
import csv
import io
import json
import os
import random
import tempfile
import time
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from datetime import datetime, timezone
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

import whose
from whose.ontology.stays import Stay
from whose.ontology.times import DAY, HOUR, MINUTE, to_datetime
from whose.reasoning.odds import ranked
from whose.reasoning.routines.days import DAWN, Doing, day_at, touches_of, with_things
from whose.reasoning.routines.schedule import Schedule
from whose.reasoning.trails import Trail

from tables import table

DATA = Path(__file__).parents[2] / "shared/data/routines"
WAIT = 3 * HOUR
BOOSTING_FOR_PLACES = {"max_depth": 6, "max_iter": 60, "l2_regularization": 5}
BOOSTING_FOR_ACTIVITIES = {"learning_rate": 0.05, "max_depth": 4, "l2_regularization": 5, "max_features": 0.3}
OURS, BOOSTING, MARKOV = "whose", "gradient boosting", "Markov chain by hour"


class Household:
    def __init__(self, folder, is_validation):
        moves, activities = (list(csv.DictReader((folder / name).open())) for name in ("moves.csv", "activities.csv"))
        if is_validation:
            moves, activities = ([row for row in rows if row["split"] == "train"] for rows in (moves, activities))
        self.name, self.moves = folder.name, defaultdict(list)
        for row in moves:
            moment, theirs = _read(row["time"]), self.moves[row["item"]]
            if theirs and theirs[-1].start == moment:
                theirs.pop()  # The later row is the later move.
            theirs.append(Stay(moment, moment, row["place"]))
        touches = [each for item, stays in self.moves.items() for each in touches_of(item, stays)]
        doings = [Doing(_read(row["start"]), _read(row["end"]), row["activity"]) for row in activities]
        self.doings = with_things(doings, touches)
        tested = [day_at(each.start) for each, row in zip(doings, activities, strict=True) if row["split"] == "test"]
        self.days = range(day_at(doings[0].start), day_at(doings[-1].start) + 1)
        self.test_days = range(min(tested, default=self.days.stop - 10), self.days.stop)
        self.training_days = range(self.days.start, self.test_days.start)

    def moves_by(self, item, moment):
        return self.moves[item][: bisect_right(self.moves[item], moment, key=lambda stay: stay.start)]


def _read(written):
    return round(datetime.fromisoformat(written).replace(tzinfo=timezone.utc).timestamp() * 1000)


def dawn(day):
    return day * DAY + DAWN


# Whereabouts


class Search(NamedTuple):
    """An item is seen, and is sought three hours later. `today` are its moves up to then."""

    item: str
    seen: int
    today: list
    truth: str

    @property
    def place(self):
        return self.today[-1].place


def searches(home, days, at_a_glance, wait=WAIT):
    """Seen as it is moved, or on every half hour. Its place before the day's first move is not in the data."""
    for day in days:
        for item in home.moves:
            today = [each for each in home.moves_by(item, dawn(day + 1)) if each.start >= dawn(day)]
            glances = range(dawn(day), dawn(day + 1), 30 * MINUTE)
            for seen in glances if at_a_glance else (each.start for each in today):
                if (so_far := [each for each in today if each.start <= seen]) and seen + wait <= (day + 1) * DAY:
                    yield Search(item, seen, so_far, home.moves_by(item, seen + wait)[-1].place)


def forecast(stays, search):
    sightings = [*stays, Stay(search.seen, search.seen, search.place)]
    return ranked(Trail(sightings).odds_at(search.seen + WAIT))


def place_rankers(home):
    """Each gives an order of places for each search. What a method leaves out is tried as for last-seen."""
    learned = {item: home.moves_by(item, dawn(home.test_days.start)) for item in home.moves}
    training = [each for kind in (False, True) for each in searches(home, home.training_days, kind)]
    chain, usual = defaultdict(Counter), defaultdict(Counter)
    for each in training:
        chain[each.item, each.place, each.seen % DAY // HOUR][each.truth] += 1
        chain[each.item, each.place][each.truth] += 1
        usual[each.item][each.truth] += 1
    everywhere = sorted({stay.place for stays in home.moves.values() for stay in stays})
    numbers = defaultdict(lambda: len(numbers))

    def features(search):
        before = search.today[-2].place if search.today[1:] else ""
        names = [numbers[each] for each in (search.item, search.place, before)]
        return [*names, search.seen % DAY, search.seen - search.today[-1].start, len(search.today)]

    boosting = HistGradientBoostingClassifier(
        categorical_features=[0, 1, 2], early_stopping=False, random_state=0, **BOOSTING_FOR_PLACES
    ).fit(np.array(list(map(features, training))), [each.truth for each in training])

    def ours(search):
        return forecast([*learned[search.item], *search.today], search)

    def markov(search):
        key = search.item, search.place
        return [*ranked(chain[(*key, search.seen % DAY // HOUR)]), *ranked(chain[key])] if key in chain else []

    def boosted(some):
        return [
            boosting.classes_[np.argsort(-row)] for row in boosting.predict_proba(np.array(list(map(features, some))))
        ]

    def completed(rank):
        return lambda some: [
            list(dict.fromkeys([*order, each.place, *ranked(usual[each.item]), *everywhere]))
            for each, order in zip(some, rank(some), strict=True)
        ]

    rankers = {
        "last seen, then its usual places": lambda some: [[]] * len(some),
        MARKOV: lambda some: map(markov, some),
        BOOSTING: boosted,
        OURS: lambda some: map(ours, some),
    }
    return {name: completed(rank) for name, rank in rankers.items()}


def place_scores(results):
    """Of pairs of a search and the wrong places tried."""
    moved = [wrong for search, wrong in results if search.truth != search.place]
    groups = [wrong for _, wrong in results], moved
    return [
        *(f"{mean(wrong == 0 for wrong in each):.3f}" for each in groups),
        *(f"{mean(each):.3f}" for each in groups),
    ]


PLACE_COLUMNS = ["right, all", "right, moved", "wrong places, all", "wrong places, moved"]


def whereabouts(homes):
    rankers = [place_rankers(home) for home in homes]
    for at_a_glance, title in ((False, "seen as it is moved"), (True, "seen on every half hour")):
        results = defaultdict(list)
        for home, theirs in zip(homes, rankers, strict=True):
            some = list(searches(home, home.test_days, at_a_glance))
            for name, rank in theirs.items():
                results[name] += ((each, order.index(each.truth)) for each, order in zip(some, rank(some), strict=True))
        moved = sum(each.truth != each.place for each, _ in results[OURS])
        header = [f"{title} ({len(results[OURS]):,}, of which {moved:,} moved)", *PLACE_COLUMNS]
        table(header, [[name, *place_scores(each)] for name, each in results.items()])


def with_little_to_go_on(homes):
    """Ours alone, from less than the whole log: each item glimpsed at random, every two hours on average."""
    chance, results = random.Random(0), defaultdict(list)
    for home in homes:
        glimpses = defaultdict(list)
        for each in searches(home, home.days, at_a_glance=True, wait=0):
            if chance.random() < 1 / 4:
                glimpses[each.item].append(Stay(each.seen, each.seen, each.place))
        for search in list(searches(home, home.test_days, at_a_glance=True))[::3]:
            moves = home.moves_by(search.item, search.seen)
            for name, stays in {
                "every move": moves,
                "every move of the last three days": [each for each in moves if each.start > search.seen - 3 * DAY],
                "a glimpse every two hours": [each for each in glimpses[search.item] if each.start < search.seen],
                "nothing: last seen": [],
            }.items():
                order = forecast(stays, search)
                results[name].append((search, [*order, search.truth].index(search.truth)))
    table(["learned from", *PLACE_COLUMNS[:2]], [[name, *place_scores(each)[:2]] for name, each in results.items()])


# The next activity


def steps(doings, days):
    """As each activity ends: those of the last while, and the one that follows."""
    ends = (at for at, doing in enumerate(doings[:-1], 1) if day_at(doing.start) in days)
    return [(doings[max(0, at - 60) : at], doings[at].activity) for at in ends]


def schedule_by(doings, day, earlier=None):
    return Schedule([each for each in doings if each.start < dawn(day)], dawn(day), earlier)


def guess(schedule, lately):
    return next((each.name for each in schedule.outlook(lately, lately[-1].end).activities()), None)


def cpu_time(work, runs):
    times = []
    for _ in range(runs):
        began, result = time.process_time(), work()
        times.append(time.process_time() - began)
    return min(times), result


def activity_scores(home):
    """By method: whether each guess was right, and the seconds to learn the last training day."""
    names = sorted({each.activity for each in home.doings})

    def features(lately):
        last, began = lately[-1], {each.activity: each.start for each in lately}
        done = Counter(each.activity for each in lately if day_at(each.start) == day_at(last.start))
        ago = (min(last.end - began.get(name, 0), DAY) for name in names)
        before = [names.index(each.activity) for each in (last, lately[-2:][0])]
        return [*before, last.end - dawn(day_at(last.start)), *(done[name] for name in names), *ago]

    training, test = steps(home.doings, home.training_days)[:-1], steps(home.doings, home.test_days)
    chain = defaultdict(Counter)
    for lately, label in training:
        last, hour = lately[-1].activity, lately[-1].end % DAY // HOUR
        for key, weight in (((last, hour), 1), (hour, 0.02), (last, 0.001)):
            chain[key][label] += weight

    def markov(last):
        hour = last.end % DAY // HOUR
        return next(iter(ranked(chain[last.activity, hour] + chain[hour] + chain[last.activity])), None)

    rows, labels = np.array([features(lately) for lately, _ in training]), [label for _, label in training]
    model = HistGradientBoostingClassifier(categorical_features=[0, 1], random_state=0, **BOOSTING_FOR_ACTIVITIES)
    refit, boosting = cpu_time(lambda: model.fit(rows, labels), 1)
    yesterday = schedule_by(home.doings, home.test_days.start - 1)
    update, schedule = cpu_time(lambda: schedule_by(home.doings, home.test_days.start, yesterday), 5)
    guesses = {
        "what followed it last time": [_last_sequel(lately) for lately, _ in test],
        MARKOV: [markov(lately[-1]) for lately, _ in test],
        BOOSTING: boosting.predict(np.array([features(lately) for lately, _ in test])),
        OURS: [guess(schedule, lately) for lately, _ in test],
    }
    right = {
        name: [bool(one == label) for one, (_, label) in zip(some, test, strict=True)] for name, some in guesses.items()
    }
    return right, {BOOSTING: refit, OURS: update}


def _last_sequel(lately):
    return {first.activity: then.activity for first, then in pairwise(lately)}.get(lately[-1].activity)


def next_activity(homes):
    rights, seconds = zip(*map(activity_scores, homes), strict=True)
    rows = [
        [
            name,
            *(f"{mean(each[name]):.3f}" for each in rights),
            f"{mean(one for each in rights for one in each[name]):.3f}",
            f"{mean(each[name] for each in seconds) * 1000:,.0f} ms" if name in seconds[0] else "",
        ]
        for name in rights[0]
    ]
    count = sum(len(each[OURS]) for each in rights)
    table([f"next activity ({count})", *(home.name for home in homes), "all", "to learn one more day"], rows)


def changed_routine(homes):
    """Two weeks before the end, one person takes up another's routine, or their own two hours later."""
    results = defaultdict(lambda: defaultdict(list))
    for home, other in pairwise([*homes, homes[0]]):
        first = home.days.stop - 14
        later = [each._replace(start=each.start + 2 * HOUR, end=each.end + 2 * HOUR) for each in home.doings]
        for change, new in (("another household's", other.doings), ("two hours later", later)):
            lived = [each for each in home.doings if each.start < dawn(first)]
            lived += (each for each in new if each.start >= dawn(first))
            before, settled = schedule_by(lived, first), schedule_by(new, first)
            for day in range(first, first + 14):
                following = schedule_by(lived, day, before)
                span = next(name for name, last in (("1-3", 3), ("4-7", 7), ("8-14", 14)) if day < first + last)
                for name, schedule in (
                    (OURS, following),
                    ("old routine kept", before),
                    ("new one long known", settled),
                ):
                    right = (guess(schedule, lately) == label for lately, label in steps(lived, [day]))
                    results[change, name][span] += right
    rows = [[*key, *(f"{mean(each):.3f}" for each in spans.values())] for key, spans in results.items()]
    table(["new routine", "next activity", "days 1-3", "days 4-7", "days 8-14"], rows)


# Through the store


class Replay:
    """One household's sightings come in as its days go by, and all is asked of the public API."""

    def __init__(self, home, kb, seconds):
        self._home, self._kb, self._seconds = home, kb, seconds
        moves = [
            (stay.start, {"time": stay.start, "item": item, "place": stay.place})
            for item, stays in home.moves.items()
            for stay in stays
        ]
        # The activity that begins as another ends is what is asked for, so it comes in just after.
        doings = [
            (each.start + 1, {"time": each.start, "end": each.end, "person": "ann", "activity": each.activity})
            for each in home.doings
        ]
        self._waiting = deque(sorted(moves + doings, key=itemgetter(0)))

    def run(self, days, results):
        home, sought, offered = self._home, defaultdict(list), defaultdict(list)
        for each in searches(home, days, at_a_glance=False):
            sought[each.seen].append(each)
        sequels = {lately[-1].end: label for lately, label in steps(home.doings, days)}
        rounds = range(dawn(days.start), dawn(days.stop), 15 * MINUTE)
        for now in sorted({*sought, *sequels, *rounds}):
            self._ingest_up_to(now)
            for search in sought[now]:
                order = [each.place for each in self._call("whereabouts", now + WAIT, search.item).places]
                results["places"].append((search, [*order, search.truth].index(search.truth)))
            if now in sequels:
                results["next"].append(self._call("routine", now, "ann").next[0].activity == sequels[now])
            for each in self._call("suggest", now) if now in rounds else ():
                offered[each.goal.item].append(now)
        uses = [(each.start, thing) for each in home.doings if day_at(each.start) in days for thing in each.things]
        for item, times in offered.items():
            results["offers"] += (any(it == item and 0 <= start - now <= HOUR for start, it in uses) for now in times)
        results["uses"] += (any(0 <= start - now <= HOUR for now in offered[thing]) for start, thing in uses)

    def _ingest_up_to(self, now):
        lines = []
        while self._waiting and self._waiting[0][0] <= now:
            lines.append(json.dumps(self._waiting.popleft()[1]))
        if lines:
            self._kb.ingest(io.StringIO("\n".join(lines)))

    def _call(self, name, moment, *arguments):
        took, result = cpu_time(lambda: getattr(self._kb, name)(*arguments, at=to_datetime(moment)), 1)
        self._seconds[name].append(took)
        return result


def through_the_store(homes, days):
    """Unlike the others, it learns the test days as they pass. Suggestions are asked for every quarter of an hour."""
    results, seconds = defaultdict(list), defaultdict(list)
    for home in homes:
        with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
            Replay(home, kb, seconds).run(home.test_days[:days], results)
    table(
        [f"through the store ({len(results['places']):,})", *PLACE_COLUMNS], [[OURS, *place_scores(results["places"])]]
    )
    titles = {
        "next": "next activities that were right",
        "offers": "suggestions that were wanted within the hour",
        "uses": "uses of things that were offered in the hour before",
    }
    rows = [[title, f"{mean(results[key] or [0]):.3f} of {len(results[key]):,}"] for key, title in titles.items()]
    rows += ([f"`{name}` after new sightings", f"{np.median(each) * 1000:.0f} ms"] for name, each in seconds.items())
    table(["through the store", ""], rows)


def main():
    parts = {
        "places": whereabouts,
        "sparse": with_little_to_go_on,
        "activities": next_activity,
        "change": changed_routine,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*parts, "store"], help="one part")
    parser.add_argument("--data", type=Path, default=DATA, help="a folder with a folder for each household")
    parser.add_argument("--validation", action="store_true", help="test on the last ten training days")
    parser.add_argument("--store-days", type=int, default=10, help="how many test days go through the store")
    options = parser.parse_args()
    homes = [Household(file.parent, options.validation) for file in sorted(options.data.glob("*/moves.csv"))]
    if not homes:
        raise SystemExit(f"The data is not in {options.data}.")
    os.environ["TZ"] = "UTC"  # The data's clocks never change.
    time.tzset()
    with threadpool_limits(1):
        for name, part in (parts | {"store": lambda homes: through_the_store(homes, options.store_days)}).items():
            if options.only in (None, name):
                part(homes)


if __name__ == "__main__":
    main()
