"""What somebody says, in a recording or to the microphone."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from whose.adapters.sound.devices import record
from whose.adapters.sound.files import read_sound
from whose.perception.models import Models
from whose.perception.speech.transcriber import load_transcriber
from whose.perception.speech.utterances import LONGEST_SECONDS, RATE, first_utterance, has_speech


def transcribe(audio: str | os.PathLike[str] | None, names: Sequence[str], models: Models) -> str:
    """The words in a file, or with None the next ones at the microphone. Empty if nobody speaks.

    Whisper is told as many of the names as fit, from the first.
    """
    if audio is None:
        load_transcriber(models.speech)  # Now, so that nobody speaks in vain or waits for the answer.
        with closing(record(RATE)) as blocks:
            samples = first_utterance(blocks)
    else:
        samples = read_sound(Path(audio), RATE, LONGEST_SECONDS)
    return load_transcriber(models.speech).transcribe(samples, names) if has_speech(samples) else ""
