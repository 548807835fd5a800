"""How quick the page is in Chromium, with 20 generated items and with 2,000. It takes about a minute.

It prints a table of docs/figures.md.
"""

import io
import json
import random
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import whose
from whose.knowledge.sight.registry import Registry
from whose.ontology import times
from whose.ontology.snaps import Snap

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import browsing
from tables import table

SIZES = (20, 2000)
PEOPLE = ("ann", "bob", "cy", "dev", "eve")
KINDS = ("book", "cup", "hat", "pen", "toy")
PLACES = ("kitchen", "study", "hall")
DAYS, REPEATS = 10, 5
BYTES_A_PICTURE = 7000

TIMED = """async ([action, selector, text]) => {
    const began = performance.now();
    if (action.hash) location.hash = action.hash;
    if (action.search !== undefined) {
        Object.assign(document.querySelector(".search"), { value: action.search }).dispatchEvent(new Event("input"));
    }
    const isThere = () => document.querySelector(selector)?.textContent.includes(text);
    do await new Promise(requestAnimationFrame); while (!isThere());
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
}"""


def fill(kb, size):
    chance, now, rows = random.Random(0), datetime.now().astimezone(), []
    items = {f"{chance.choice(KINDS)}-{number}": chance.choice(PEOPLE) for number in range(1, size)} | {"keys": "ann"}
    for item, owner in items.items():
        for day in range(DAYS):
            person = owner if chance.random() > 0.1 else chance.choice(PEOPLE)
            when = now - timedelta(days=day + 1, hours=chance.uniform(0, 12))
            rows.append({"time": when.isoformat(), "person": person, "item": item, "place": chance.choice(PLACES)})
    kb.ingest(io.StringIO("\n".join(map(json.dumps, rows))))
    # They are fetched like real ones, but not decoded.
    snaps = [Snap("item", "", item, b"\xff\xd8\xff" + chance.randbytes(BYTES_A_PICTURE)) for item in items]
    Registry(kb._link).offer_pictures(snaps, times.now())


def measure(kb, tab):
    def timed(action, selector, text=""):
        return tab.evaluate(TIMED, [action, selector, text])

    def opening():
        tab.goto("about:blank")
        began = time.perf_counter()
        tab.goto(address)
        timed({}, ".card")
        return 1000 * (time.perf_counter() - began)

    def searching():
        timed({"search": "nothing"}, ".state")
        return timed({"search": "keys"}, ".card", "keys")

    def view(name, selector):
        timed({"hash": "#/more"}, "h1", "More")
        return timed({"hash": f"#/{name}"}, selector)

    def following(number):
        time.sleep(1.3)  # As in a home where something happens now and then.
        began = time.perf_counter()
        kb.observe("ann", "keys", place=f"shelf {number}")
        timed({}, ".card", f"Shelf {number}")
        return 1000 * (time.perf_counter() - began)

    timed({}, ".card")
    address, repeats = tab.url, range(REPEATS)
    yield "opening it, to the first cards", median(opening() for _ in repeats)
    yield "a search", median(searching() for _ in repeats)
    yield "from a sighting to its card", median(map(following, repeats))
    yield "an item's cycles, the first time in a run", view("thing/keys", ".cycles")
    yield "an item's reason and timeline", median(view("thing/keys", ".timeline") for _ in repeats)
    yield "the heat map", median(view("matrix", ".matrix") for _ in repeats)
    yield "the questions", median(view("checks", ".check, .state") for _ in repeats)


def main():
    rows = {}
    with browsing.chromium() as browser:
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
                fill(kb, size)
                with whose.Service(kb) as service, browsing.tab_at(browser, service.sign_in_link()) as tab:
                    for name, taken in measure(kb, tab):
                        rows.setdefault(name, []).append(f"{taken:,.0f} ms")
    table(["", *(f"{size:,} items" for size in SIZES)], ([name, *each] for name, each in rows.items()))


if __name__ == "__main__":
    main()
