import wave
from dataclasses import replace

import pytest

from whose import InputError, ModelError
from whose.adapters.sound.speaking import _voice_file, as_said, load_voice, speak


def seconds(file):
    with wave.open(str(file)) as wav:
        return wav.getnframes() / wav.getframerate()


@pytest.mark.parametrize(
    ("written", "spoken"), [("cup-2", "cup two"), ("cell_phone-12", "cell phone twelve"), ("[[cup]]", "cup")]
)
def test_names_sound_like_their_words(models, written, spoken):
    voice = load_voice(models.voice)
    assert voice.phonemize(as_said(written)) == voice.phonemize(spoken)


def test_every_sentence_is_said(said):
    assert seconds(said("Bring me my glasses. Bring me my glasses.")) > 1.5 * seconds(said("Bring me my glasses."))


def test_nothing_to_say_is_a_short_silence(models, tmp_path):
    speak("", models, tmp_path / "reply.wav")
    assert 0 < seconds(tmp_path / "reply.wav") < 0.5


def test_a_path_that_cannot_be_written_is_refused(models, tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        speak("", models, tmp_path / "missing/reply.wav")


def test_a_voice_is_a_folder_or_a_file(models, tmp_path):
    downloaded = _voice_file(models.voice)
    (tmp_path / "mine.onnx").symlink_to(downloaded)
    (tmp_path / "mine.onnx.json").symlink_to(f"{downloaded}.json")
    assert _voice_file(str(tmp_path)) == _voice_file(str(tmp_path / "mine.onnx"))
    speak("Hello.", replace(models, voice=str(tmp_path)), tmp_path / "reply.wav")
    assert seconds(tmp_path / "reply.wav") > 0.7


@pytest.mark.parametrize("name", ["missing", "empty", "broken.onnx"])
def test_a_bad_voice_names_the_setting(models, tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.onnx").write_text("no model")
    with pytest.raises(ModelError, match="WHOSE_VOICE"):
        speak("Hello.", replace(models, voice=str(tmp_path / name)), tmp_path / "reply.wav")
