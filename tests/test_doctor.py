import json
import socket

import pytest

import whose
from whose.knowledge.checkup import findings
from whose.knowledge.setup import fetching

import servers
from commands import command
from support import ROOT

SECRET = "hunter2"


@pytest.fixture(autouse=True)
def no_models(monkeypatch):
    """They take a second to look at, and have tests of their own."""
    monkeypatch.setattr(fetching, "listed", lambda _: [])


@pytest.fixture
def doctor(tmp_path):
    def findings_about(part, settings=""):
        (file := tmp_path / "settings.toml").write_text(settings)
        file.chmod(0o644)
        done = command("doctor", "--settings", file, "--json")
        report = json.loads(done.stdout)
        assert report["ok"] == all(each["status"] != "problem" for each in report["findings"])
        assert done.exit_code == (0 if report["ok"] else 1)
        assert SECRET not in done.stdout + done.stderr
        assert all(each["next"] for each in report["findings"] if each["status"] != "ok")
        (finding,) = [each for each in report["findings"] if each["part"] == part]
        return f"{finding['status']}: {finding['say']}; {finding['next']}"

    return findings_about


def test_a_new_machine_is_well_and_stays_as_it_is(tmp_path):
    done = command("doctor")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "No problems.")
    assert "there is none yet" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_settings(doctor, monkeypatch):
    assert "line 2: [home] has no key 'bd'" in doctor("settings", "[home]\nbd = 'a'")
    assert "chmod o-r" in doctor("settings", f"home.token = '{SECRET}'")
    assert doctor("settings", "home.db = 'home'").startswith("ok")
    monkeypatch.setenv("WHOSE_DB", "elsewhere")
    assert "is for another home" in doctor("settings", "home.db = 'home'")


def test_a_home_is_read_without_a_change(doctor, tmp_path):
    def files():
        return {file: file.stat().st_mtime_ns for file in (tmp_path / "home").rglob("*")}

    command("--db", tmp_path / "home", "ingest", ROOT / "examples/sightings.csv")
    before = files()
    assert "with 2 people and 4 items" in doctor("home", "home.db = 'home'")
    assert files() == before
    (tmp_path / "home/graph/CURRENT").write_text("damaged")
    assert doctor("home", "home.db = 'home'").endswith("restore a backup")
    (tmp_path / "home/whose.json").write_text('{"format": 99}')
    assert doctor("home", "home.db = 'home'").endswith("upgrade whose")
    assert "holds other files" in doctor("home", "home.db = '.'")
    assert "cannot write in" in doctor("home", "home.db = 'settings.toml/home'")


def test_an_address_that_a_crash_left_is_not_taken_for_a_service(doctor, tmp_path):
    command("--db", tmp_path / "home", "observe", "ann", "cup-1")
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        port = stranger.getsockname()[1]
        (tmp_path / "home/service.json").write_text(json.dumps({"url": f"http://127.0.0.1:{port}", "token": SECRET}))
        assert "cannot listen" in doctor("service", f"home.db = 'home'\nservice.port = {port}")


def test_a_served_home_its_port_and_a_robots_token(doctor, home):
    with whose.Service(home) as service:
        assert f"4 items, served on {service.url}" in doctor("home", "home.db = 'home'")
        port = service.url.rpartition(":")[2]
        assert "cannot listen" in doctor("service", f"service.port = {port}")
        assert "knows 2 people" in doctor("home", f"home = {{ db = '{service.url}', token = '{service.token}' }}")
        assert "unknown or revoked" in doctor("home", f"home = {{ db = '{service.url}', token = '{SECRET}' }}")
    assert "cannot reach" in doctor("home", f"home.db = '{service.url.replace('//', f'//:{SECRET}@')}'")
    assert "is free" in doctor("service", f"service.port = {port}")
    assert "certificate" in doctor("service", f"service = {{ port = {port}, certificate = 'none.pem' }}")


def test_a_store_on_oxigraph(doctor, oxigraph, tmp_path):
    def count():
        return oxigraph.select("SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }")

    address, before = oxigraph.new_home(), count()
    assert "can take a new home" in doctor("store", f"home.db = 'kept'\nstore.url = '{address}'")
    assert (count(), (tmp_path / "kept").exists()) == (before, False)
    command("--settings", tmp_path / "settings.toml", "observe", "ann", "cup-1")
    assert "has the home" in doctor("store", "home.db = 'kept'")
    assert "belongs to another folder" in doctor("store", f"home.db = 'other'\nstore.url = '{address}'")
    assert "has the home" in doctor("store", "home.db = 'kept'")


def test_servers_that_are_down_or_silent(doctor, monkeypatch):
    port = servers.free_port()
    assert "does not answer" in doctor("store", f"store.url = 'http://a:{SECRET}@127.0.0.1:{port}'")
    monkeypatch.setattr(findings, "PATIENCE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", port)):
        assert "no answer" in doctor("store", f"store.url = 'http://127.0.0.1:{port}'")


def test_neo4j_that_is_down(doctor):
    pytest.importorskip("neo4j")
    settings = f"neo4j = {{ url = 'bolt://127.0.0.1:{servers.free_port()}', password = '{SECRET}' }}"
    assert doctor("neo4j", settings).startswith("problem: cannot reach Neo4j")


def test_the_places(doctor, tmp_path):
    assert "has 6 rooms" in doctor("places", f"places.floor_plan = '{ROOT}/examples/flat.txt'")
    assert doctor("places", f"places.outlines = '{ROOT}/examples/outlines.txt'").startswith("ok")
    assert doctor("places", "places.map = 'none.yaml'").startswith("problem")
    assert doctor("places", "places = { radius = 30, reach = 85 }").startswith("problem")
    (tmp_path / "flat.txt").write_text("hall kitchen")
    assert "flat.txt, line 1" in doctor("places", "places.floor_plan = 'flat.txt'")
