"""Which models are on this machine, and bringing those that are not, so that it then needs no network."""

import logging
import os
import pkgutil
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from whose.errors import InputError, ModelError
from whose.knowledge.extras import needing
from whose.ontology.installing import how_to_install, is_installed
from whose.perception.catalogue import DLIB, ROLES, on_the_hub
from whose.perception.models import VARIABLES, Models, downloaded, model_folder, no_such_model

if TYPE_CHECKING:
    from whose.perception.networks.network import Task

State = Literal["ready", "not converted", "not downloaded", "missing", "no extra", "failed"]

_TASKS: "dict[str, Task]" = {"detector": "detector", "classifier": "classifier", "embedder": "embedder"}
"""The roles that are converted for OpenVINO."""
_FETCH = "while there is a network, run: whose models fetch"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    role: str
    name: str
    state: State
    path: str | None = None
    advice: str | None = None


def listed(models: Models) -> list[Model]:
    """It downloads and writes nothing."""
    return [_found(models, role) for role in ROLES if getattr(models, role)]


def fetch(models: Models, wanted: Sequence[str] = (), to: str | os.PathLike[str] | None = None) -> list[Model]:
    """Download, convert and load each model. One that fails does not hold up the rest.

    `wanted` are roles or extras, and by default all that are installed. `to` takes the place of the models' folder.
    """
    roles = [role for role in ROLES if getattr(models, role)]
    if wanted:
        roles = [role for role in roles if {role, ROLES[role].extra} & set(wanted)]
    elif not (roles := [role for role in roles if is_installed(ROLES[role].extra)]):
        raise ModelError(f"the core needs no model. To see, {how_to_install('vision')}")
    if not roles:
        raise InputError(f"no model is set for {' or '.join(wanted)}; name one in the settings")
    before = models
    if to is not None:
        names = {role: name for role in ROLES if (name := models.hub_name(role))}
        models = replace(models, **names, folder=os.fspath(to))
    return [_fetched(models, role, before) for role in roles]


def _fetched(models: Models, role: str, before: Models) -> Model:
    try:
        with needing(ROLES[role].extra):
            if models.folder and (name := models.hub_name(role)):
                _bring(role, name, Path(getattr(models, role)), Path(getattr(before, role)))
            loaded = pkgutil.resolve_name(ROLES[role].loader)(getattr(models, role))
            if role == "embedder":
                from whose.perception.following.watcher import warm_up

                warm_up(loaded)  # It compiles the kernels, which would hold up the first watch.
    except ModelError as error:
        return replace(_found(models, role), state="failed", advice=str(error))
    return _found(models, role)


def _bring(role: str, name: str, to: Path, earlier: Path) -> None:
    """From its `earlier` folder, or else by way of the hub's cache, so that no work is done twice."""
    source = to
    try:
        if earlier != to and earlier.is_absolute() and _is_whole(role, earlier):
            shutil.copytree(earlier, to, dirs_exist_ok=True)
        elif not _is_whole(role, to):
            repository, files = on_the_hub(role, name)
            source = model_folder(repository, files, VARIABLES[role])
            _log.info("Copying %s to %s.", name, to)
            to.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=to) as drafts:
                for file in (Path(each).name for each in files):
                    Path(shutil.copyfile(source / file, Path(drafts, file))).replace(to / file)
        if role in _TASKS:
            from whose.perception.networks.on_openvino import convert_beside

            convert_beside(to, _TASKS[role], source)
    except ModelError:
        raise
    except OSError as error:
        raise ModelError(f"cannot write to {to} ({error.strerror}); check the folder, and its disk's space") from error
    except RuntimeError as error:
        raise ModelError(f"cannot convert {name} ({error}); delete {to}, and check {VARIABLES[role]}") from error


def _found(models: Models, role: str) -> Model:
    setting, extra, hub_name = getattr(models, role), ROLES[role].extra, models.hub_name(role)
    model = Model(role, hub_name or (setting if isinstance(setting, str) else "a function"), "ready")
    if not is_installed(extra):
        return replace(model, state="no extra", advice=how_to_install(extra))
    try:
        with needing(extra):
            if role == "detector" and (callable(setting) or _is_a_function(setting)):
                return _own_detector(model, setting)
            path = downloaded(*on_the_hub(role, setting)) if hub_name == setting else Path(setting).expanduser()
            if path is None:
                return replace(model, state="not downloaded", advice=_FETCH)
            if not _is_whole(role, path) and hub_name != setting:
                return replace(model, state="missing", advice=str(no_such_model(setting, VARIABLES[role])))
            if role in _TASKS and _is_yet_to_be_converted(path.absolute(), _TASKS[role]):
                return Model(role, model.name, "not converted", str(path), "to start sooner, run: whose models fetch")
    except ModelError as error:
        return replace(model, state="failed", advice=str(error))
    except OSError as error:
        return replace(model, state="failed", advice=f"cannot read {error.filename} ({error.strerror}); check it")
    return replace(model, path=str(path))


def _is_whole(role: str, path: Path) -> bool:
    if role == "voice":
        voices = [path] if path.is_file() else list(path.glob("*.onnx"))
        return len(voices) == 1 and Path(f"{voices[0]}.json").is_file()
    return all((path / file).is_file() for file in ROLES[role].files) or (role == "faces" and (path / DLIB).is_file())


def _own_detector(model: Model, setting: object) -> Model:
    """It is not imported, as that would run it."""
    file = str(setting).rpartition(":")[0]
    if file.endswith(".py") and not Path(file).is_file():
        return replace(model, state="missing", advice=f"there is no {file}; correct {VARIABLES['detector']}")
    return model


def _is_a_function(setting: str) -> bool:
    from whose.perception.detecting.own_detector import is_import_path

    return is_import_path(setting)


def _is_yet_to_be_converted(folder: Path, task: "Task") -> bool:
    from whose.perception.networks import network, on_openvino

    return network.chosen_runtime() == "openvino" and not on_openvino.is_converted(folder, task)
