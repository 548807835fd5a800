"""From a sentence to a request."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from whose.errors import InputError
from whose.ontology.categories import ROOT
from whose.ontology.names import name_key
from whose.query.requests import ME, Phrase, Question, Request, Step

LONGEST_SENTENCE = 1_000

_LONGEST_NAME = 6
_PUNCTUATION = re.compile(r'[,"\u201c\u201d]|[.;:!?]+(?!\S)')
_JOINED = str.maketrans(" '", "\ue000\ue001")
_PARTED = str.maketrans("\ue000\ue001", " '")

# Inside a noun, one of these means that the sentence says more than the grammar follows.
_NEVER_IN_A_NOUN = frozenset(
    "and or but then not no don't dont never except without if when unless that this these those it them "  # noqa: SIM905
    "his her their your our from off out in on at of with away back is are to for up me my the you please".split()
)


class _NotUnderstoodError(Exception):
    pass


def parse(sentence: str, is_name: Callable[[str], object] = lambda _: False) -> Request | None:
    """The request, or None unless every word is accounted for. `is_name` knows the home's items."""
    if len(sentence) > LONGEST_SENTENCE:
        raise InputError(f"the sentence has over {LONGEST_SENTENCE:,} characters; say one thing at a time")
    text = " ".join(_with_names_joined(_PUNCTUATION.sub(" ", name_key(sentence)).split(), is_name))
    try:
        request: Request = _parser().parse(text)  # type: ignore[assignment]
    except (UnexpectedInput, _NotUnderstoodError):
        return None
    return request


def _with_names_joined(words: list[str], is_name: Callable[[str], object]) -> Iterator[str]:
    """An item may be called "cup of tea". As one word, it is safe from the grammar. "My" is never a name."""
    at = 0
    while at < len(words):
        spans = (words[at : at + length] for length in range(min(_LONGEST_NAME, len(words) - at), 1, -1))
        name = next((span for span in spans if span[0] != "my" and is_name(" ".join(span))), None)
        yield " ".join(name).translate(_JOINED) if name else words[at]
        at += len(name) if name else 1


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("commands.lark").read_text()
    return Lark(grammar, parser="lalr", transformer=_Meaning())


@v_args(inline=True)
class _Meaning(Transformer[Token, Request]):
    def start(self, request: Request) -> Request:
        return request

    def take(self, thing: Phrase, to: str | None) -> Step:
        return Step("bring" if to else "take", thing, to)

    def bring(self, thing: Phrase, to: str | None) -> Step:
        return Step("bring", thing, to or ME)

    def bring_for(self, to: str, thing: Phrase) -> Step:
        return Step("bring", thing, to)

    def find(self, thing: Phrase) -> Step:
        return Step("find", thing)

    def whose(self, *parts: Phrase) -> Question:
        return Question("owner", parts[-1])

    def where(self, *parts: Phrase) -> Question:
        return Question("place", parts[-1])

    def belongings(self, owner: str) -> Question:
        return Question("belongings", Phrase(ROOT, owner))

    def me(self) -> str:
        return ME

    def mine(self, noun: str) -> Phrase:
        return Phrase(noun, ME)

    def owned(self, owner: str, _possessive: Token, noun: str) -> Phrase:
        return Phrase(noun, owner)

    def any_of_kind(self, noun: str) -> Phrase:
        return Phrase(noun)

    def named(self, name: str) -> Phrase:
        return Phrase(name, bare=True)

    def words(self, *words: Token) -> str:
        if not _NEVER_IN_A_NOUN.isdisjoint(words):
            raise _NotUnderstoodError
        return " ".join(words).translate(_PARTED)
