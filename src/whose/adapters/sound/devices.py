"""The default microphone and speaker. Each runs at its own rate, as many take no other."""

import logging
from collections.abc import Generator
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from whose.errors import InputError, ModelError
from whose.ontology.installing import how_to_install_packages

_BLOCKS_A_SECOND = 10

_log = logging.getLogger(__name__)


def record(rate: int) -> Generator[NDArray[np.float32], None, None]:
    """Blocks of one channel at this rate. The microphone is open until the generator is closed."""
    driver = _driver()
    try:
        with driver.InputStream(channels=1, dtype="float32", latency="high") as microphone:
            resampler = soxr.ResampleStream(microphone.samplerate, rate, 1)
            _log.info("Listening.")
            while True:
                block, _ = microphone.read(int(microphone.samplerate) // _BLOCKS_A_SECOND)
                yield resampler.resample_chunk(block[:, 0])
    except driver.PortAudioError as error:
        raise InputError(f"cannot listen ({error}); connect a microphone and make it the default") from error


def play(samples: NDArray[np.float32], rate: int) -> None:
    """Returns when the sound has ended, so that the microphone does not hear it."""
    driver = _driver()
    try:
        own_rate = driver.query_devices(kind="output")["default_samplerate"]
        with driver.OutputStream(own_rate, channels=1, dtype="float32") as speaker:
            # In blocks, as Ctrl-C cannot interrupt a write.
            resampled, step = soxr.resample(samples, rate, own_rate), int(own_rate) // _BLOCKS_A_SECOND
            for start in range(0, len(resampled), step):
                speaker.write(resampled[start : start + step])
    except driver.PortAudioError as error:
        raise InputError(f"cannot speak ({error}); connect a speaker and make it the default") from error


def _driver() -> Any:
    """Imported late, as files need no PortAudio."""
    try:
        import sounddevice
    except OSError as error:
        advice = how_to_install_packages(["libportaudio2"])
        raise ModelError(f"the microphone and speaker need PortAudio ({error}); {advice}") from error
    return sounddevice
