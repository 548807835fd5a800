"""Telling the robot's own sentences, as speech recognition gives them back, from what people say."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from whose.query.dialogue import urgent_reply
from whose.query.english.meaning import Question, Step
from whose.query.english.utterance import parse

_SECONDS_A_WORD = 0.45
_LATEST_PART, _LATEST_WHOLE = 2.5, 8.0
"""Seconds after it was spoken, until which a part of a sentence, or all of it, may still come back."""
_MOST_KEPT, _MOST_WORDS = 8, 200
_ALIKE, _MOST_OF_IT = 0.7, 0.6
_NUMBERS = dict(enumerate("zero one two three four five six seven eight nine ten eleven twelve".split()))  # noqa: SIM905
_OF_A_LISTENER = frozenset({"me", "my", "mine", "yes", "yeah", "no", "nope", "not", "please", "stop", "halt", "wait"})
"""Words that turn the robot's sentence into somebody's reply to it."""
_BEGIN_AN_ANSWER = frozenset({"i", "im", "it", "its", "this", "that", "thats"})
_ARTICLES = frozenset({"a", "an", "the", "your"})
_SLIGHT = _ARTICLES | {"in", "into", "to", "on", "of", "from", "for", "and", "is", "you"}


class OwnVoice:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._said: dict[str, _Said] = {}

    def says(self, text: str, options: Sequence[str] = ()) -> None:
        """`options` are the answers that it expects. It is spoken once all that came before has been."""
        earlier, words = self._said.pop(text, None), _words(text)
        begins = max([self._clock(), *(each.ends for each in self._said.values())])
        answers = frozenset(word for option in options for word in _words(option)) or (earlier and earlier.answers)
        self._said[text] = _Said(text, words, begins + _SECONDS_A_WORD * len(words), answers or frozenset())
        if len(self._said) > _MOST_KEPT:
            del self._said[next(iter(self._said))]

    def besides(self, heard: str) -> str:
        """What a person said in it: all of it, what follows the robot's own words, or nothing."""
        now, rest, words = self._clock(), heard, _words(heard)
        self._said = {text: said for text, said in self._said.items() if now <= said.ends + _LATEST_WHOLE}
        for said in self._said.values():
            if count := said.echo_in(words, now):
                rest, words = " ".join(_written(rest)[count:]), words[count:]
                # Recognisers make up words where a sentence trails off.
                if not (rest and (said.question or parse(rest) or len(words) > 2)):
                    return ""
        return rest


@dataclass(frozen=True)
class _Said:
    text: str
    words: list[str]
    ends: float
    answers: frozenset[str]

    @property
    def question(self) -> list[str]:
        """The words of the one that it ends with."""
        return _words(re.split(r"(?<=[.!?]) ", self.text)[-1]) if self.text.rstrip().endswith("?") else []

    def echo_in(self, heard: list[str], now: float) -> int:
        """How many words at the start of `heard` are these."""
        if len(heard) <= len(self.words) and self._has_a_listeners_word(heard[:2]):
            return 0
        # By letters, as a recogniser also moves the spaces.
        mine, theirs = "".join(self.words), "".join(heard)
        blocks = SequenceMatcher(None, mine, theirs, autojunk=False).get_matching_blocks()
        if not (runs := [run for run in blocks if run.size > 1]):
            return 0
        if runs[-1].a + runs[-1].size >= len(mine) - 1:
            ends = runs[-1].b + runs[-1].size
            heard = heard[: 1 + sum(length < ends for length in accumulate(map(len, heard)))]
        matched, span = sum(run.size for run in runs), runs[-1].a + runs[-1].size - runs[0].a
        is_whole = span >= _MOST_OF_IT * len(mine)
        is_alike = matched >= _ALIKE * sum(map(len, heard)) and matched >= _MOST_OF_IT * span
        unspoken = _SECONDS_A_WORD * len(self.words) * (1 - (runs[0].a + span) / len(mine))
        is_timely = is_whole or now <= self.ends - unspoken + _LATEST_PART
        return len(heard) if is_alike and is_timely and not self._is_meant(heard, is_whole) else 0

    def _is_meant(self, heard: list[str], is_whole: bool) -> bool:
        """Whether somebody says this, however like the robot's words it is."""
        sentence = " ".join(heard)
        if self._has_a_listeners_word(heard) or self._is_answered_by(heard):
            return True
        if urgent_reply(sentence, None):
            return not (is_whole and urgent_reply(self.text, None))
        clauses = utterance.clauses if (utterance := parse(sentence)) else ()
        # Nothing is the robot's, so nobody asks for "your" things.
        is_a_wish = "your" not in heard and any(isinstance(clause, Step | Question) for clause in clauses)
        return is_a_wish and not all(word in _SLIGHT or self._has_nearly(word) for word in heard)

    def _has_a_listeners_word(self, heard: list[str]) -> bool:
        return any(word in _OF_A_LISTENER or word in self.answers for word in heard if word not in self.words)

    def _is_answered_by(self, heard: list[str]) -> bool:
        """An answer repeats what was offered, but neither the words that ask nor the "or" between the offers."""
        if not (question := self.question):
            return False
        if heard[0] in _BEGIN_AN_ANSWER and heard[0] not in (question[0], self.words[0]):
            return True
        asking = {*self.words[: len(self.words) - len(question)], *question[:3], "or"} - _ARTICLES - self.answers
        return asking.isdisjoint(heard)

    def _has_nearly(self, word: str) -> bool:
        return any(own.startswith(word) or SequenceMatcher(None, own, word).ratio() > _ALIKE for own in self.words)


def _written(text: str) -> list[str]:
    return [word for word in re.split(r"[\s-]+", text, maxsplit=_MOST_WORDS) if any(map(str.isalnum, word))]


def _words(text: str) -> list[str]:
    words = ("".join(filter(str.isalnum, word[:40])).lower() for word in _written(text))
    return [_NUMBERS.get(int(word), word) if word.isdecimal() else word for word in words]
