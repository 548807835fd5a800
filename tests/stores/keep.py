"""Keeps a made-up home as this release stores it, for every later release to open: `python tests/stores/keep.py`.

Run it after raising FORMAT. Once a format is released, its files here are never written again.
"""

import csv
import io
import json
import os
import socket
import sys
import tarfile
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

import numpy as np

import whose
from whose.ontology.documents import to_json
from whose.store import galleries
from whose.store.folder import FORMAT

HOST, MODEL = "robot", "made-up"
_FIRST_DAY = datetime(2026, 3, 2, 8, tzinfo=timezone.utc)
_OWNERS = {"cup-1": "ann", "cup-2": "bob", "keys-1": "ann", "phone-1": "bob", "hat-1": "cy", "thermos-1": "cy"}
_CLEAR_CUT = ["blue cup", "cup-2", "keys-1", "phone-1", "hat-1", "remote-1"]
_SAID = [
    ("ann", "cup-2 is mine"),
    ("ann", "my keys are in the hall"),
    ("bob", "cup-2 is red"),
    ("bob", "call me Bobby"),
    ("ann", "Cy is my sister"),
    ("bob", "nobody else may move my phone"),
    ("ann", "bring me my keys"),
    ("ann", "stop"),
    ("cy", "whose is cup-2?"),
]


def day(number, **later):
    return _FIRST_DAY + timedelta(days=number, **later)


def live_in(kb, folder):
    kb.define("thermos", parent="bottle", words=["flask"])
    kb.cycle = "12h"
    for number in range(8):
        for hour, (item, person) in enumerate(_OWNERS.items()):
            details = {"relation": "wears", "place": "hall"} if item == "hat-1" else {"place": "kitchen"}
            for minute in (0, 5):
                when = day(number, hours=hour, minutes=minute)
                kb.observe(person, item, **details, confidence=0.9, sensor="cam-1", time=when)
    extras = [("bob", "cup-1"), ("ann", "hat-1"), ("Zoë", "cup-2"), ("robert", "phone-1"), ("bob", "mug-1")]
    for number, (person, item) in enumerate([*extras, ("ann", "remote-1"), ("zebedee", "cup-1")]):
        kb.observe(person, item, time=day(number, hours=9))
    for album, ids in (("faces", ["ann", "robert", "zebedee"]), ("things", ["cup-1"])):
        views = {each: np.arange(8, dtype=np.float32).reshape(2, 4) + n for n, each in enumerate(ids)}
        galleries.write(galleries.gallery_file(folder, album, MODEL), views, lambda each: each)

    kb.observe("bob", "phone-1", place="hall", position=(1, 2.5, 0.9), time=day(7, hours=10))
    kb.observe(item="thermos-1", place="hall", surface="shelf", position=(1, 2, 1), time=day(5), end=day(7))
    kb.observe("robert", activity="reading", place="study", time=day(2), end=day(2, hours=1))

    kb.forget("zebedee")
    kb.state("cup-2", "bob", since=day(1))
    kb.state("remote-1", shared=True, since=day(6))
    kb.deny("keys-1", "bob", since=day(2))
    kb.mark("Zoë", "visitor")
    kb.mark("maria", "carer")
    kb.withdraw("bob", "cup-1")
    kb.reassign("ann", "hat-1", to_person="cy")
    kb.split("thermos-1", "thermos-2", since=day(6))
    kb.merge("robert", "bob")
    kb.merge("mug-1", "cup-2")
    kb.rename("cup-1", "blue cup")
    for minute, (speaker, text) in enumerate(_SAID):
        assert kb.ask(text, speaker=speaker, at=day(8, minutes=minute)).status != "unsupported", text
    kb.keep_unnamed = "forever"
    registry = kb._registry
    for person in [registry.make_up("person", "person") for _ in range(2)]:
        kb.observe(person, "bag-1", time=day(3))
    assert registry.recognise_as("person-2", "cy")
    registry.note_look_alikes("thermos-1", ["thermos-2"])
    # The folder is kept with this still to be learned from.
    kb.observe("ann", "keys-1", place="study", time=day(9))


def lasting_answers(kb, folder):
    """What no release may change: so no weights, and no wording."""
    kb.export(log := io.BytesIO(), "csv")
    columns = ("time", "person", "item", "category", "relation", "place", "confidence", "sensor")
    sightings = csv.DictReader(io.StringIO(log.getvalue().decode("utf-8-sig")))
    with kb._turn() as home:
        statements = [[entry.number, entry.time, json.loads(entry.says)] for entry in home.store.statements.entries]
        is_buried = any(each.is_of("person", "zebedee") for each in home.store.tombstones.all)
    looks = {each: galleries.read(galleries.gallery_file(folder, each, MODEL), str) for each in ("faces", "things")}
    named = "SELECT ?name {{ [] a whose:{} ; rdfs:label ?name }}"
    answers = {
        "sightings": sorted(",".join(row[column] for column in columns) for row in sightings),
        "statements": statements,
        "names": {kind: sorted(row["name"] for row in kb.sparql(named.format(kind))) for kind in ("Person", "Item")},
        "former names": {name: kb.owner(name).item for name in ("cup-1", "mug-1")},
        "owners": {item: [kb.owner(item).owner, kb.owner(item).shared] for item in _CLEAR_CUT},
        "history": [
            [each.number, each.time, each.speaker, each.text, each.status, each.say, each.stopped]
            + [[goal.action, goal.item, goal.from_, goal.to] for goal in each.goals]
            for each in kb.history()
        ],
        "definition": [[each.parent, "flask" in each.words] for each in kb.categories() if each.name == "thermos"],
        "cycle": kb.cycle.total_seconds(),
        "looks": {each: views.tolist() for gallery in looks.values() for each, views in gallery.items()},
        "look-alikes": kb.owner("thermos-1").look_alikes,
        "unnamed": [kb._registry.roll().unnamed, kb.keep_unnamed],
        "zebedee has a tombstone": is_buried,
    }
    return json.loads(to_json(answers))


def _without_this_machine(member):
    """RocksDB's LOG and OPTIONS are only for people to read, and name its folder."""
    if Path(member.name).name.startswith(("LOG", "OPTIONS", "scratch")):
        return None
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def keep(into):
    into.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        with whose.KnowledgeBase(folder := Path(scratch, "home"), create=True) as kb:
            live_in(kb, folder)
        token = whose.Tokens(folder).grant("dashboard", read_only=True)
        with tarfile.open(into / "home.tar.xz", "w:xz") as archive:
            archive.add(folder, "home", filter=_without_this_machine)
        with whose.KnowledgeBase(folder) as kb:
            kb.backup(into / "backup.zip")
            expected = {"token": token, "answers": lasting_answers(kb, folder)}
    (into / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    if (socket.gethostname(), os.environ.get("TZ")) != (HOST, "UTC"):
        # RocksDB writes the host's name into its files, so this starts again in a Linux namespace with another.
        renamed = ["sh", "-c", f'hostname {HOST} && TZ=UTC exec "$@"', "sh"]
        os.execvp("unshare", ["unshare", "--uts", "--map-root-user", *renamed, sys.executable, __file__])
    keep(Path(__file__).with_name(f"format-{FORMAT}"))
