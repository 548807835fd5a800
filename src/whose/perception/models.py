"""Which models to use, and where their files are."""

import hashlib
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whose.errors import ModelError

Detect = Callable[[Any], Iterable[tuple[str, Sequence[float], float]]]
"""From an RGB array to (label, (x1, y1, x2, y2) in its pixels, score from 0 to 1). People have the label "person"."""

_log = logging.getLogger(__name__)


def _setting(variable: str, default: str) -> str:
    return field(default_factory=lambda: os.environ.get(variable) or default)


@dataclass(frozen=True)
class Models:
    """Each is a name on the Hugging Face hub, or a folder. The voice is one of Piper's by name, a folder or a file.

    The detector may also be a function of your own, or its import path.
    """

    detector: str | Detect = _setting("WHOSE_DETECTOR", "facebook/detr-resnet-50")  # noqa: RUF009
    embedder: str = _setting("WHOSE_EMBEDDER", "facebook/dinov2-small")
    faces: str = _setting("WHOSE_FACE_MODEL", "opencv/face_recognition_sface")
    speech: str = _setting("WHOSE_SPEECH_MODEL", "openai/whisper-base")
    voice: str = _setting("WHOSE_VOICE", "en_US-ljspeech-medium")
    classifier: str = _setting("WHOSE_CLASSIFIER", "microsoft/resnet-50")


def model_folder(name: str, files: Sequence[str], setting: str) -> Path:
    """The folder with a model's files. The network is used only if they were never downloaded."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    import huggingface_hub as hub

    try:
        if not all(isinstance(hub.try_to_load_from_cache(name, file), str) for file in files):
            _log.info("Downloading %s, once.", name)
            for file in files:
                hub.hf_hub_download(name, file)
        return Path(hub.hf_hub_download(name, files[0], local_files_only=True)).parent
    except Exception as error:  # Each release of the hub's client lets other errors of its transport through.
        cause = str(error).strip().partition("\n")[0][:120]
        raise ModelError(
            f"{name} is not a folder and could not be downloaded ({cause}); check the network, or set {setting} "
            "to a folder with the model"
        ) from error


def fingerprint(weights: Path) -> str:
    """Tells one model from another wherever its file lies: their embeddings must never be compared."""
    with weights.open("rb") as file:
        file.seek(weights.stat().st_size // 2)
        return hashlib.sha256(file.read(1 << 20)).hexdigest()[:12]
