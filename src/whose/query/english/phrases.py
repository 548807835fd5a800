"""Noun phrases. Each function passes over one and returns it, or returns None."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from whose.ontology.names import Kind
from whose.query.english import words
from whose.query.english.meaning import ALL, HER, HIM, IT, ME, THEM, US, YOU, Phrase
from whose.query.english.tokens import Cursor

LONGEST_NOUN = 3
_LONGEST_RUN = 8
DEEPEST = 8

_POSSESSORS = {"my": ME, "our": US, "your": YOU, "his": HIM, "her": HER, "their": THEM}
_POSSESSED = {"mine": ME, "ours": US, "yours": YOU, "his": HIM, "hers": HER, "theirs": THEM}
PRONOUNS = {
    "i": ME,
    "me": ME,
    "myself": ME,
    "we": US,
    "us": US,
    "you": YOU,
    "he": HIM,
    "him": HIM,
    "she": HER,
    "her": HER,
}
PRONOUNS |= {"it": IT, "this": IT, "that": IT, "them": THEM, "they": THEM, "these": THEM, "those": THEM}
_POINTING: dict[str, Any] = {"this": "this", "these": "this", "that": "that", "those": "that"}
_ANY = ("a", "an", "any", "some", "another", "either")
_SHARED = ("shared", "communal", "common")
_AFTER_A_NOUN = ("back", "robot", "upright", "first", "shared", "last", "earlier", "own", "still", "got", "yet")
_MODALS = "will|may|can"
_NOUNS_IN_LY = frozenset(
    {"family", "jelly", "belly", "brolly", "dolly", "lolly", "lily", "butterfly", "supply", "woolly"}
)

_Rest = ParamSpec("_Rest")
_Found = TypeVar("_Found")


def attempt(
    read: Callable[Concatenate[Cursor, _Rest], _Found | None],
) -> Callable[Concatenate[Cursor, _Rest], _Found | None]:
    """Leave the cursor where it was if nothing is found."""

    @wraps(read)
    def reading(cursor: Cursor, /, *arguments: _Rest.args, **options: _Rest.kwargs) -> _Found | None:
        at, found = cursor.at, read(cursor, *arguments, **options)
        if found is None:
            cursor.at = at
        return found

    return reading


@attempt
def noun_phrase(cursor: Cursor, depth: int = 0) -> Phrase | None:
    """Without the prepositional phrases that follow it, as only the verb can tell what those are."""
    if depth > DEEPEST:
        return None
    phrase = _determined(cursor)
    if phrase is None:
        return _pronoun(cursor)
    if phrase.noun and cursor.take("of"):
        return _with_of(cursor, phrase, depth)
    return phrase


@attempt
def name_of(cursor: Cursor, kind: Kind) -> Phrase | None:
    """`Cup-1` or `the kitchen`, if the home knows it as one of this kind."""
    phrase = noun_phrase(cursor)
    return phrase if phrase and kind in cursor.tokens[cursor.at - 1].kinds else None


@attempt
def owners(cursor: Cursor) -> tuple[Phrase, ...] | None:
    """Standing alone: `mine`, `Ann and Bob's`, `Ann's and mine`. Empty for `everyone's`."""
    if cursor.take("everyone|everybody|anyone|anybody|the_family|the_whole_family|the_household 's"):
        return ()
    phrase = noun_phrase(cursor)
    if not phrase or not phrase.owners or phrase.noun in words.KIN:
        return None
    at = cursor.at
    if cursor.take("and") and (other := noun_phrase(cursor)) and other.owners and not other.noun:
        return phrase.owners + other.owners
    cursor.at = at
    return phrase.owners


@attempt
def people(cursor: Cursor) -> tuple[Phrase, ...] | None:
    """Empty for everybody."""
    if cursor.take("everyone|everybody|all_of_us|us_all|the_family|the_whole_family|the_household"):
        return ()
    found = [noun_phrase(cursor)]
    while cursor.take("and"):
        found.append(noun_phrase(cursor))
    return None if None in found else tuple(filter(None, found))


def skip_manner(cursor: Cursor) -> None:
    while is_manner(cursor):
        cursor.next()


def is_manner(cursor: Cursor) -> bool:
    """Slowly, carefully. Not Emily, and not hardly."""
    word, token = cursor.word, cursor.token
    if word in ("just", "fast", "quick", "very"):
        return word != "very" or cursor.peek().endswith("ly")
    is_name = token.kinds or cursor.peek() == "'s" or (token.is_capitalised and cursor.at > 0)
    is_other = word in _NOUNS_IN_LY or word in words.NOT_MANNER
    return word.endswith("ly") and len(word) > 5 and not is_name and not is_other


def starts_a_command(cursor: Cursor) -> bool:
    if cursor.word in words.ONLY_VERBS:
        return not cursor.token.kinds
    following = cursor.peek()
    return cursor.word in words.VERBS and (following in words.DETERMINERS or following in ("it", "them", "me", "on"))


@attempt
def _determined(cursor: Cursor) -> Phrase | None:
    """[all] [the | my | Ann's] [two] [red] [coffee cups]"""
    phrase = _determiner(cursor)
    if phrase is None:
        return None
    while True:
        if phrase.owners and not phrase.number and cursor.word in words.NUMBERS and _is_content(cursor, 1):
            phrase = phrase._replace(number=words.NUMBERS[cursor.next()])
        run = _run(cursor, is_bare=phrase.is_bare)
        joint = [] if not run or phrase.owners else _joint_owners(cursor)
        if not (run and cursor.take("'s")):
            break
        owner = Phrase(" ".join(run), phrase.owners)
        is_everybody = owner.noun in (*words.EVERYBODY, "family")
        phrase = Phrase(number=phrase.number, shared=is_everybody, owners=() if is_everybody else (owner, *joint))
    if not run and not (phrase.owners or phrase.shared or (phrase.number and not phrase.article)):
        return None
    return _with_noun(phrase, run)


def _determiner(cursor: Cursor) -> Phrase | None:
    count = 0
    if cursor.take("all|both|every|each"):
        count = 2 if cursor.peek(-1) == "both" else ALL
    elif cursor.word in words.NUMBERS or (cursor.word.isdecimal() and len(cursor.word) < 3):
        count = words.NUMBERS.get(word := cursor.next()) or int(word)
    elif cursor.take("some|any|either of"):
        count = 1
    if count:
        cursor.take("of")
    if count == ALL and cursor.word in words.NUMBERS:
        count = words.NUMBERS[cursor.next()]
        cursor.take("of")
    word = cursor.word
    if word in _POSSESSED and not _is_content(cursor, 1):
        return Phrase(owners=(_POSSESSED[cursor.next()],), number=count)
    if word in _POSSESSORS:
        fits = _is_content(cursor, 1) and not (word == "her" and _is_given_a_named_thing(cursor))
        return Phrase(owners=(_POSSESSORS[cursor.next()],), number=count) if fits else None
    if word in _POINTING and ("person" in cursor.tokens[cursor.at + 1].kinds or cursor.peek() in words.KIN):
        return None  # Is this Bob's cup?
    if word in ("the", "this", "that", "these", "those", *_ANY):
        cursor.next()
        if not count and word not in _ANY and cursor.word in words.NUMBERS and cursor.word != "one":
            count = words.NUMBERS[cursor.next()]
        qualities = ("other",) if word == "another" else ()
        article: Any = "a" if word in _ANY else "the"
        return Phrase(article=article, number=count, qualities=qualities, pointed=_POINTING.get(word, ""))
    return None if count and cursor.word in PRONOUNS else Phrase(number=count)


def _is_given_a_named_thing(cursor: Cursor) -> bool:
    """Of the `her` in `give her cup-1` and `bring her bruno`, but not in `bring Mia her school bag`."""
    following = cursor.tokens[cursor.at + 1]
    if "item" not in following.kinds:
        return False
    lacks_a_recipient = cursor.peek(-1) in ("bring", "give", "hand", "pass") and "to" not in cursor.words
    return following.is_capitalised or following.word[-1].isdigit() or (lacks_a_recipient and " " not in following.word)


def _run(cursor: Cursor, is_bare: bool) -> list[str]:
    """The words of one noun, with its adjectives."""
    run: list[str] = []
    while _is_content(cursor) and len(run) < _LONGEST_RUN:
        if run and run[-1] not in words.QUALITIES and _ends_the_noun(cursor):
            break
        is_person = "person" in cursor.token.kinds
        run.append(cursor.next())
        if is_bare and is_person:
            break
        if run[-1] in words.QUALITIES and cursor.word in ("and", ",") and cursor.peek() in words.QUALITIES:
            cursor.next()
    return run


def _is_content(cursor: Cursor, ahead: int = 0) -> bool:
    word = cursor.peek(ahead)
    return bool(word) and (word not in words.NEVER_IN_A_NOUN or "person" in cursor.tokens[cursor.at + ahead].kinds)


def _ends_the_noun(cursor: Cursor) -> bool:
    """Whether this word, though it could be part of a noun, begins something else here."""
    word, at = cursor.word, cursor.at
    if word in words.ONLY_VERBS or word in _AFTER_A_NOUN:
        return True
    if word in words.VERBS and cursor.peek() != "on" and starts_a_command(cursor):
        return True
    if "person" in cursor.token.kinds or (cursor.peek() in words.USED and cursor.peek(2) != "by"):
        return True
    begins_preposition = bool(cursor.entry(words.PREPOSITIONS))
    cursor.at = at
    return (
        begins_preposition
        or word in words.USED - {"reading", "drinking", "left"}
        or word in words.ADVERBS_OF_PLACE
        or is_manner(cursor)
        or cursor.sees(f"{_MODALS} you|not|i|move|take|use|touch|borrow|have")
        or cursor.sees("right now|away|here|there|on|in|next")
        or cursor.sees("lying|sitting|standing|hanging|located on|in|by|near|next|upright")
    )


def _joint_owners(cursor: Cursor) -> list[Phrase]:
    """The rest of `Ann and Bob's`, up to the apostrophe."""
    if cursor.word == "and" and _is_content(cursor, 1) and cursor.peek(2) == "'s" and cursor.peek(-2) != "the":
        cursor.next()
        return [Phrase(cursor.next())]
    return []


def _with_noun(phrase: Phrase, run: list[str]) -> Phrase:
    if run and run[-1] in ("one", "ones") and len(run) + (not phrase.is_bare) > 1:
        phrase, run = phrase._replace(number=phrase.number or ALL * (run[-1] == "ones")), [*run[:-1], ""]
    adjectives = 0
    while adjectives < len(run) - 1 and (
        run[adjectives] in words.QUALITIES
        or run[adjectives] in _SHARED
        or len(run) - adjectives > LONGEST_NOUN
        or not run[-1]
    ):
        adjectives += 1
    qualities = [word for word in run[:adjectives] if word not in (*_SHARED, "own", "very")]
    return phrase._replace(
        noun=" ".join(run[adjectives:]),
        qualities=(*phrase.qualities, *("grey" if word == "gray" else word for word in qualities)),
        shared=phrase.shared or any(word in _SHARED for word in run[:adjectives]),
    )


def _with_of(cursor: Cursor, phrase: Phrase, depth: int) -> Phrase | None:
    """The back of the sofa, a pair of socks, the cup of Ann, a cup of tea, the door of the hall."""
    token = cursor.token
    inner = noun_phrase(cursor, depth + 1)
    if inner is None:
        return None
    head = phrase.noun.split()[-1]
    if head in words.PARTS:
        return inner
    if inner.owners and not inner.noun:
        is_any = phrase.noun in ("anything", "something")
        return (Phrase("thing", article="a") if is_any else phrase)._replace(owners=inner.owners)
    is_named = "person" in token.kinds or (token.is_capitalised and phrase.article == "the" and not token.kinds)
    if inner.noun in words.KIN or (inner.is_bare and is_named):
        return phrase._replace(owners=(inner,))
    if inner.article or inner.owners:
        return phrase._replace(places=(inner,))
    whole = f"{phrase.noun} of {inner.noun}"
    is_measure = head in words.MEASURES or len(whole.split()) > LONGEST_NOUN
    return phrase._replace(noun=inner.noun if is_measure else whole, qualities=phrase.qualities + inner.qualities)


@attempt
def _pronoun(cursor: Cursor) -> Phrase | None:
    if cursor.take("everything"):
        everything = Phrase("thing", number=ALL)
        return _with_of(cursor, everything, DEEPEST - 1) if cursor.take("of") else everything
    cursor.take("all|both of")
    if (word := cursor.next()) in ("some", "any", "another"):
        return Phrase(article="a")
    phrase = PRONOUNS.get(word)
    if phrase == THEM:
        cursor.take("all|both")
    return phrase and phrase._replace(pointed=_POINTING.get(word, ""))
