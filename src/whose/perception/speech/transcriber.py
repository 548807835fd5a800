"""Speech as English text, by Whisper."""

import re
from collections.abc import Sequence
from functools import cache

import torch

from whose.ontology.names import as_words
from whose.perception.catalogue import WHISPER_TEXT_FILES
from whose.perception.networks.files import loading
from whose.perception.networks.pretrained import quietly
from whose.perception.speech.utterances import RATE, Samples

_EXAMPLES = ("Whose is this astrolabe?", "Bring me Galileo's sextant.", "Find Newton's abacus.")
"""Without them, Whisper writes "ring me" and "who's". No household says them, so an echo of one is plain to see."""
_MOST_NAME_TOKENS = 190
_MOST_TOKENS = 220
"""With the prompt and the markers, this fits the decoder's 448."""
_MOST_TOKENS_A_SECOND = 12
_LEAST_LOG_CHANCE = -0.8
"""For the average token. Whisper's usual -1 lets through what it makes of a babble of voices."""
_SHORTEST_ECHO = 3
"""One name or two can be an answer."""
_SOUND_EFFECT = re.compile(r"\[.*?\]|\(.*?\)|\*.*?\*")


class Transcriber:
    def __init__(self, name: str) -> None:
        from transformers import AutoTokenizer, WhisperFeatureExtractor, WhisperForConditionalGeneration

        with loading(name, "WHOSE_SPEECH_MODEL", WHISPER_TEXT_FILES) as folder, quietly():
            self._features = WhisperFeatureExtractor.from_pretrained(folder)
            self._tokenizer = AutoTokenizer.from_pretrained(folder, clean_up_tokenization_spaces=False)
            self._model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32).eval()
            is_multilingual = self._model.generation_config.is_multilingual
        language = {"language": "en", "task": "transcribe"} if is_multilingual else {}
        self._options = {
            "num_beams": 1,
            "return_timestamps": False,
            "force_unique_generate_call": True,
            "return_dict_in_generate": True,
            "output_scores": True,
            **language,
        }

    def transcribe(self, samples: Samples, names: Sequence[str]) -> str:
        """Empty if Whisper loses its way: it then guesses, repeats itself without end, or reads out its prompt."""
        told = self._fitting(names)
        most_tokens = min(round((len(samples) / RATE + 2) * _MOST_TOKENS_A_SECOND), _MOST_TOKENS)
        features = self._features(samples, sampling_rate=RATE, return_tensors="pt").input_features
        prompt = self._tokenizer.get_prompt_ids(_prompt(told), return_tensors="pt")
        with torch.inference_mode(), quietly():
            written = self._model.generate(features, prompt_ids=prompt, max_new_tokens=most_tokens, **self._options)
        chances, tokens = torch.cat(written.scores).log_softmax(-1).max(-1)
        if len(tokens) >= most_tokens or chances.mean() < _LEAST_LOG_CHANCE:
            return ""
        text = " ".join(_SOUND_EFFECT.sub("", self._tokenizer.decode(tokens, skip_special_tokens=True)).split())
        return text if _words(text) and not is_echo(text, told) else ""

    def _fitting(self, names: Sequence[str]) -> list[str]:
        told, room = [], _MOST_NAME_TOKENS
        for name in dict.fromkeys(map(_as_written, names)):
            room -= len(self._tokenizer.encode(f" {name},", add_special_tokens=False))
            if room < 0:
                break
            told.append(name)
        return list(filter(None, told))


@cache
def load_transcriber(name: str) -> Transcriber:
    return Transcriber(name)


def is_echo(text: str, names: Sequence[str]) -> bool:
    """Whether the text repeats an example, or is only a stretch of the list of names."""
    said = f" {_words(text)} "
    if any(f" {_words(example)} " in said for example in _EXAMPLES):
        return True
    runs = (" ".join(names[start : start + _SHORTEST_ECHO]) for start in range(len(names) - _SHORTEST_ECHO + 1))
    return said in f" {_words(' '.join(names))} " and any(f" {_words(run)} " in said for run in runs)


def _prompt(names: Sequence[str]) -> str:
    return " ".join([f"{', '.join(names)}.", *_EXAMPLES] if names else _EXAMPLES)


def _as_written(name: str) -> str:
    """`cup-1` as `cup 1`. Without `<|` and `|>`, no name can pass for one of Whisper's markers."""
    return " ".join(re.sub(r"[_<|>]|-(?=\d)", " ", name).split())


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", as_words(text)))
