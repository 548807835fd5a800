import re
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from whose import InputError, ModelError
from whose.adapters.sound.files import read_sound
from whose.adapters.sound.hearing import transcribe
from whose.perception.speech.transcriber import is_echo
from whose.perception.speech.utterances import RATE, first_utterance, has_speech

NAMES = ["Ann", "Priya", "Siobhan", "blue mug", "cup-1", "cell_phone", "kitchen"]
CLUTTER = [f"thing-{number}" for number in range(5000)]
COMMAND = "Bring me my glasses."


def words(text):
    return " ".join(re.findall(r"[\w']+", text.lower()))


def quiet(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


@pytest.fixture
def command(said):
    return read_sound(said(COMMAND), RATE, 30)


def test_a_name_is_spelt_the_households_way(said, models):
    file = said("Where is Kathryn?")
    assert words(transcribe(file, ["Kathryn", *NAMES], models)) == "where is kathryn"
    assert "kathryn" not in words(transcribe(file, [], models))


def test_a_numbered_name_is_said_and_heard_as_two_words(said, models):
    assert words(transcribe(said("Take cup-1 to the kitchen."), NAMES, models)) == "take cup 1 to the kitchen"


def test_one_word_is_an_answer(said, models):
    assert words(transcribe(said("Yes."), NAMES, models)) == "yes"


def test_the_first_names_are_told_when_there_are_too_many(said, models):
    names = ["Kathryn", "<|endoftext|>", "李明", *CLUTTER]
    assert words(transcribe(said("Where is Kathryn?"), names, models)) == "where is kathryn"


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels", "volume"),
    [
        ("phone.wav", "ULAW", 8000, [1], 1),
        ("studio.wav", "PCM_24", 96000, [0, 1], 0.002),
        ("voice note.ogg", "OPUS", 48000, [1], 1),
        ("MEMO.MP3", "MPEG_LAYER_III", 44100, [1, 1], 1),
    ],
)
def test_recordings_as_people_have_them(command, models, tmp_path, name, subtype, rate, channels, volume):
    soundfile.write(tmp_path / name, np.outer(soxr.resample(command, RATE, rate), channels) * volume, rate, subtype)
    assert words(transcribe(str(tmp_path / name), NAMES, models)) == words(COMMAND)


@pytest.mark.parametrize(
    ("kind", "subtype"),
    [("WAV", "PCM_U8"), ("WAVEX", "PCM_32"), ("WAV", "FLOAT"), ("FLAC", "PCM_16"), ("OGG", "VORBIS"), ("AIFF", None)],
)
def test_other_encodings_give_the_same_sound_whatever_the_file_is_called(command, tmp_path, kind, subtype):
    six_channels = np.outer(soxr.resample(command, RATE, 22050), [0.8] * 6)
    soundfile.write(tmp_path / "clip.raw", six_channels, 22050, subtype, format=kind)
    read = read_sound(tmp_path / "clip.raw", RATE, 30)
    assert np.corrcoef(read[:RATE], command[:RATE])[0, 1] > 0.98


def noises():
    random, seconds = np.random.default_rng(0), np.arange(5 * RATE) / RATE
    hiss = random.normal(0, 0.2, len(seconds))
    return {
        "empty": quiet(0),
        "silence": quiet(5),
        "hiss": hiss,
        "rumble": np.convolve(hiss, np.ones(60) / 20, "same"),
        "hum": sum(np.sin(2 * np.pi * 50 * n * seconds) / (3 * n) for n in range(1, 8)),
        "beeps": np.sin(2 * np.pi * 880 * seconds) * (seconds % 0.5 < 0.25),
        "knocks": hiss * np.exp(-40 * (seconds % 0.4)),
    }


@pytest.mark.parametrize("noise", noises())
def test_noise_is_no_words(models, tmp_path, noise):
    soundfile.write(tmp_path / "noise.wav", noises()[noise], RATE)
    assert transcribe(tmp_path / "noise.wav", NAMES, models) == ""


def test_a_babble_of_voices_is_no_words(command, models, tmp_path):
    babble = sum(np.roll(np.tile(command[::-1], 2), 4001 * voice) for voice in range(3)) / 3
    assert has_speech(babble)
    soundfile.write(tmp_path / "babble.wav", babble, RATE)
    assert transcribe(tmp_path / "babble.wav", NAMES, models) == ""


def test_speech_is_heard_through_noise(command, models, tmp_path):
    samples = np.concatenate([quiet(2), command, quiet(2)])
    soundfile.write(tmp_path / "noisy.wav", samples / 2 + np.random.default_rng(0).normal(0, 0.015, len(samples)), RATE)
    assert words(transcribe(tmp_path / "noisy.wav", NAMES, models)) == words(COMMAND)


def test_the_names_read_out_are_no_words(said, models):
    names = ["blue mug", "red hat", "garden", "kitchen"]
    assert transcribe(said("Blue mug, red hat, garden, kitchen."), names, models) == ""


def test_an_example_from_the_prompt_is_an_echo():
    assert is_echo("Kitchen. Bring me Galileo's sextant.", NAMES)


@pytest.mark.parametrize(
    "text", ["Whose is this?", "Ann.", "Ann, Priya", "Ann, Priya and Siobhan", "Ann, Priya, Siobhan own it"]
)
def test_an_answer_made_of_names_is_no_echo(text):
    assert not is_echo(text, NAMES)


def test_words_that_do_not_end_are_dropped_whole(said, models, monkeypatch):
    monkeypatch.setattr("whose.perception.speech.transcriber._MOST_TOKENS", 3)
    assert transcribe(said(COMMAND), NAMES, models) == ""


def test_the_end_of_the_longest_recording_is_heard_and_a_longer_one_refused(command, models, tmp_path):
    samples = np.concatenate([quiet(30), command])
    soundfile.write(tmp_path / "longest.wav", samples[-30 * RATE :], RATE)
    assert words(transcribe(tmp_path / "longest.wav", NAMES + CLUTTER, models)) == words(COMMAND)
    soundfile.write(tmp_path / "longer.wav", samples, RATE)
    with pytest.raises(InputError, match="longer than 30 seconds"):
        transcribe(tmp_path / "longer.wav", NAMES, models)


@pytest.mark.parametrize("content", [b"", b"take my cup", b"\0\0\0\x20ftypM4A " + bytes(100)])
def test_what_is_no_sound_is_refused(models, tmp_path, content):
    (tmp_path / "memo").write_bytes(content)
    with pytest.raises(InputError, match="convert it to WAV"):
        transcribe(tmp_path / "memo", NAMES, models)


@pytest.mark.parametrize("name", ["missing.wav", "."])
def test_what_is_no_file_is_refused(models, tmp_path, name):
    with pytest.raises(InputError, match="check the path"):
        transcribe(tmp_path / name, NAMES, models)


def test_a_folder_without_whisper_names_the_setting(said, models, tmp_path):
    with pytest.raises(ModelError, match="WHOSE_SPEECH_MODEL"):
        transcribe(said(COMMAND), NAMES, replace(models, speech=str(tmp_path)))


def test_listening_outlasts_a_breath_and_ends_at_a_pause(command):
    blocks = iter([quiet(5), command, command, quiet(2), command])
    heard = first_utterance(blocks)
    assert 2 * len(command) < len(heard) < 2 * len(command) + 2 * RATE
    assert next(blocks) is command


def test_listening_gives_up_when_nobody_speaks(command):
    assert not has_speech(first_utterance([quiet(11), command]))


def test_talk_without_a_pause_is_refused(command):
    with pytest.raises(InputError, match="no pause in 30 seconds"):
        first_utterance([command] * 30)
