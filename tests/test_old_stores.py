"""Every release opens the homes and the backups of all earlier ones. `stores/keep.py` writes them."""

import json
import re
import tarfile
import zipfile
from pathlib import Path
from typing import get_args

import pytest
from stores.keep import HOST, day, lasting_answers

import whose
from whose.ontology.statements import Said
from whose.store.folder import FORMAT, check_format

STORES = Path(__file__).with_name("stores")
PRESENT = STORES / f"format-{FORMAT}"


@pytest.fixture(params=sorted(STORES.glob("format-*")), ids=lambda path: path.name)
def kept(request):
    return request.param


@pytest.fixture(params=["folder", "backup"])
def home(request, kept, tmp_path):
    if request.param == "folder":
        return unpacked(kept, tmp_path)
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        kb.restore(kept / "backup.zip")
    return tmp_path / "home"


def unpacked(kept, into):
    with tarfile.open(kept / "home.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(into)
    return into / "home"


def expected(kept):
    return json.loads((kept / "expected.json").read_text())


def test_the_present_format_is_kept_with_every_form_of_statement():
    assert PRESENT.exists(), "run tests/stores/keep.py, and commit what it writes"
    forms = {form for _, _, said in expected(PRESENT)["answers"]["statements"] for form in said}
    assert forms == {form.__name__ for form in get_args(Said)}


def test_it_is_whole(home, kept):
    with whose.KnowledgeBase(home) as kb:
        assert lasting_answers(kb, home) == expected(kept)["answers"]


def test_life_goes_on_in_it(home):
    with whose.KnowledgeBase(home) as kb:
        assert kb.observe("ann", "cup-1", sensor="cam-1", time=day(0)).sightings == 0
        assert kb.observe("robert", "book-1", time=day(10)).sightings == 1
        kb.state("hat-1", "ann")
        kb.undo(next(each.number for each in kb.statements() if "mug-1" in each.say))
        kb.forget("Zoë")
    with whose.KnowledgeBase(home) as kb:
        assert [kb.owner(item).owner for item in ("book-1", "hat-1")] == ["bob", "ann"]
        assert kb.owner("mug-1").item == "mug-1"
        assert kb.ask("bring me my keys", speaker="ann", at=day(10)).goals[0].from_ == "study"
        assert kb.ask("bring me Bobby's phone", speaker="ann", at=day(11)).status == "refused"


def test_an_earlier_release_would_no_longer_open_it(kept, tmp_path):
    whose.KnowledgeBase(home := unpacked(kept, tmp_path)).close()
    assert check_format(home) == FORMAT


def test_its_token_still_works(kept, tmp_path):
    grant = whose.Tokens(unpacked(kept, tmp_path)).find(expected(kept)["token"])
    assert (grant.name, grant.read_only) == ("dashboard", True)


def test_it_is_small_and_names_no_machine(kept, tmp_path):
    assert sum(file.stat().st_size for file in kept.iterdir()) < 200_000
    with zipfile.ZipFile(kept / "backup.zip") as backup:
        backup.extractall(tmp_path / "backup")
    unpacked(kept, tmp_path)
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert [file for file in files if re.search(rb"/(tmp|var|home|Users|root)/", file.read_bytes())] == []
    tables = [file.read_bytes() for file in files if file.suffix == ".sst"]
    assert {f"host.identity{HOST}".encode() in table for table in tables} == {True}
