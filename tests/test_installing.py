"""As a new user has it: outside the checkout, with the libraries of the core or of one extra and no others."""

import ast
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from functools import cache
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from whose.ontology.installing import EXTRAS, how_to_install, is_installed, missing_extra

from support import ROOT, run

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
BROUGHT_BY = {"cv2": "mediapipe"}
"""Listing it too would let pip choose a second OpenCV."""
NOT_FROM_PIP = re.compile(
    r"rclpy|rcl_interfaces|rosidl_\w+|\w+_(msgs|srvs|interfaces)|_typeshed|toml(i|lib)|compression"
)
"""ROS, and what depends on Python's version."""


def listed(extra):
    """The requirements of an extra, or of the core."""
    for each in map(Requirement, PROJECT["optional-dependencies"][extra] if extra else PROJECT["dependencies"]):
        if each.name == "whose":
            yield from (inner for other in each.extras for inner in listed(other))
        elif not each.marker or each.marker.evaluate():
            yield each


def with_all_they_need(requirements, found):
    for each in requirements:
        if (key := (canonicalize_name(each.name), *each.extras)) not in found:
            found[key] = distribution = metadata.distribution(each.name)
            needs = map(Requirement, distribution.requires or ())
            extras = [{"extra": extra} for extra in ("", *each.extras)]
            with_all_they_need([n for n in needs if not n.marker or any(map(n.marker.evaluate, extras))], found)
    return found.values()


@cache
def top_level(name):
    rows = metadata.distribution(name).read_text("RECORD").splitlines()
    return {row.partition(",")[0].partition("/")[0] for row in rows} - {"..", "__pycache__"}


def modules_of(requirements):
    return {entry.partition(".")[0] for each in requirements for entry in top_level(each.name)}


@cache
def all_nodes():
    return [node for file in ROOT.glob("src/whose/**/*.py") for node in ast.walk(ast.parse(file.read_text()))]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """With whose from a git URL, by way of a wheel. It gives a function that fills it with an extra's libraries."""
    folder = tmp_path_factory.mktemp("newcomer")
    shutil.copytree(ROOT / "src", folder / "clone/src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder / "clone")
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@localhost commit -qm Start"
    subprocess.run(git, shell=True, cwd=folder / "clone", check=True)
    venv.create(folder / "env")
    (packages,) = folder.glob("env/lib/*/site-packages")
    (borrowed := packages / "borrowed.pth").write_text(ours := sysconfig.get_path("purelib"))
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    done = run(*install, "--no-compile", f"git+file://{folder}/clone", program=folder / "env/bin/python")
    assert done.returncode == 0, done.stderr

    def having(extra):
        if not (libraries := folder / f"for-{extra}").exists():
            libraries.mkdir()
            needed = with_all_they_need([*listed(None), *(listed(extra) if extra else ())], {})
            for entry in {entry for each in needed for entry in top_level(each.name)}:
                (libraries / entry).symlink_to(Path(ours, entry))
        borrowed.write_text(str(libraries))
        return folder / "env/bin"

    return having


@pytest.fixture(autouse=True)
def outside_the_checkout(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)


def test_the_core_does_its_job_and_says_how_to_get_the_rest(environment):
    whose = (programs := environment(None)) / "whose"
    assert "goal: take cup-1" in run("demo", program=whose).stdout
    advice = rf"run: {programs}/python -m pip install 'whose\[vision\] @ git\+file://\S+/clone@[0-9a-f]{{40}}'"
    assert re.search(advice, said := run("see", ROOT / "README.md", program=whose).stderr)
    assert "git+file://localhost/" in said
    checkup = run("doctor", program=whose)
    assert (checkup.returncode, checkup.stdout.count("is not installed")) == (0, len(EXTRAS))
    assert "whose[learn] @ git" in run("-c", "from whose import WiSARD", program=programs / "python").stderr


@pytest.mark.parametrize("extra", [each for each in EXTRAS if each != "planners"])
def test_an_extra_alone_is_enough_for_all_that_is_imported_in_its_name(environment, extra):
    if not is_installed(extra):
        pytest.skip(f"the {extra} extra is not installed")
    guard = f"needing('{extra}')"
    blocks = [node for node in all_nodes() if isinstance(node, ast.With) and ast.unparse(node.items[0]) == guard]
    imports = [ast.unparse(each) for block in blocks for each in block.body if isinstance(each, ast.ImportFrom)]
    imports += {"learn": ["from whose import FusionARTMAP, WiSARD"], "neo4j": ["import neo4j"]}.get(extra, [])
    imports = [each for each in imports if "whose.interfaces.ros" not in each]  # The node also needs ROS.
    assert imports
    done = run("-c", "\n".join(imports), program=environment(extra) / "python")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("extra", EXTRAS)
def test_an_extra_lists_the_libraries_that_it_is_checked_for(extra):
    if not is_installed(extra):
        pytest.skip(f"the {extra} extra is not installed")
    assert {BROUGHT_BY.get(each, each) for each in EXTRAS[extra].modules} <= modules_of(listed(extra))


def test_every_library_that_the_code_imports_is_in_the_core_or_an_extra():
    imported = {alias.name for node in all_nodes() if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in all_nodes() if isinstance(node, ast.ImportFrom)}
    known = {"whose", *sys.stdlib_module_names, *modules_of(listed(None))}
    known |= {module for extra in EXTRAS.values() for module in extra.modules}
    assert [
        each for each in {name.partition(".")[0] for name in imported} - known if not NOT_FROM_PIP.fullmatch(each)
    ] == []


def test_a_wheel_is_named_as_it_was_installed(installed_whose):
    program = "from whose.ontology.installing import how_to_install as how; print(how('trees'))"
    advice = run("-c", program, program=installed_whose.with_name("python")).stdout
    assert re.search(r"pip install 'whose\[trees\] @ file://\S+\.whl'", advice)


def test_what_uv_installed_is_added_to_by_uv(tmp_path, monkeypatch):
    (notes := tmp_path / "whose-0.1.0.dist-info").mkdir()
    (notes / "INSTALLER").write_text("uv")
    (notes / "direct_url.json").write_text(json.dumps({"url": ROOT.as_uri(), "dir_info": {}}))
    monkeypatch.syspath_prepend(tmp_path)
    assert how_to_install("trees").startswith(f"run: uv pip install --python {sys.executable} 'whose[trees] @ file:")


def test_a_missing_system_library_names_its_package():
    cause = ImportError("libGL.so.1: cannot open shared object file: No such file or directory")
    assert "apt install libgl1 libglib2.0-0" in str(missing_extra("vision", cause))
