"""Scenes given by their labels, for testing the conversation without the networks."""

import zlib

import numpy as np

from whose import Reply
from whose.ontology.scenes import Scene, Sight, Thing
from whose.perception.things import palette
from whose.store import galleries

MODEL = "labelled"
KINDS = ["backpack", "book", "cup", "handbag", "hat", "phone", "shoes"]


def views(form, colour, count=1, seed=0):
    """Things that share words of `form` are alike. `colour` fills nine tenths of them."""
    rows = np.zeros((count, 64 + palette.BINS + 4), np.float32)
    for word in form.split():
        rows[:, palette.FORM] += np.random.default_rng(zlib.crc32(word.encode())).normal(size=64)
    rows[:, palette.FORM] += np.random.default_rng(seed).normal(0, 0.1, (count, 64))
    rows[:, palette.FORM] /= np.linalg.norm(rows[:, palette.FORM], axis=1, keepdims=True)
    bins = palette.colour_shares(np.eye(rows.shape[1], dtype=np.float32)[palette.COLOUR])
    for name, share in (("white", 0.1), *((each, 0.9 / len(colour.split())) for each in colour.split())):
        rows[:, palette.COLOUR][:, bins[:, palette.BASIC_COLOURS.index(name)].argmax()] += share
    rows[:, palette.COLOUR] **= 0.5
    return rows


def thing(category, colour="white", item=None, *, by=None, how="holds", x=0, form=None, seed=0, **more):
    rows = galleries.as_bytes(views(form or category, colour, seed=seed))
    return Thing(category, (x, 0, x + 9, 9), rows, item, carrier=by, relation=None if by is None else how, **more)


def scene(people, *things, source="photo", place=None):
    return Scene(source, people, list(things), place, MODEL, KINDS)


def ask(kb, text, seen, speaker="ann", at=None, learn=True):
    """As `kb.ask` does it, looking only if the home wants that, and with no network to guess."""
    sight = Sight(None, seen.source)
    while not isinstance(
        reply := (outcome := kb._ask_in_view(text, speaker, at, None, None, learn, sight)).reply, Reply
    ):
        is_a_guess = outcome.look.wanted == "guess"
        looked = Scene(**{**vars(sight.scene or Scene(seen.source)), "guess": ""}) if is_a_guess else seen
        sight = Sight(None, seen.source, looked, outcome.look.stops)
    return reply


def let_the_camera_learn(kb, item, rows):
    """After the views that it has of the item, as a watch adds them."""
    exchange = kb._registry.exchange_looks
    known = exchange("things", MODEL, {}, {}).changed
    rows = np.concatenate([galleries.from_bytes(known[item]), rows]) if item in known else rows
    checksums = {name: zlib.crc32(each) for name, each in known.items()}
    assert exchange("things", MODEL, checksums, {item: galleries.as_bytes(rows)}).took_all
