"""The examples that need only the core. The rest are run by vision/test_manual.py and ros/test_manual.py."""

import io
import json
import re
import shutil
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import click
import pytest

import whose
from whose.adapters.service import Client
from whose.interfaces.cli import main
from whose.ontology.documents import to_json
from whose.ontology.installing import is_installed
from whose.query.english.utterance import parse

from manual import python, syntax
from manual.pages import PAGES, all_blocks, blocks, each_block, each_page
from manual.reader import Reader
from support import ROOT, WHOSE, lacking, log, run

TRIED = {"sh", "console", "python", "sparql", "cypher", "toml", "json"}


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def all_commands(group=main, path=()):
    for name, command in group.commands.items():
        yield " ".join([*path, name]), command
        if isinstance(command, click.Group):
            yield from all_commands(command, (*path, name))


main.load()
COMMANDS = dict(all_commands())


@pytest.fixture(autouse=True)
def reader(tmp_path, nobodys_home, time_zone):
    with Reader(tmp_path / "clone") as at_work:
        yield at_work


@pytest.fixture
def documented_home(home):
    """With the example logs, the sightings that the page on logs shows, and a word that was taught."""
    home.ingest("examples/routine.csv")
    home.ask("cup-1 is the stripy one", speaker="ann")
    home.ingest(*(io.StringIO(text) for language, text in blocks(ROOT / "docs/logs.md") if language == "json"))
    return home


@contextmanager
def unless_it_needs_an_extra():
    """The core is also tested alone."""
    try:
        yield
    except (whose.ModelError, ImportError) as error:
        if is_installed("vision"):
            raise
        pytest.skip(str(error))


@each_page("console")
def test_a_session_is_what_happens(examples, reader):
    reader.replay("".join(examples))


@each_block("sh", with_extras=False)
def test_a_script_runs(example, reader):
    reader.follow(example)


def test_no_kind_of_line_is_excused_that_the_manual_does_not_have():
    lines = syntax.lines_of("".join(all_blocks("sh")))
    assert set(map(syntax.not_run, lines)) == {None, *syntax.NOT_RUN}


@pytest.mark.parametrize("wrong", ["whose why cup-9", "whose why cup-9 >file", "whose serve --certificate Makefile"])
def test_a_script_that_parses_and_fails_is_noticed(wrong, tmp_path):
    with pytest.raises(AssertionError, match="Error: "), Reader(tmp_path / "another") as reader:
        reader.follow(wrong)


@pytest.mark.parametrize(
    "wrong",
    [
        "whose asc hello",
        "whose watch 0 --plase hall",
        "sudo -u robot whose models fetch visio",
        "X=$(whose grant)",
        "whose ingest examples/none.csv",
        "make dmeo",
        'pip install ".[vison]"',
        "frobnicate",
    ],
)
def test_a_wrong_script_is_noticed(wrong):
    with pytest.raises((AssertionError, click.UsageError)):
        syntax.check(wrong)


@each_page("python", with_extras=False)
def test_python_runs(examples, reader):
    with unless_it_needs_an_extra():
        python.run(examples, reader)


@pytest.mark.parametrize("wrong", ["print(1 + 1)  # 3", "def unused(kb):\n    kb.owner('cup-1').onwer"])
def test_wrong_python_is_noticed(wrong, reader):
    with pytest.raises((AssertionError, AttributeError)):
        python.run([wrong], reader)


def test_the_python_example_runs():
    assert "Getting your mug from the garden." in run(ROOT / "examples/quickstart.py", program=sys.executable).stdout


@each_block("sparql")
def test_sparql_finds_something(example, documented_home):
    assert len(documented_home.sparql(example)) > 0


@each_block("cypher")
def test_cypher_finds_something(example, documented_home):
    if "DELETE" in example:  # It is for Neo4j, as a home takes no Cypher that writes.
        # In a process of its own, as kglite takes the thread-local storage that the vision libraries need.
        done = run("-c", f"import kglite; kglite.KnowledgeGraph().cypher({example!r})", program=sys.executable)
        assert done.returncode == 0, done.stderr
    else:
        assert len(documented_home.cypher(example)) > 0


@each_block("toml")
def test_settings_are_accepted(example, monkeypatch):
    Path("examples/settings.toml").write_text(example)
    monkeypatch.delenv("WHOSE_DB")
    settings = whose.Settings("examples/settings.toml")
    assert settings.service()["port"] > 0
    with unless_it_needs_an_extra():
        assert len(settings.cameras) == example.count("[[cameras]]")
        assert bool(settings.room) == ("[room]" in example)


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        lacking("systemd is not installed")
    text = Path("examples/whose.service").read_text()
    (unit := tmp_path / "whose.service").write_text(text.replace("/opt/whose/bin/whose", str(WHOSE)))
    done = run("verify", unit, program="systemd-analyze")
    assert (done.returncode, "whose.service" in done.stderr) == (0, False), done.stderr


@each_block("json")
def test_json_is_what_the_product_takes_or_gives(example, home):
    lines = example.splitlines()
    are_lines = all(re.fullmatch(r"\{.*\}", line) for line in lines)
    first, *_ = documents = [json.loads(each) for each in (lines if are_lines else [example])]
    if "time" in first or "start" in first:
        assert home.ingest(log(documents)).left_out == 0
    elif "goals" in first:
        assert first.keys() <= json.loads(to_json(home.ask("bring me my cup", speaker="ann"))).keys()
    elif "steps" in first:
        assert first == whose.parse("go to the study and bring me Ann's red coffee mug")
    elif "outlines" in first:
        with whose.Service(home) as service, closing(Client(service.url, service.token)) as client:
            client.post("/set_layout", example.encode())
    elif "mcpServers" in first:
        syntax.parse(first["mcpServers"]["whose"]["args"])
    elif "focal_length" in first:
        Path("camera.json").write_text(example)
        with unless_it_needs_an_extra():
            from whose.adapters.sources import camera_file
        assert camera_file.read(Path("camera.json")).focal_length == first["focal_length"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_any_other_block_is_output_or_comes_from_an_example_file(page):
    shipped = [file.read_text(errors="replace") for file in ROOT.glob("examples/**/*") if file.is_file()]
    others = [text for language, text in blocks(page) if language not in {*TRIED, "text"}]
    assert [text for text in others if not any(text in file for file in shipped)] == []


def test_documented_sentences_are_understood(home):
    table = (ROOT / "docs/talking.md").read_text().split("## What you can say")[1].split("\n\n")[1]
    sentences = [each for row in table.splitlines()[2:] for each in row.split("|")[2].split("·")]
    assert len(sentences) > 10
    assert [each for each in sentences if not parse(each) and home.ask(each).status == "unsupported"] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_that_parses_and_is_in_the_manual(name):
    example = COMMANDS[name].help.partition("Example:")[2].strip()
    assert f"whose {name}" in example
    syntax.check(example)
    assert f"| `{name}" in (ROOT / "docs/commands.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_within_sentences_have_the_options_that_they_are_given(page):
    def flags(command):
        return {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}

    names = "|".join(sorted(COMMANDS, key=len, reverse=True))
    named = re.findall(rf"`(?:whose )?({names}) ([^`\n]*)`", page.read_text())
    given = [(name, flag) for name, rest in named if name != "ros" for flag in re.findall(r"(?<!\S)--[\w-]+", rest)]
    assert [(name, flag) for name, flag in given if flag not in flags(COMMANDS[name])] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        assert (target := page.parent / (path or page.name)).exists()
        assert not anchor or anchor in anchors_in(target), f"{target.name} has no heading for #{anchor}"
