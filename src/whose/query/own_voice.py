"""Telling the robot's own sentences, as speech recognition gives them back, from what people say."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from itertools import accumulate, groupby

from whose.query.dialogue import urgent_reply
from whose.query.english.meaning import Question, Step
from whose.query.english.utterance import parse

_SECONDS_A_WORD = 0.45
_LATEST_PART, _LATEST_WHOLE = 2.5, 8.0
"""Seconds after it was spoken, until which a part of a sentence, or all of it, may still come back."""
_MOST_KEPT, _MOST_WORDS = 8, 200
_MOST_OF_IT, _ALIKE, _NEARLY_ALL = 0.6, 0.7, 0.85
_NUMBERS = dict(enumerate("zero one two three four five six seven eight nine ten eleven twelve".split()))  # noqa: SIM905
_CRIES = "stop", "help"
_OF_A_LISTENER = frozenset({"me", "my", "mine", "yes", "yeah", "no", "nope", "not", "please", "wait"})
"""Words that turn the robot's sentence into somebody's reply to it."""
_BEGIN_AN_ANSWER = frozenset({"i", "im", "it", "its", "this", "that", "thats"})
_ARTICLES = frozenset({"a", "an", "the", "your"})
_SLIGHT = _ARTICLES | {"in", "into", "to", "on", "of", "from", "for", "and", "is", "you"}


class OwnVoice:
    """One thread may hear while another speaks."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._said: tuple[_Said, ...] = ()

    def says(self, text: str, options: Sequence[str] = ()) -> None:
        """`options` are the answers that it expects. It is spoken once all that came before has been."""
        others, words = [each for each in self._said if each.text != text], _words(text)
        begins = max([self._clock(), *(each.ends for each in others)])
        expected = next((each.answers for each in self._said if each.text == text), frozenset[str]())
        answers = frozenset(word for option in options for word in _words(option)) or expected
        self._said = (*others, _Said(text, words, begins + _SECONDS_A_WORD * len(words), answers))[-_MOST_KEPT:]

    def besides(self, heard: str) -> str:
        """What a person said in it: all of it, a cry amid the robot's own words, what follows those, or nothing."""
        now, rest, words = self._clock(), heard, _words(heard)
        for said in self._said:
            if not (echo := said.echo_in(words, now)):
                continue
            if cry := said.cry_amid(echo):
                return cry
            if not said.is_meant(echo):
                rest, words = " ".join(_written(rest)[len(echo) :]), words[len(echo) :]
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
    def sentences(self) -> list[list[str]]:
        return [_words(each) for each in re.split(r"(?<=[.!?]) ", self.text.rstrip())]

    @property
    def question(self) -> list[str]:
        """The words of the one that it ends with."""
        return self.sentences[-1] if self.text.rstrip().endswith("?") else []

    def echo_in(self, heard: list[str], now: float) -> list[str]:
        """The words at the start of `heard` that sound like these."""
        is_a_reply = len(heard) <= len(self.words) and self._has_a_listeners_word(heard[:2])
        if now > self.ends + _LATEST_WHOLE or is_a_reply:
            return []
        if not (runs := [run for run in _in_common(self.words, heard) if run.size > 1]):
            return []
        letters = sum(map(len, self.words))
        if runs[-1].a + runs[-1].size >= letters - 1:
            ends = runs[-1].b + runs[-1].size
            heard = heard[: 1 + sum(length < ends for length in accumulate(map(len, heard)))]
        matched, span = sum(run.size for run in runs), runs[-1].a + runs[-1].size - runs[0].a
        is_alike = matched >= _ALIKE * sum(map(len, heard)) and matched >= _MOST_OF_IT * span
        unspoken = _SECONDS_A_WORD * len(self.words) * (1 - (runs[0].a + span) / letters)
        is_timely = span >= _MOST_OF_IT * letters or now <= self.ends - unspoken + _LATEST_PART
        return heard if is_alike and is_timely else []

    def cry_amid(self, echo: list[str]) -> str | None:
        """A stop or a call for help that cut into it. With the robot's words around it, it would not be understood."""
        for is_own, group in groupby(echo, self._accounts_for):
            words = [] if is_own else list(group)
            # Its own last word may have been misheard.
            for cry in (" ".join(words[start:]) for start in range(len(words))):
                if urgent_reply(cry, None):
                    return cry
        return next((cry for cry in _CRIES if echo.count(cry) > self.words.count(cry) > 0), None)

    def is_meant(self, echo: list[str]) -> bool:
        """Whether somebody says this, however like the robot's words it is."""
        if self._has_a_listeners_word(echo) or self._is_answered_by(echo):
            return True
        if _is_urgent(echo):
            return not any(_is_urgent(own) and _has_nearly_all(echo, own) for own in self.sentences)
        clauses = utterance.clauses if (utterance := parse(" ".join(echo))) else ()
        # Nothing is the robot's, so nobody asks for "your" things.
        is_a_wish = "your" not in echo and any(isinstance(clause, Step | Question) for clause in clauses)
        return is_a_wish and not all(word in _SLIGHT or self._has_nearly(word) for word in echo)

    def _accounts_for(self, word: str) -> bool:
        """A "freezer" may come back as "freeze"."""
        return word in self.words or (word not in _CRIES and any(own[:-1] == word for own in self.words))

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


def _is_urgent(words: list[str]) -> bool:
    """So is "stop watching"."""
    return "stop" in words or urgent_reply(" ".join(words), None) is not None


def _has_nearly_all(heard: list[str], own: list[str]) -> bool:
    return sum(run.size for run in _in_common(own, heard)) >= _NEARLY_ALL * sum(map(len, own))


def _in_common(own: list[str], heard: list[str]) -> list[Match]:
    """By letters, as a recogniser also moves the spaces."""
    return SequenceMatcher(None, "".join(own), "".join(heard), autojunk=False).get_matching_blocks()


def _written(text: str) -> list[str]:
    return [word for word in re.split(r"[\s-]+", text, maxsplit=_MOST_WORDS) if any(map(str.isalnum, word))]


def _words(text: str) -> list[str]:
    words = ("".join(filter(str.isalnum, word[:40])).lower() for word in _written(text))
    return [_NUMBERS.get(int(word), word) if word.isdecimal() else word for word in words]
