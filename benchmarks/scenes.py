"""Score questions about photos, generated from the labels in ../shared/data/holders: python benchmarks/scenes.py

Every second photo is held out. `--tuning` scores the others instead, and `--every N` a part. With WHOSE_ANSWERER set,
`--network` also puts one question of each photo to that network alone.
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import whose
from whose.knowledge.sight import scenery

from tables import table

HOLDERS = Path(__file__).parents[2] / "shared/data/holders"
KINDS = {
    "bag": "bag|handbag|backpack|suitcase",
    "phone": "phone|cell phone",
    **{
        name: name
        for name in ("cup", "bottle", "book", "umbrella", "tie", "remote", "laptop", "hat", "glasses", "watch")
    },
}
KIND_OF = {label: kind for kind, labels in KINDS.items() for label in labels.split("|")}
IN_COCO = "bag", "phone", "cup", "bottle", "book", "umbrella", "tie", "remote", "laptop"
IN_HAND = {"bag", "phone", "cup", "bottle", "book", "umbrella", "remote", "laptop"}
NUMBERS = {word: str(n) for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}  # noqa: SIM905


class Asked(NamedTuple):
    form: str
    text: str
    right: str


def lines(name):
    return [json.loads(line) for line in (HOLDERS / name).read_text().splitlines()]


def questions(photo, labels):
    """For each kind that is there, one that is not is asked about too."""
    draw = random.Random(photo["image"])
    carried = {KIND_OF[row["category"]] for row in labels if row["person_box"] and row["category"] in KIND_OF}
    if photo["image"].startswith("ccp/"):
        for kind, words in {"hat": "wearing a hat", "glasses": "wearing glasses", "bag": "carrying a bag"}.items():
            yield Asked("is she wearing or carrying…?", f"is she {words}?", "yes" if kind in carried else "no")
        return
    counts = Counter(KIND_OF[each["category"]] for each in photo["objects"] if each["category"] in KIND_OF)
    absent = draw.sample([kind for kind in IN_COCO if kind not in counts], min(max(len(counts), 1), 3))
    yield Asked("how many people?", "how many people are there?", str(len(photo["persons"])))
    for kind in [*counts, *absent]:
        yield Asked("is there a…?", f"is there a {kind}?", "yes" if counts[kind] else "no")
    for kind in [*counts, *absent[:1]]:
        yield Asked("how many cups, bags…?", f"how many {kind}s do you see?", str(counts[kind]))
    judged = Counter(KIND_OF.get(row["category"]) for row in labels)
    for kind in sorted(IN_HAND & counts.keys()):
        if kind in carried or judged[kind] == counts[kind]:
            yield Asked("is anybody holding…?", f"is anybody holding a {kind}?", "yes" if kind in carried else "no")
    if all(kind in carried or judged[kind] == counts[kind] for kind in IN_HAND & counts.keys()) and photo["persons"]:
        yield Asked("what are they holding?", "what are they holding?", " ".join(sorted(carried & IN_HAND)))


def given(reply, form):
    if reply.status != "answer":
        return None
    if form.startswith("what"):
        return " ".join(sorted({KIND_OF.get(name) for name in reply.answer} & IN_HAND))
    return reply.answer[0]


def surveying_once():
    """The home stays empty, so a photo's survey is the same for each question."""
    survey, last = scenery.survey, {}

    def remembered(picture, *arguments):
        if (key := picture.image.tobytes()) not in last:
            last.clear()
            last[key] = survey(picture, *arguments)
        return last[key]

    return mock.patch.object(scenery, "survey", remembered)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--network", action="store_true")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    labels, photos = defaultdict(list), lines("images.jsonl")
    for row in lines("labels.jsonl"):
        labels[row["image"]].append(row)
    answers = defaultdict(Counter)
    for photo in photos[::2]:
        for each in questions(photo, labels[photo["image"]]):
            answers[each.form][each.right] += 1
    commonest = {form: counts.most_common(1)[0][0] for form, counts in answers.items()}

    scores, beside, seconds = defaultdict(list), [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        whose.KnowledgeBase(folder, create=True, models=whose.Models(answerer="")) as kb,
        surveying_once(),
    ):
        for photo in photos[not options.tuning :: 2 * options.every]:
            asked, path = list(questions(photo, labels[photo["image"]])), HOLDERS / photo["image"]
            began, results = time.process_time(), {}
            for each in asked:
                results[each] = answer = given(kb.ask(each.text, image=path), each.form)
                for form in (each.form, "all"):
                    scores[form].append((answer == each.right, commonest[each.form] == each.right, answer is None))
            seconds.append(time.process_time() - began)
            if options.network:
                each = random.Random(photo["image"]).choice(
                    [each for each in asked if not each.form.startswith("what")]
                )
                beside.append((results[each] == each.right, by_the_network(path, each.text) == each.right))

    scores["all"] = scores.pop("all")
    rows = [(form, str(len(marks)), *map(share, zip(*marks, strict=True))) for form, marks in scores.items()]
    table(("question", "asked", "right", "the commonest answer", "no answer"), rows)
    print(f"A photo and its questions take {sorted(seconds)[len(seconds) // 2]:.1f} s of processor time.")
    if beside:
        ours, theirs = map(share, zip(*beside, strict=True))
        print(f"Of {len(beside)} questions, perception gets {ours} right, and the network alone {theirs}.")


def by_the_network(path, question):
    from whose.adapters.photos import read_photo
    from whose.perception.answerer import load_answerer

    answer = load_answerer(whose.Models().answerer).answer(read_photo(path), question)
    return NUMBERS.get(answer, "0" if answer == "none" else answer)


def share(marks):
    return f"{sum(marks) / len(marks):.2f}"


if __name__ == "__main__":
    main()
