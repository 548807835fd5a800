"""Running a network on the CPU with OpenVINO. It is converted once, and after that needs no PyTorch to load."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from whose.ontology.processes import child_environment
from whose.perception.geometry import Floats, Image
from whose.perception.models import sampled
from whose.perception.networks import converting
from whose.perception.networks.converting import openvino
from whose.perception.networks.files import FILES
from whose.perception.networks.network import Task

_BESIDE_OTHER_PROGRAMS = {"ENABLE_CPU_PINNING": False}
_PRECISE = {"INFERENCE_PRECISION_HINT": "f32"}

_log = logging.getLogger(__name__)


class OnOpenVino:
    def __init__(self, folder: Path, task: Task) -> None:
        self._lock = threading.Lock()
        if _was_carried(folder, task) and (stages := _compiled_if_whole(_beside(folder, task))):
            self._stages = stages
        elif cache := _cache():
            self._stages = _prepared(folder, task, cache)
        else:
            _log.warning("The %s is prepared at every start; set XDG_CACHE_HOME to a folder that can be written.", task)
            with tempfile.TemporaryDirectory() as scratch:
                self._stages = _prepared(folder, task, Path(scratch))

    def __call__(self, pictures: Image) -> tuple[Floats, ...]:
        values: tuple[Any, ...] = (pictures,)
        with self._lock:
            for stage in self._stages:
                values = stage(values).to_tuple()
        return values


def is_converted(folder: Path, task: Task) -> bool:
    return _was_carried(folder, task) or _in_cache(folder, task, _user_cache()).is_dir()


def convert_beside(folder: Path, task: Task, original: Path) -> None:
    """For a folder that is carried to another machine. It is a copy of `original`, which may be converted already."""
    if _compiled_if_whole(to := _beside(folder, task)):
        return
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _prepared(original, task, cache := _cache() or Path(scratch))
        draft = shutil.copytree(_in_cache(original, task, cache), Path(scratch, "draft"))
        shutil.rmtree(to, ignore_errors=True)
        Path(draft).rename(to)


def _was_carried(folder: Path, task: Task) -> bool:
    return any(folder.glob("openvino-*")) and _beside(folder, task).is_dir()


def _beside(folder: Path, task: Task) -> Path:
    """Its name holds on any machine, and for later releases of OpenVINO."""
    return folder / f"openvino-{task}-{converting.RECIPE}-{sampled(map(folder.joinpath, FILES))}"


def _in_cache(folder: Path, task: Task, cache: Path) -> Path:
    return cache / f"{task}-{_key(folder)}"


def _user_cache() -> Path:
    return user_cache_path("whose") / "networks"


def _cache() -> Path | None:
    try:
        (cache := _user_cache()).mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return cache if os.access(cache, os.W_OK) else None


def _prepared(folder: Path, task: Task, cache: Path) -> list[Any]:
    converted = _in_cache(folder, task, cache)
    with FileLock(converted.with_suffix(".lock")):
        if stages := _compiled_if_whole(converted):
            return stages
        _convert(folder, task, converted)
        return _compiled(converted)


def _key(folder: Path) -> str:
    files = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in map(folder.joinpath, FILES)]
    return hashlib.sha256(repr((converting.RECIPE, openvino.__version__, files)).encode()).hexdigest()[:16]


def _compiled(converted: Path) -> list[Any]:
    core = openvino.Core()
    return [
        core.compile_model(file, "CPU", _BESIDE_OTHER_PROGRAMS | (_PRECISE if number else {}))
        for number, file in enumerate(sorted(converted.glob("*.xml")))
    ]


def _compiled_if_whole(converted: Path) -> list[Any]:
    """Nothing if it is not there, or is damaged."""
    try:
        return _compiled(converted)
    except RuntimeError:
        return []


def _convert(folder: Path, task: Task, to: Path) -> None:
    """In a process of its own, which takes PyTorch's memory with it."""
    _log.info("Preparing the %s for this machine, once.", task)
    with tempfile.TemporaryDirectory(dir=to.parent) as scratch:
        command = [sys.executable, "-m", converting.__name__, str(folder), task, draft := f"{scratch}/draft"]
        done = subprocess.run(command, cwd=scratch, env=child_environment(), capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr.strip().rpartition("\n")[2] or "it could not be converted")
        shutil.rmtree(to, ignore_errors=True)
        Path(draft).rename(to)
