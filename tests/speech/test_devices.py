"""The real PortAudio, on a virtual ALSA device that reads one file and writes another."""

import os
import sys

import numpy as np
import pytest
import soxr

from whose.adapters.sound.files import read_sound
from whose.perception.speech.utterances import RATE, has_speech

from support import lacking, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the virtual device needs ALSA")

DEVICE_RATE = 44100
DEVICE = """pcm.default {{
    type plug
    slave {{
        pcm {{ type file; slave.pcm {{ type null }}; infile "{0}/microphone"; file "{0}/speaker" }}
        format FLOAT_LE; rate {1}; channels 1
    }}
}}"""
LISTEN = "from whose.adapters.sound.hearing import transcribe; print(transcribe(None, ['Ann'], whose.Models()))"
SPEAK = "from whose.adapters.sound.speaking import speak; speak('Getting your cup.', whose.Models())"
PLAY_AND_RECORD = "from whose.adapters.sound.devices import play, record; import numpy; "


def python(code, **variables):
    return run("-c", f"import sys, whose; {code}", program=sys.executable, env=os.environ | variables, timeout=300)


@pytest.fixture
def with_device(tmp_path, models):
    def run_with(code, device=DEVICE):
        (tmp_path / "alsa.conf").write_text(device.format(tmp_path, DEVICE_RATE))
        done = python(code, ALSA_CONFIG_PATH=str(tmp_path / "alsa.conf"))
        if "need PortAudio" in done.stderr:
            lacking("PortAudio is not installed")
        return done

    (tmp_path / "microphone").touch()
    return run_with


def test_the_microphone_is_heard_up_to_the_pause(with_device, said, tmp_path):
    first, second = (read_sound(said(each), DEVICE_RATE, 30) for each in ("Bring me my glasses.", "Yes."))
    pause = np.zeros(2 * DEVICE_RATE, np.float32)
    (np.concatenate([pause, first, pause, second, pause]) / 10).tofile(tmp_path / "microphone")
    done = with_device(LISTEN)
    assert (done.stdout.lower().strip(".\n"), done.stderr) == ("bring me my glasses", "")


def test_the_speaker_gets_the_speech(with_device, tmp_path):
    assert with_device(SPEAK).stderr == ""
    played = soxr.resample(np.fromfile(tmp_path / "speaker", np.float32), DEVICE_RATE, RATE)
    assert has_speech(played)
    assert RATE < len(played) < 3 * RATE


@pytest.mark.parametrize(
    ("code", "advice"),
    [("next(record(8000))", "connect a microphone"), ("play(numpy.zeros(9, 'f'), 8000)", "connect a speaker")],
)
def test_a_missing_device_is_named(with_device, code, advice):
    assert advice in with_device(PLAY_AND_RECORD + code, device="pcm.default {{ type hw; card 31 }}").stderr


def test_missing_portaudio_says_what_to_install():
    hide = "import ctypes.util; ctypes.util.find_library = lambda name: None; "
    assert "apt install libportaudio2" in python(hide + PLAY_AND_RECORD + "next(record(8000))").stderr
