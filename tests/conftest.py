import os
import subprocess
import sys
import sysconfig
import time
import venv

import pytest
from hypothesis import HealthCheck, settings

import whose

import servers
from support import ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def time_zone(monkeypatch):
    """Tests run in UTC, and can move elsewhere."""

    def move_to(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    move_to("UTC")
    return move_to


@pytest.fixture(autouse=True)
def nobodys_home(monkeypatch, tmp_path):
    monkeypatch.delenv("WHOSE_DB", raising=False)
    monkeypatch.delenv("WHOSE_STORE", raising=False)
    monkeypatch.delenv("WHOSE_MODELS", raising=False)
    monkeypatch.setenv("WHOSE_SETTINGS", os.devnull)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def kb(tmp_path, store):
    with whose.KnowledgeBase(tmp_path / "home", create=True, store=store) as opened:
        yield opened


@pytest.fixture
def store():
    """The embedded one. A file whose tests are for every store overrides this with `any_store`."""
    return


@pytest.fixture(params=["embedded", "oxigraph", "virtuoso"])
def any_store(request):
    return None if request.param == "embedded" else request.getfixturevalue(request.param).new_home()


@pytest.fixture
def home(kb):
    kb.ingest(ROOT / "examples/sightings.csv")
    return kb


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    with servers.Oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    with servers.Virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture(scope="session")
def installed_whose(tmp_path_factory):
    """The command, from a wheel in an environment of its own. Only the dependencies are borrowed from ours."""
    folder = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    venv.create(folder / "env")
    python = folder / "env/bin/python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index"]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, capture_output=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output([python, "-c", "import whose; print(whose.__file__)"], cwd=folder, text=True)
    assert where.startswith(str(packages))
    return folder / "env/bin/whose"
