from functools import cache

import pytest

import whose
from whose.knowledge.extras import needing

from support import lacking, unless_missing

try:
    with needing("speech"), needing("voice"):
        import onnxruntime

        from whose.adapters.sound.speaking import load_voice, speak
        from whose.perception.speech.transcriber import load_transcriber
    MISSING = None
except whose.ModelError as error:
    MISSING = str(error)


pytest_pycollect_makemodule = unless_missing(MISSING)


@pytest.fixture(scope="session")
def models():
    """The default Whisper, and the voice that it understands best."""
    chosen = whose.Models(voice="en_GB-cori-high")
    try:
        load_transcriber(chosen.speech)
        load_voice(chosen.voice)
    except whose.ModelError as error:
        lacking(str(error))
    return chosen


@pytest.fixture(scope="session")
def said(models, tmp_path_factory):
    """A WAV file of a sentence. Piper is random, so each is the first words of a newly seeded voice."""

    @cache
    def recording(sentence):
        file = tmp_path_factory.mktemp("said") / "sentence.wav"
        onnxruntime.set_seed(0)
        load_voice.cache_clear()
        speak(sentence, models, file)
        return file

    return recording
