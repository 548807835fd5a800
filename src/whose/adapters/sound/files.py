"""Reading and writing recordings."""

import io
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from whose.errors import InputError


def read_sound(path: Path, rate: int, longest_seconds: int) -> NDArray[np.float32]:
    """One channel at this rate, at full volume."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file.fileno(), closefd=False) as sound:
            own_rate = sound.samplerate
            channels = sound.read(longest_seconds * own_rate + 1, dtype="float32", always_2d=True)
    except OSError as error:
        raise InputError(f"cannot read the recording {path} ({error.strerror}); check the path") from error
    except soundfile.SoundFileError as error:
        raise InputError(f"{path} is not sound that can be read; convert it to WAV, FLAC, OGG or MP3") from error
    if len(channels) > longest_seconds * own_rate:
        raise InputError(f"{path} is longer than {longest_seconds} seconds; cut it down to the one sentence")
    samples = soxr.resample(np.nan_to_num(channels, posinf=0, neginf=0).mean(axis=1), own_rate, rate)
    return np.asarray(samples / (np.abs(samples).max(initial=0) or 1), np.float32)


def write_wav(path: Path, samples: NDArray[np.float32], rate: int) -> None:
    wav = io.BytesIO()
    soundfile.write(wav, samples, rate, format="WAV")
    try:
        path.write_bytes(wav.getvalue())
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}); choose another path") from error
