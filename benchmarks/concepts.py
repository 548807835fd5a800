"""Score the concepts on ../shared/data/instances, with views that they were not taught on.

python benchmarks/concepts.py [--part dreambooth|eth80]. Each thing's first two photos teach, and the others test.
The words below are model-labelled.
"""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import combinations, pairwise, permutations
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np

import whose
from whose.adapters.photos import read_photo
from whose.perception.geometry import Box, cut_out, unit
from whose.perception.networks.network import Network

from tables import table

INSTANCES = Path(__file__).parents[2] / "shared/data/instances"
NOUNS = {"backpack": "bag", "stuffed animal": "toy", "toy car": "toy", "sneaker": "shoes", "boot": "boots"}
COLOURS = {
    "white": "berry_bowl colorful_sneaker dog dog3 fancy_boot shiny_sneaker wolf_plushie cup1 cup2 cup3 cup4 cup5 cup6",
    "brown": "bear_plushie dog dog2 dog5 grey_sloth_plushie poop_emoji teapot car3 cup5",
    "grey": "backpack_dog grey_sloth_plushie wolf_plushie car5",
    "red": "backpack monster_toy",
    "yellow": "clock duck_toy car1 car6",
    "orange": "dog dog2 car3 cup5",
    "blue": "can car5",
    "green": "car2",
    "pink": "pink_sunglasses",
    "black": "car7",
}
"""Each that somebody might fairly call it."""
WORDS_FOR_TUNING = {
    "furry": "dog dog2 dog3 dog5",
    "plain": "cup1 cup2 cup3 cup6",
    "sunny": "duck_toy clock car1 car6",
    "cuddly": "bear_plushie grey_sloth_plushie wolf_plushie monster_toy",
}
WORDS = {
    "speedy": "car1 car2 car3 car5 car6 car7",
    "strappy": "backpack backpack_dog",
    "trendy": "colorful_sneaker shiny_sneaker fancy_boot",
    "chocolatey": "bear_plushie poop_emoji teapot dog5",
    "snowy": "dog3 fancy_boot cup1 cup2 cup3 cup6 cup4 colorful_sneaker",
    "cherry": "backpack monster_toy",
    "squat": "cup3 cup5 cup6",
    "ginger": "dog dog2 car3 cup5",
}
TITLES = """gym school holiday garden beach office picnic camping party travel winter summer birthday hiking fishing
bedtime rainy football tennis swimming ballet piano museum market library harbour canal meadow orchard castle island
valley"""


class Instance(NamedTuple):
    name: str
    noun: str
    word: str
    taught: list[Path]
    unseen: list[Path]


def instances(part):
    photos = defaultdict(list)
    with (INSTANCES / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            photos[row["instance"], NOUNS.get(row["category"], row["category"])].append(INSTANCES / row["image"])
    found = []
    for ((name, noun), paths), word in zip(photos.items(), TITLES.split(), strict=True):
        paths = paths[4::2] if len(paths) == 12 else paths  # From the side, as a robot sees things.
        found += [Instance(name, noun, word, paths[:2], paths[2:])] * (part in str(paths[0].parent.parent.name))
    return found


@contextmanager
def a_home():
    with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
        kb.mark("ann", "resident")
        yield kb


def running_networks_once():
    run, outputs = Network.__call__, {}

    def remembered(network, pictures):
        key = network.fingerprint, hash(b"".join(each.tobytes() for each in pictures))
        return outputs.get(key) or outputs.setdefault(key, run(network, pictures))

    return mock.patch.object(Network, "__call__", remembered)


def show(kb, sentence, photo, known_as):
    """The item that it is taken for, and how many questions that took. They are answered truly."""
    reply, questions = kb.ask(sentence, speaker="ann", image=photo), 0
    while reply.status == "clarify" and reply.options and questions < 3:
        is_of_the_picture = reply.say.startswith("Which one")
        answer = known_as if known_as in reply.options else "yes" if "yes" in reply.options else "a new one"
        reply, questions = kb.ask(reply.options[0] if is_of_the_picture else answer, speaker="ann"), questions + 1
    return (reply.say.split()[1] if reply.status == "noted" else None), questions


def whole(photo, network):
    image = read_photo(photo)
    return unit(network([cut_out(image, Box.of(image), 224)])[1].ravel())


def described(kb, thing, photo, things):
    """Only the first word that it gives counts."""
    say = kb.ask("what do you see?", speaker="ann", image=photo).say
    words = {each.word for each in things}
    if not (word := next((each for each in say.split() if each in words), None)):
        return "none"
    return ("right" if word == thing.word else "wrong") + " guess" * ("may be" in say.partition(f" {word} ")[0])


def naming_and_colours(things, forms):
    """One remark for each thing, and then a second. All are in one home."""
    rows, items, strangers = [], {}, Counter()
    with a_home() as kb:
        for remarks in (1, 2):
            asked = 0
            for each in things:
                if remarks == 1:
                    strangers.update(described(kb, each, photo, things) for photo in each.unseen)
                sentence = f"this is my {each.word} {each.noun}"
                item, questions = show(kb, sentence, each.taught[remarks - 1], items.get(each.name))
                is_anothers = item in items.values()
                items[each.name] = items.get(each.name) or (None if is_anothers else item)
                asked += bool(questions)
            marks, nearest = Counter(), []
            for each, photo in ((thing, photo) for thing in things for photo in thing.unseen):
                marks[described(kb, each, photo, things)] += 1
                best = max(things, key=lambda other: max(forms[photo] @ forms[p] for p in other.taught[:remarks]))
                nearest.append(best is each)
            picked = [kb.ask(f"take my {each.word} {each.noun}", speaker="ann").goals for each in things]
            commands = [
                [goal.item for goal in goals] == [items[each.name]] for each, goals in zip(things, picked, strict=True)
            ]
            shares = (
                f"{marks[each] / marks.total():.2f}"
                for each in ("right", "right guess", "none", "wrong guess", "wrong")
            )
            rows.append((str(remarks), f"{asked} of {len(things)}", share(commands), *shares, share(nearest)))
        header = "named", 'rightly "may be"', "no word", 'wrongly "may be"', "misnamed", "nearest photo is right"
        table(("remarks", "it asked back", "commands right", *header), rows)
        shares = (f"{strangers[each] / strangers.total():.2f}" for each in ("none", "wrong guess", "wrong"))
        table(("before it is taught", *header[2:5]), [(str(strangers.total()), *shares)])
        colours(kb, things, items)


def colours(kb, things, items):
    def mark(thing, reply):
        is_right = bool(reply.answer) and thing.name in COLOURS.get(reply.answer[0], "").split()
        return (
            is_right,
            reply.status == "answer" and "not sure" not in reply.say,
            thing.name in COLOURS["white"].split(),
        )

    def row(name, marks):
        right, sure, white = zip(*marks, strict=True)
        return name, str(len(marks)), share(sure), share([r for r, s, _ in marks if s]), share(right), share(white)

    rows = []
    for name, some in (("tuned on", things[::2]), ("held out", things[1::2])):
        kept = [mark(each, kb.ask(f"what colour is {items[each.name]}?")) for each in some if items[each.name]]
        shown = [mark(each, kb.ask("what colour is this?", image=photo)) for each in some for photo in each.unseen]
        rows += [row(f"things, {name}", kept), row(f"new photos, {name}", shown)]
    table(("colour of", "asked", "sure", "right when sure", "first word right", 'always "white"'), rows)


def carrying_over(things, forms):
    """A word is said of one or two things. Then another thing of that look is asked for, among three that lack it."""
    means = {each.name: unit(np.mean([forms[photo] for photo in each.unseen], axis=0)) for each in things}
    rows, draw = [], np.random.default_rng(0)
    with a_home() as kb:
        for number, each in enumerate(things):
            kb.enroll(f"thing-{number}", each.unseen, category="toy")
        item = {each.name: f"thing-{number}" for number, each in enumerate(things)}
        for count, (part, words) in (
            (n, each) for n in (1, 2) for each in (("tuned on", WORDS_FOR_TUNING), ("held out", WORDS))
        ):
            marks = defaultdict(list)
            for word, fitting in ((word, [n for n in names.split() if n in item]) for word, names in words.items()):
                others = [name for name in item if name not in fitting]
                for told in combinations(fitting, count) if len(fitting) > count else ():
                    for name in told:
                        assert kb.ask(f"{item[name]} is a {word} one").status == "noted"
                    for wanted in (name for name in fitting if name not in told):
                        among = [wanted, *draw.choice(others, 3, replace=False)]
                        marks[word].append(
                            (
                                *first_guess(kb, word, [item[name] for name in among]),
                                wanted == max(among, key=lambda n: max(means[n] @ means[t] for t in told)),
                            )
                        )
                    for _ in told:
                        kb.undo()
            if marks:
                by_word = np.mean([np.mean(each, axis=0) for each in marks.values()], axis=0)
                rows.append((f"{count}, {part}", str(len(marks)), *(f"{value:.2f}" for value in by_word), "0.25"))
    table(("said of", "words", "guesses the right one", "guesses another", "nearest photo is right", "chance"), rows)


def first_guess(kb, word, among):
    query = "MATCH (i:Item)-[d:describedAs]->(:Concept {name: $word}) RETURN i.name AS item, d.weight AS weight"
    weights = {row["item"]: row["weight"] for row in kb.cypher(query, {"word": word}) if row["item"] in among}
    best = max(reversed(among), key=lambda item: weights.get(item, 0))
    return best == among[0] and best in weights, best != among[0] and best in weights


def drift(things):
    """The word was said of one thing twice, and then once of another of its kind."""
    moved, followed = [], []
    pairs = [(old, new) for old, new in pairwise(things) if old.noun == new.noun]
    for old, new in pairs:
        with a_home() as kb:
            sentence = f"this is my gym {old.noun}"
            first, _ = show(kb, sentence, old.taught[0], None)
            show(kb, sentence, old.taught[1], first)
            second, _ = show(kb, sentence, new.taught[0], None)
            goals = kb.ask(f"take my gym {old.noun}", speaker="ann").goals
            said = [
                " gym " in kb.ask("what do you see?", speaker="ann", image=each.unseen[0]).say for each in (new, old)
            ]
            moved.append((second != first and [goal.item for goal in goals] == [second], *said))
    table(
        ("pairs", "the new one is fetched", "and called so in a new photo", "the old one still is"),
        [(str(len(moved)), *map(share, zip(*moved, strict=True)))],
    )

    plain = {name: colour for colour in ("red", "yellow", "blue", "green") for name in COLOURS[colour].split()}
    coloured = [each for each in things if each.name in plain]
    for old, new in (pair for pair in permutations(coloured, 2) if plain[pair[0].name] != plain[pair[1].name]):
        if (coloured.index(old) + coloured.index(new)) % 3:
            continue
        with a_home() as kb:
            kb.enroll("case-1", old.taught + old.unseen, category="toy")
            answers = []
            for photo in (new.taught + new.unseen)[:4]:
                kb.enroll("case-1", photo, category="toy")
                answers.append(kb.ask("what colour is case-1?").answer[:1] == [plain[new.name]])
            followed.append(answers)
    table(
        ("changes of look", *(f"new colour after {n}" for n in range(1, 5))),
        [(str(len(followed)), *map(share, zip(*followed, strict=True)))],
    )


def share(marks):
    return f"{sum(marks) / max(len(marks), 1):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", default="", choices=["dreambooth", "eth80"])
    parser.add_argument("--only", choices=["naming", "carrying", "drift"])
    options = parser.parse_args()
    things = instances(options.part)
    with running_networks_once():
        network = Network(whose.Models().embedder, "embedder")
        forms = {photo: whole(photo, network) for each in things for photo in each.taught + each.unseen}
        if options.only in (None, "naming"):
            naming_and_colours(things, forms)
        if options.only in (None, "carrying"):
            carrying_over(things, forms)
        if options.only in (None, "drift"):
            drift(things)


if __name__ == "__main__":
    main()
