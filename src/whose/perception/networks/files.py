"""A model's files, as the Hugging Face hub lays them out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from whose.errors import ModelError
from whose.perception.models import model_folder

CONFIG, WEIGHTS, PREPROCESSING = FILES = "config.json", "model.safetensors", "preprocessor_config.json"


@contextmanager
def loading(name: str, setting: str, more_files: Sequence[str] = ()) -> Iterator[Path]:
    """The model's folder. While the block runs, any library's failure is ours."""
    folder = model_folder(name, [*FILES, *more_files], setting)
    try:
        yield folder
    except (ModelError, ImportError):
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:160]
        raise ModelError(f"cannot load {name} ({cause}); set {setting} to a model of the right kind") from error
