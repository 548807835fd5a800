"""On a real, small filesystem. Each test runs again in a mount namespace of its own, where it can have one."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

import whose
from whose.store.record.spool import BATCH

from support import ROOT, WHOSE, at, daily_life, diary, everything, fresh, run, run_json

MB = 10**6
HOME = daily_life(10)
NAMES_THE_DISK = r"disk.*(is full|space)"
COUNT = "SELECT (SUM(?count) AS ?all) { [] whose:sightingCount ?count }"

_IN_A_NAMESPACE = ["unshare", "--mount", "--map-root-user"]
_MOUNT = ["mount", "-t", "tmpfs", "-o", "size=100m", "small"]


class Disk:
    def __init__(self, path):
        self.path, self.home, self._filler = path / "disk", path / "disk/home", path / "disk/filler"
        self.path.mkdir()
        subprocess.run([*_MOUNT, self.path], check=True)
        with whose.KnowledgeBase(self.home, create=True) as kb:
            kb.ingest(diary(HOME))
            self.owners = kb.owners()

    def fill(self, leaving=0):
        """As another program would. The store gives a little back now and then, so tests repeat this."""
        with self._filler.open("ab", buffering=0) as file, suppress(OSError):
            while (spare := shutil.disk_usage(self.path).free - leaving) > 0:
                file.write(bytes(spare))

    def make_room(self):
        self._filler.unlink()

    def open(self):
        return whose.KnowledgeBase(self.home, wait=0)

    def check_holds(self, *writes):
        """Just what a home with room has after these."""
        with self.open() as kb, fresh() as roomy:
            roomy.ingest(diary(HOME))
            for write in writes:
                write(roomy)
            assert everything(kb) == everything(roomy)


def on_a_small_disk(test):
    def run_it(request, tmp_path):
        if os.environ.get("HAS_OWN_MOUNTS"):
            return test(Disk(tmp_path))
        if not shutil.which("unshare"):
            pytest.skip("a small disk needs Linux's unshare")
        if (tried := run(*_IN_A_NAMESPACE[1:], *_MOUNT, tmp_path, program="unshare")).returncode:
            pytest.skip(f"a small disk cannot be mounted here: {tried.stderr.strip()}")
        again = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "--basetemp", tmp_path]
        environment = {**os.environ, "HAS_OWN_MOUNTS": "yes"}
        done = run(*_IN_A_NAMESPACE[1:], *again, request.node.nodeid, program="unshare", cwd=ROOT, env=environment)
        if done.returncode:
            pytest.fail(done.stdout + done.stderr, pytrace=False)
        return None

    return run_it


def refused():
    return pytest.raises(whose.StoreError, match=NAMES_THE_DISK)


def long_log(sightings=3 * BATCH):
    start = int(at(days=20).timestamp())
    return io.StringIO("time,person,item\n" + "".join(f"{start + n * 2},ann,cup-1\n" for n in range(sightings)))


def ingest_a_long_log(kb, **options):
    return kb.ingest(long_log(), **options)


def see_a_hat(kb):
    return kb.observe("ann", "hat-1", time=at(days=9))


def see_a_cup(kb):
    return kb.observe("bob", "cup-2", time=at(days=9))


def fetched(kb):
    return [goal.item for goal in kb.ask("bring me my keys", speaker="ann").goals]


@contextmanager
def serving(folder):
    command, environment = [WHOSE, "--db", folder, "serve", "--port", "0", "--json"], {"WHOSE_TOKEN": "for-a-test"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as service:
        try:
            with whose.KnowledgeBase(json.loads(service.stdout.readline())["url"], token="for-a-test") as client:
                yield client
        finally:
            service.terminate()
    assert service.returncode == 0


@on_a_small_disk
def test_a_log_that_does_not_fit_is_refused_whole(disk):
    with disk.open() as kb:
        for room in (40 * MB, MB):  # For the spool but not the graph, and not even for the spool.
            disk.fill(leaving=room)
            with refused():
                ingest_a_long_log(kb)
            assert kb.owners() == disk.owners
            assert not list(disk.home.glob("spool*"))
    disk.make_room()
    disk.check_holds()


@on_a_small_disk
def test_the_last_megabytes_are_kept_for_learning_and_answering(disk):
    with disk.open() as kb:
        see_a_hat(kb)
        disk.fill(leaving=30 * MB)
        with pytest.raises(whose.StoreError, match=r"is full: it has \d+ MB free.*Nothing was changed; free some"):
            see_a_cup(kb)
        with refused():
            kb.forget("bob")
        assert kb.owner("hat-1").owner == "ann"
        assert fetched(kb) == ["keys-0"]
        assert kb.sparql("ASK { [] rdfs:label 'bob' }")
        kb.state("hat-1", "bob")
        kb.undo()
        kb.backup(disk.path.with_name("backup.zip"))
    disk.make_room()
    disk.check_holds(see_a_hat)


def check_only_answers(kb, disk):
    assert kb.owners() == disk.owners
    assert fetched(kb) == ["keys-0"]
    assert kb.ask("help!", speaker="ann").event.kind == "help"
    assert kb.history(speaker="bob") == []
    for write in (
        see_a_cup,
        ingest_a_long_log,
        lambda kb: kb.forget("bob"),
        lambda kb: kb.backup(disk.path.with_name("backup.zip")),
        lambda kb: kb.sparql(COUNT),
        lambda kb: kb.state("keys-0", "bob"),
    ):
        disk.fill()
        with refused():
            write(kb)
        assert kb.owners() == disk.owners
        assert fetched(kb) == ["keys-0"]


@on_a_small_disk
def test_a_disk_that_fills_up_under_an_open_store(disk):
    with disk.open() as kb:
        see_a_hat(kb)
        disk.owners = kb.owners()
        disk.fill()
        check_only_answers(kb, disk)
        disk.make_room()
        see_a_cup(kb)
    disk.check_holds(see_a_hat, see_a_cup)


@on_a_small_disk
def test_a_store_opens_on_a_full_disk(disk):
    disk.fill()
    with disk.open() as kb:
        check_only_answers(kb, disk)
    with disk.open() as kb:
        disk.make_room()
        see_a_cup(kb)
    disk.check_holds(see_a_cup)


@on_a_small_disk
def test_a_store_with_something_left_to_learn_opens_on_a_full_disk(disk):
    with disk.open() as kb:
        see_a_hat(kb)
        disk.fill()
    disk.fill()
    with disk.open() as kb:
        files = sorted(disk.home.rglob("*"))
        with refused():
            kb.owners()
        assert kb.statements() == []
        assert sorted(disk.home.rglob("*")) == files
        disk.make_room()
        assert kb.owner("hat-1").owner == "ann"
    disk.check_holds(see_a_hat)


@on_a_small_disk
def test_an_ingest_that_runs_out_of_room_is_finished_later(disk):
    with disk.open() as kb:
        see_a_hat(kb)
        with refused():
            ingest_a_long_log(kb, progress=lambda done, total: disk.fill())
    disk.fill()
    with disk.open() as kb, refused():
        kb.owners()  # Or it would answer from half of the log.
    disk.make_room()
    disk.check_holds(see_a_hat, ingest_a_long_log)


@on_a_small_disk
def test_commands_say_so_in_a_line(disk):
    (log := disk.path.with_name("long.csv")).write_text(long_log().read())
    for command in (
        ["observe", "bob", "cup-2"],
        ["ingest", log],
        ["state", "keys-0", "bob"],
        ["forget", "bob", "--yes"],
        ["backup", disk.path / "backup.zip"],
        ["sparql", COUNT],
        ["grant", "robot"],
        ["--db", disk.path / "new", "observe", "bob", "cup-2"],
    ):
        disk.fill()
        done = run(*command, env=os.environ | {"WHOSE_DB": str(disk.home)})
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert re.search(NAMES_THE_DISK, done.stderr)
    reply = run_json("--db", disk.home, "ask", "bring me my keys", "--as", "ann")
    assert reply["goals"][0]["item"] == "keys-0"
    disk.make_room()
    disk.check_holds()


@on_a_small_disk
def test_a_service_works_again_once_there_is_room(disk):
    with serving(disk.home) as client:
        see_a_hat(client)
        disk.owners = client.owners()
        disk.fill()
        check_only_answers(client, disk)
        assert client.ask("go to Bob", speaker="ann").goal_ids == []  # No robot could claim by one.
        disk.make_room()
        see_a_cup(client)
        ingest_a_long_log(client)
        assert client.sparql("ASK { [] rdfs:label 'cup-2' }")
        assert fetched(client) == ["keys-0"]
        assert client.history()[-1].text == "bring me my keys"
    disk.check_holds(see_a_hat, see_a_cup, ingest_a_long_log)
