"""Judging what a home learned from staged footage, through its public interface.

A learned person or item is tied to a real one by the scenes in which it was recorded, never by its looks.
"""

import csv
import io
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from scipy.optimize import linear_sum_assignment

from .props import Prop


class Handling(NamedTuple):
    """One that was staged, and how it was recorded."""

    face: int
    prop: Prop
    item: str
    people: set[str]


@dataclass(frozen=True)
class Score:
    right_owner: float
    right_and_apart: float
    """As `right_owner`, but two of one owner's props that became one item count as one right and one wrong.

    Twins are left out of both, and of `wrong`, `merged` and `sure_and_wrong`: nothing could tell them apart.
    """
    wrong: list[Prop]
    merged: list[Prop]
    """Those that were mostly recorded as an item that is mostly another prop."""
    sure_and_wrong: list[str]
    identities_per_item: float
    identities_per_person: float
    recorded: float
    with_wrong_person: float
    """Like `recorded`, a share of all staged handlings."""
    twin_rows: list
    """The rows of `owners` that stand for a twin."""


def score(script, kb):
    seen, rows = _seen_in_scenes(script.scenes, kb), {row.item: row for row in kb.owners()}
    faces, handlings = _matched(script.scenes, seen)
    face_of, person_for = _ties(faces)
    prop_of, item_for = _ties(Counter((each.item, each.prop) for each in handlings))
    distinct = [prop for prop in script.owners if prop not in script.twins]
    merged = [prop for prop in distinct if prop in item_for and prop_of[item_for[prop]] != prop]

    def has_right_owner(prop):
        row, face = rows.get(item_for.get(prop)), script.owners[prop]
        return row and face_of.get(row.owner) == face and row.owner == person_for[face]

    def is_sure_and_wrong(row):
        prop = prop_of.get(row.item)
        return row.sure and prop in distinct and face_of.get(row.owner) != script.owners[prop]

    wrong = [prop for prop in distinct if not has_right_owner(prop)]
    twin_items = {item for item, prop in prop_of.items() if prop in script.twins} | {*map(item_for.get, script.twins)}
    staged = sum(len(scene.walks) for scene in script.scenes)
    return Score(
        right_owner=1 - len(wrong) / len(distinct),
        right_and_apart=1 - len({*wrong, *merged}) / len(distinct),
        wrong=wrong,
        merged=merged,
        sure_and_wrong=[item for item, row in rows.items() if is_sure_and_wrong(row)],
        identities_per_item=_count(kb, "Item") / len(script.owners),
        identities_per_person=_count(kb, "Person") / len({*script.owners.values()}),
        recorded=len(handlings) / staged,
        with_wrong_person=sum(any(face_of[name] != each.face for name in each.people) for each in handlings) / staged,
        twin_rows=[row for item, row in rows.items() if item in twin_items],
    )


def _seen_in_scenes(scenes, kb):
    """For each scene, who held each item. What is worn is no prop."""
    log, starts = io.BytesIO(), [scene.start for scene in scenes]
    kb.export(log, "csv")
    seen = [defaultdict(set) for _ in scenes]
    for row in csv.DictReader(io.StringIO(log.getvalue().decode("utf-8-sig"))):
        if row["relation"] == "holds":
            seen[bisect_right(starts, datetime.fromisoformat(row["time"])) - 1][row["item"]].add(row["person"])
    return seen


def _matched(scenes, seen):
    """How well each learned person agrees with each face, and the handlings that were recorded.

    In a scene, items and props are paired one to one so that they agree best over all scenes. The holder only
    breaks ties, or two people with each other's cups would look right.
    """
    faces, props = Counter(), Counter()
    for scene, holders in zip(scenes, seen, strict=True):
        for walk in scene.walks:
            share = 1 / len(scene.walks)
            faces.update({(person, walk.actor.face): share for people in holders.values() for person in people})
            props.update({(item, walk.prop): share for item in holders})

    def agreement(item, people, walk):
        return props[item, walk.prop] + 1e-4 * max(faces[person, walk.actor.face] for person in people)

    handlings = []
    for scene, holders in zip(scenes, seen, strict=True):
        if found := list(holders.items()):
            table = [[agreement(*each, walk) for each in found] for walk in scene.walks]
            for walk, each in zip(*linear_sum_assignment(table, maximize=True), strict=True):
                handlings.append(Handling(scene.walks[walk].actor.face, scene.walks[walk].prop, *found[each]))
    # Time alone cannot place somebody who was only ever seen in the same company.
    for each in handlings:
        faces.update({(person, each.face): 1e-4 for person in each.people})
    return faces, handlings


def _ties(agreement):
    """The real one that each learned one mostly is, and the learned one that each real one mostly became."""
    real_of, learned_for = {}, {}
    for learned, real in sorted(agreement, key=lambda pair: (-agreement[pair], pair)):
        real_of.setdefault(learned, real)
        learned_for.setdefault(real, learned)
    return real_of, learned_for


def _count(kb, kind):
    return len(kb.sparql(f"SELECT DISTINCT ?it {{ ?it a whose:{kind} }}").bindings)
