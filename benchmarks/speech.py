"""How well Whisper hears synthesised sentences with a household's names: python benchmarks/speech.py [MODEL...]"""

import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import whose
from whose.knowledge.extras import needing

from tables import table

with needing("speech"), needing("voice"):
    import onnxruntime

    from whose.adapters.sound.hearing import transcribe
    from whose.adapters.sound.speaking import speak

VOICES = ["en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"]
NAMES = [
    *("Ann", "Bob", "Priya", "Siobhan", "Kwame", "Mei", "Jorge", "Aliyah"),
    *("blue mug", "cup-1", "cup-2", "Kindle", "thermos", "inhaler", "keys", "phone", "backpack", "glasses"),
    *("kitchen", "hall", "conservatory", "snug"),
]
SENTENCES = [
    "Take my cup.",
    "Bring me my glasses.",
    "Bring Ann's blue mug to the kitchen.",
    "Where is Priya's Kindle?",
    "Find Siobhan's keys.",
    "What does Kwame own?",
    "Give the thermos to Mei.",
    "Whose is cup-2?",
    "Take Jorge's backpack to the hall.",
    "Fetch Aliyah's inhaler.",
    "Bring cup-1 to the snug.",
    "The phone in the conservatory is Bob's.",
]


def words(text):
    return re.findall(r"[\w']+", text.lower())


def score(recordings, names, models):
    right, seconds = 0, []
    for file, sentence in recordings.items():
        began = time.perf_counter()
        heard = transcribe(file, names, models)
        seconds.append(time.perf_counter() - began)
        right += words(heard) == words(sentence)
        if names and words(heard) != words(sentence):
            print(f"{models.speech} heard {sentence!r} as {heard!r}", file=sys.stderr)
    return f"{right} of {len(recordings)}", f"{statistics.median(seconds):.1f}"


onnxruntime.set_seed(0)  # Piper says a sentence differently each time.
with tempfile.TemporaryDirectory() as folder:
    recordings, rows = {}, []
    for voice in VOICES:
        for number, sentence in enumerate(SENTENCES):
            file = Path(folder, f"{voice}-{number}.wav")
            speak(sentence, whose.Models(voice=voice), file)
            recordings[file] = sentence
    for model in sys.argv[1:] or [whose.Models().speech]:
        models = whose.Models(speech=model)
        rows.append([f"`{model}`", score(recordings, [], models)[0], *score(recordings, NAMES, models)])
table(["model", "right without the names", "right with them", "median seconds a sentence"], rows)
