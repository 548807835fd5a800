"""What each model is for, and which files it has. Nothing here loads a library that runs one."""

import re
from typing import NamedTuple

from whose.errors import ModelError
from whose.perception.networks.files import FILES

SFACE = "face_recognition_sface_2021dec.onnx"
DLIB = "dlib_face_recognition_resnet_model_v1.dat"
TOKENIZER_FILES = "tokenizer.json", "tokenizer_config.json"
WHISPER_TEXT_FILES = "generation_config.json", *TOKENIZER_FILES

_VOICES = "rhasspy/piper-voices"
_VOICE_NAME = re.compile(r"([a-z]+)(_[A-Z]+)-(\w+)-(\w+)")


class Role(NamedTuple):
    extra: str
    loader: str
    """The import path of the function that takes its name."""
    files: tuple[str, ...] = ()


ROLES = {
    "detector": Role("vision", "whose.perception.detecting.detector:load_detector", FILES),
    "classifier": Role("vision", "whose.perception.detecting.labeller:load_labeller", FILES),
    "embedder": Role("vision", "whose.perception.things.appearance:load_embedder", FILES),
    "faces": Role("vision", "whose.perception.faces.embedders:load_face_embedder", (SFACE,)),
    "answerer": Role("vision", "whose.perception.answerer:load_answerer", (*FILES, *TOKENIZER_FILES)),
    "speech": Role("speech", "whose.perception.speech.transcriber:load_transcriber", (*FILES, *WHISPER_TEXT_FILES)),
    "voice": Role("voice", "whose.adapters.sound.speaking:load_voice"),
}
"""By the field of `Models`."""


def on_the_hub(role: str, name: str) -> tuple[str, tuple[str, ...]]:
    """The repository, and the model's files in it."""
    if role != "voice":
        return name, ROLES[role].files
    if not (parts := _VOICE_NAME.fullmatch(name)):
        raise ModelError(
            f"there is no voice {name}; set WHOSE_VOICE to a name such as en_GB-cori-high, or to a Piper .onnx file"
        )
    language, region, speaker, quality = parts.groups()
    file = f"{language}/{language}{region}/{speaker}/{quality}/{name}.onnx"
    return _VOICES, (file, f"{file}.json")
