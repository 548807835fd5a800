"""Spelling a sentence out as plain words, and a cursor over them."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from whose.ontology.names import Kind, visible
from whose.query.english.spelling import slips, squashed
from whose.query.english.words import DETERMINERS, KIN, NEVER_IN_A_NOUN, ONLY_VERBS, PRONOUNS

Names = Mapping[str, Collection[Kind]]
"""What each of the home's names is the name of, by its squashed form."""

_LONGEST_NAME = 6
_CLITIC = r"(?:s|m|re|d|ll|ve)\b"
_LETTER = r"""[^\s,.;:!?'"()]"""
_WORD = re.compile(
    rf"""n't\b | '{_CLITIC} | (?<=[sxz])'(?!\w) | [,.;:!?] | {_LETTER}+?(?=n't\b)
    | {_LETTER}+ (?: (?:'(?!{_CLITIC})|[.:]) (?=\w) {_LETTER}+ )*  # O'Brien, 7:30""",
    re.IGNORECASE | re.VERBOSE,
)
_OATH = re.compile(r"\b(where|who|what|why) (?:on earth|the hell|the heck|in the world)\b", re.IGNORECASE)
_MARKS = str.maketrans(
    dict.fromkeys("\u2019\u2018\u02bc`\u00b4", "'")
    | dict.fromkeys("\u201c\u201d", " ")
    | dict.fromkeys("\u2013\u2014", ",")
    | {"&": " and "}
)
_IN_FULL = {
    "n't": "not",
    "'m": "am",
    "'re": "are",
    "'d": "would",
    "'ll": "will",
    "'ve": "have",
    "'": "'s",
    "-": ",",
    ";": ".",
    ":": ",",
    "!": ".",
    "u": "you",
    "im": "i am",
    "ive": "i have",
    "lets": "let us",
    "noone": "no one",
    "cannot": "can not",
    "cant": "can not",
    "wont": "will not",
    "gimme": "give me",
    "nevermind": "never mind",
    **{f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "are", "was", "could", "would", "should")},
    **{f"{word}s": f"{word} is" for word in ("it", "that", "where", "who", "what", "there")},
    **{f"{word}s": f"{word} 's" for word in ("everyone", "everybody")},
    "teh": "the",
    "hte": "the",
    "ym": "my",
    "adn": "and",
    "whre": "where",
    "wher": "where",
    "whoes": "whose",
}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_BEFORE_IS = frozenset({"it", "that", "where", "who", "what", "there", "here", "he", "she", "when", "how", "this"})
_AFTER_IS = frozenset({"mine", "yours", "ours", "hers", "theirs"})
_FILLERS = frozenset({"please", "pls", "plz", "kindly", "uh", "um", "umm", "er", "erm", "hmm", "really", "actually"})
_REAL_WORDS = frozenset({"brig", "pace", "cary", "gett", "putt", "goo", "fiend", "gave", "crab", "garb", "loot"})


class Token(NamedTuple):
    word: str
    is_capitalised: bool = False
    kinds: Collection[Kind] = ()
    """What it is the name of in this home."""


def _tokens_of(sentence: str, names: Names) -> list[Token]:
    written = _WORD.findall(_OATH.sub(r"\1", unicodedata.normalize("NFKC", visible(sentence).translate(_MARKS))))
    # Capitals tell nothing if every word has one.
    has_case = any(word.islower() for word in written)
    plain = [Token(word.casefold(), has_case and word[0].isupper()) for word in written]
    return list(_spelt_out(list(_with_names(plain, names)), names))


def _with_names(tokens: list[Token], names: Names) -> Iterator[Token]:
    """An item may be called "cup of tea". As one token it is safe from the grammar. "My" never begins a name."""
    at = 0
    while at < len(tokens):
        token, length, name = tokens[at], 1, ""
        for count, following in enumerate(tokens[at : at + _LONGEST_NAME] if names else (), 1):
            name += following.word if following.word == "'s" or not name else f" {following.word}"
            if following.word in ",.;:!?" or (count > 1 and token.word[:3] in ("my", "my ")):
                break
            if (kinds := names.get(squashed(name))) and (count == 1 or _may_join(tokens[at : at + count], kinds)):
                token, length = Token(name, token.is_capitalised, kinds), count
            elif count > 1 and name.endswith("s") and "person" in names.get(squashed(name[:-1]), ()):
                token, length = Token(name), count  # Jean lucs.
        yield token
        at += length


def _may_join(parts: list[Token], kinds: Collection[Kind]) -> bool:
    """Or "to me" would be Tome, and "Jame's" James."""
    has_content = any(part.word not in NEVER_IN_A_NOUN for part in parts)
    return (
        has_content and parts[-1].word not in ("'s", "'") and ("item" in kinds or parts[0].word not in NEVER_IN_A_NOUN)
    )


def _spelt_out(tokens: list[Token], names: Names) -> Iterator[Token]:
    before = ""
    for at, token in enumerate(tokens):
        word, following = token.word, tokens[at + 1].word if at + 1 < len(tokens) else "."
        if (
            word == before == "the"
            or word in _FILLERS
            or word in _slips_of_please()
            or (word == "," and _is_around_filler(tokens, at))
        ):
            continue
        if following == "n't":
            word = _BEFORE_NOT.get(word, word)
        elif following in ("is", "are") and (word == "whos" or (word, before) == ("'s", "who")):
            word = "whose" * (word == "whos")
        elif word == "'s" and (before in (*_BEFORE_IS, "let") or following in _AFTER_IS):
            word = "us" if before == "let" else "is"
        elif word == "'s" and _is_short_for_is(tokens, at, following):
            word = "is"
        elif not token.kinds:
            word = _IN_FULL.get(word) or (following in DETERMINERS | PRONOUNS and _slips_of_verbs().get(word)) or word
            if word.endswith("s") and following not in ("'s", "'") and _is_somebody(word[:-1], names):
                yield Token(word[:-1], token.is_capitalised, names.get(squashed(word[:-1]), ()))
                word = "'s"
        yield from [token] if word == token.word else map(Token, word.split())
        before = word


def _is_short_for_is(tokens: list[Token], at: int, following: str) -> bool:
    """`My phone's in the study` and `where my book's gone`, but not `put my sister's in the study`."""
    follows_a_thing = at > 1 and tokens[at - 2].word in DETERMINERS
    return follows_a_thing and (following == "gone" or (at == 2 and following in ("in", "on", "at")))


def _is_somebody(word: str, names: Names) -> bool:
    return word in KIN or (word + "s" not in NEVER_IN_A_NOUN and "person" in names.get(squashed(word), ()))


def _is_around_filler(tokens: list[Token], at: int) -> bool:
    """The commas of "bring me, um, my cup"."""
    words = [token.word for token in tokens[max(at - 2, 0) : at + 3]]
    return any(words[n] == words[n + 2] == "," and words[n + 1] in _FILLERS for n in range(len(words) - 2))


@cache
def _slips_of_verbs() -> dict[str, str]:
    return {slip: verb for verb in (*ONLY_VERBS, "place") for slip in slips(verb) - _REAL_WORDS}


@cache
def _slips_of_please() -> set[str]:
    return slips("please") - {"pleas"}


class Cursor:
    def __init__(self, sentence: str, names: Names | None = None) -> None:
        self.tokens = [*_tokens_of(sentence, names or {}), *[Token("")] * _LONGEST_NAME]
        self.words = [token.word for token in self.tokens]
        self.at = 0

    @property
    def word(self) -> str:
        """Empty at the end."""
        return self.words[self.at]

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    def peek(self, ahead: int = 1) -> str:
        return self.words[self.at + ahead]

    def next(self) -> str:
        word = self.word
        self.at += bool(word)
        return word

    def entry(self, entries: Collection[str]) -> str:
        """The longest of these that comes next, which is passed over. Else nothing."""
        for length in (4, 3, 2, 1):
            if (
                self.words[self.at + length - 1]
                and (said := " ".join(self.words[self.at : self.at + length])) in entries
            ):
                self.at += length
                return said
        return ""

    def take(self, pattern: str) -> bool:
        """Pass over words that fit, or none. In a pattern `a|b_c` is "a" or "b c", and `[a]` may be left out."""
        at = self.at
        for choices, is_optional in _compiled(pattern):
            for words in choices.get(self.words[at], ()):
                if self.words[at : at + len(words)] == words:
                    at += len(words)
                    break
            else:
                if not is_optional:
                    return False
        self.at = at
        return True

    def sees(self, pattern: str) -> bool:
        at, fits = self.at, self.take(pattern)
        self.at = at
        return fits


@cache
def _compiled(pattern: str) -> list[tuple[dict[str, list[list[str]]], bool]]:
    parts = []
    for part in pattern.split():
        choices: dict[str, list[list[str]]] = {}
        for words in sorted((choice.split("_") for choice in part.strip("[]").split("|")), key=len, reverse=True):
            choices.setdefault(words[0], []).append(words)
        parts.append((choices, part.startswith("[")))
    return parts
