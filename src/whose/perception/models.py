"""Which models to use, and where their files are."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from whose.errors import ModelError

Detect = Callable[[Any], Iterable[tuple[str, Sequence[float], float]]]
"""From an RGB array to (label, (x1, y1, x2, y2) in its pixels, score from 0 to 1). People have the label "person"."""

_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?")

_log = logging.getLogger(__name__)


def _setting(variable: str, default: str) -> str:
    return field(default_factory=lambda: os.environ.get(variable) or default, metadata={"variable": variable})


@dataclass(frozen=True)
class Models:
    """Each is a name on the Hugging Face hub, or a folder. The voice is one of Piper's by name, a folder or a file.

    The detector may also be a function of your own, or its import path. With a `folder` that `whose models fetch`
    has filled, each name on the hub stands for its copy in there, and nothing is downloaded.
    """

    detector: str | Detect = _setting("WHOSE_DETECTOR", "facebook/detr-resnet-50")  # noqa: RUF009
    embedder: str = _setting("WHOSE_EMBEDDER", "facebook/dinov2-small")
    faces: str = _setting("WHOSE_FACE_MODEL", "opencv/face_recognition_sface")
    speech: str = _setting("WHOSE_SPEECH_MODEL", "openai/whisper-base")
    voice: str = _setting("WHOSE_VOICE", "en_US-ljspeech-medium")
    classifier: str = _setting("WHOSE_CLASSIFIER", "microsoft/resnet-50")
    answerer: str = _setting("WHOSE_ANSWERER", "")
    """For questions about a picture that nothing else can answer, such as Salesforce/blip-vqa-base."""
    folder: str = _setting("WHOSE_MODELS", "")

    def __post_init__(self) -> None:
        if not self.folder:
            return
        object.__setattr__(self, "folder", str(folder := Path(self.folder).expanduser().absolute()))
        for role in VARIABLES:
            if is_on_the_hub(name := getattr(self, role)):
                object.__setattr__(self, role, str(folder / name))

    def hub_name(self, role: str) -> str | None:
        """None for a model of the user's own."""
        name = getattr(self, role)
        if self.folder and isinstance(name, str) and Path(name).is_relative_to(self.folder):
            inner = str(Path(name).relative_to(self.folder))
            return inner if _HUB_NAME.fullmatch(inner) else None
        return name if is_on_the_hub(name) else None


VARIABLES = {each.name: each.metadata["variable"] for each in fields(Models)}
"""By the name of the field that each one sets."""


def is_on_the_hub(name: object) -> bool:
    return isinstance(name, str) and bool(_HUB_NAME.fullmatch(name)) and not os.path.lexists(name)


def model_folder(name: str, files: Sequence[str], setting: str) -> Path:
    """The folder with a model's files. The network is used only if they were never downloaded."""
    if os.path.isdir(folder := Path(name).expanduser()):  # noqa: PTH112, as Path's raises an error for lack of rights.
        return folder
    if not is_on_the_hub(name):
        raise no_such_model(name, setting)
    import huggingface_hub as hub

    try:
        if not downloaded(name, files):
            _log.info("Downloading %s, once.", name)
            for file in files:
                hub.hf_hub_download(name, file)
        return Path(hub.hf_hub_download(name, files[0], local_files_only=True)).parent
    except Exception as error:  # Each release of the hub's client lets other errors of its transport through.
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:120]
        raise ModelError(
            f"{name} is not a folder and could not be downloaded ({cause}); check the network, or set {setting} "
            "to a folder with the model. For a robot with no network, see `whose models fetch --help`"
        ) from error


def downloaded(name: str, files: Sequence[str]) -> Path | None:
    """The folder in the hub's cache, if all the files are there."""
    import huggingface_hub as hub

    found = [path for file in files if isinstance(path := hub.try_to_load_from_cache(name, file), str)]
    return Path(found[0]).parent if len(found) == len(files) else None


def no_such_model(path: str, setting: str) -> ModelError:
    return ModelError(f"there is no model in {path}; bring it there with `whose models fetch`, or correct {setting}")


def fingerprint(weights: Path) -> str:
    """Tells one model from another wherever its file lies: their embeddings must never be compared."""
    with weights.open("rb") as file:
        file.seek(weights.stat().st_size // 2)
        return hashlib.sha256(file.read(1 << 20)).hexdigest()[:12]


def sampled(files: Iterable[Path]) -> str:
    """Like `fingerprint`, but it also changes when only a model's last layers were trained again."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb", buffering=0) as file:
            for offset in range(0, path.stat().st_size, 1 << 16):
                digest.update(os.pread(file.fileno(), 4096, offset))
    return digest.hexdigest()[:12]
