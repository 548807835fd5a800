"""Any question about a picture, by a visual question-answering network that the user has chosen."""

import json
import math
from functools import cache
from typing import Any

import torch

from whose.errors import ModelError
from whose.perception.catalogue import TOKENIZER_FILES
from whose.perception.geometry import Image, fitted
from whose.perception.networks.files import CONFIG, loading
from whose.perception.networks.pretrained import quietly

_SETTING = "WHOSE_ANSWERER"
_LARGEST = 960
_MOST_TOKENS_IN, _MOST_TOKENS_OUT = 32, 10
_LEAST_CHANCE = 0.3


class Answerer:
    """BLIP writes its answer, and ViLT picks one from a list."""

    def __init__(self, name: str) -> None:
        import transformers

        with loading(name, _SETTING, TOKENIZER_FILES) as folder, quietly():
            kind = json.loads((folder / CONFIG).read_bytes()).get("model_type")
            if kind not in ("blip", "vilt"):
                raise ModelError(f"{name} is a {kind} model; set {_SETTING} to a BLIP or a ViLT that answers questions")
            self._writes = kind == "blip"
            self._pixels = getattr(transformers, f"{kind.title()}ImageProcessorPil").from_pretrained(folder)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
            network = getattr(transformers, f"{kind.title()}ForQuestionAnswering")
            self._model, report = network.from_pretrained(folder, dtype=torch.float32, output_loading_info=True)
        if report["missing_keys"]:
            raise ModelError(f"{name} was not trained to answer questions; set {_SETTING} to a model that was")

    def answer(self, image: Image, question: str) -> str:
        """A few words. Empty if it is only groping."""
        words = self._tokenizer(question, truncation=True, max_length=_MOST_TOKENS_IN, return_tensors="pt").input_ids
        small = fitted(image, _LARGEST) if max(image.shape) > _LARGEST else image
        pixels = self._pixels(small, return_tensors="pt", input_data_format="channels_last")
        with torch.inference_mode(), quietly():
            answer, chance = self._written(words, pixels) if self._writes else self._picked(words, pixels)
        return answer if chance >= _LEAST_CHANCE else ""

    def _written(self, words: torch.Tensor, pixels: Any) -> tuple[str, float]:
        written = self._model.generate(
            words,
            pixels.pixel_values,
            max_new_tokens=_MOST_TOKENS_OUT,
            return_dict_in_generate=True,
            output_scores=True,
        )
        chances, tokens = torch.cat(written.scores).log_softmax(-1).max(-1)
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True)).strip(), math.exp(chances.sum())

    def _picked(self, words: torch.Tensor, pixels: Any) -> tuple[str, float]:
        chance, label = self._model(input_ids=words, **pixels).logits[0].sigmoid().max(-1)
        return self._model.config.id2label[int(label)], float(chance)


@cache
def load_answerer(name: str) -> Answerer:
    return Answerer(name)
