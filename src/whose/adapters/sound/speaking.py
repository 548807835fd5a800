"""Text as speech, by Piper."""

import os
import re
from functools import cache
from pathlib import Path

import numpy as np
from piper import PiperVoice

from whose.adapters.sound.devices import play
from whose.adapters.sound.files import write_wav
from whose.errors import ModelError
from whose.perception.catalogue import on_the_hub
from whose.perception.models import Models, model_folder, no_such_model

_PAUSE_SECONDS = 0.25
_LOUDNESS = 0.9
"""Piper's peaks are at full scale, which resampling would overshoot."""
_UNSAID = re.compile(r"(?<=[^\W\d])-(?=\d)|[_\[\]]")
"""The joints of `cup-1` and `cell_phone`, and the brackets between which Piper would expect phonemes."""


def speak(text: str, models: Models, to: str | os.PathLike[str] | None = None) -> None:
    """Says the text through the default speaker, or writes it to a WAV file."""
    voice = load_voice(models.voice)
    rate = voice.config.sample_rate
    pause = np.zeros(round(_PAUSE_SECONDS * rate), np.float32)
    parts = [pause]
    for line in as_said(text).splitlines():
        for sentence in voice.synthesize(line):
            parts += [sentence.audio_float_array * _LOUDNESS, pause]
    if to is None:
        play(np.concatenate(parts), rate)
    else:
        write_wav(Path(to), np.concatenate(parts), rate)


def as_said(text: str) -> str:
    return _UNSAID.sub(" ", text)


@cache
def load_voice(name: str) -> PiperVoice:
    file = _voice_file(name)
    try:
        return PiperVoice.load(file)
    except Exception as error:  # ONNX Runtime's errors have no base of their own.
        cause = str(error).strip().partition("\n")[0][:160]
        raise ModelError(
            f"cannot load the voice {name} ({cause}); set WHOSE_VOICE to a Piper .onnx file with its .onnx.json"
        ) from error


def _voice_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        if len(files := list(path.glob("*.onnx"))) != 1:
            raise ModelError(f"{name} holds {len(files)} voices; set WHOSE_VOICE to one Piper .onnx file")
        return files[0]
    if path.is_absolute():
        raise no_such_model(name, "WHOSE_VOICE")
    return model_folder(*on_the_hub("voice", name), "WHOSE_VOICE") / f"{name}.onnx"
