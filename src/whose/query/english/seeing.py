"""The forms of questions about what is in view, and about how things look."""

from collections.abc import Callable
from typing import Any

from whose.query.english import words
from whose.query.english.meaning import IT, YOU, Looking, Phrase
from whose.query.english.templates import Template
from whose.query.english.tokens import Cursor

_VIEWS = frozenset({"picture", "photo", "photograph", "image", "scene", "view", "frame", "shot", "sight", "room"})
_THE_VIEW = f"[the|this|that|your] {'|'.join(sorted(_VIEWS))}"
_IN_VIEW = "|".join(
    f"{preposition}_{article}{view}"
    for preposition in ("in", "on")
    for article in ("", "the_", "this_", "that_", "your_")
    for view in sorted(_VIEWS)
)
_HERE = f"here|there|in_here|over_there|present|visible|in_front_of_you|around_you|with_you|{_IN_VIEW}"
_BE = "is|are|am"
_SEE = "see|spot|make_out|recognise|recognize"
_YOU_SEE = "do_you_see|can_you_see|are_you_seeing|you_see|you_can_see|are_you_looking_at|you_are_looking_at"
_COLOUR = "what|which colour|color|colours|colors"
_IN_HAND = "in his|her|their|my|the hand|hands"
_RELATIONS = {"holds": "holding|holding_up|showing_you|holding_on_to", "wears": "wearing", "": "carrying"}
_QUESTION_WORDS = "what|where|which|how|why|is|are|does|do|has|have|was|were|did"
_OF_NAMES = frozenset({"who", "whose", "name", "called", "mine", "ours", "hers", "theirs", *words.KIN})
_NOT_OF_A_PICTURE = "what_time|what_day|what_is_the_time|what_is_the_date|what_is_your|how_are_you|what_can_you_do"


def may_be_about_a_picture(cursor: Cursor) -> bool:
    cursor.take("[hey|so|and|ok|okay] [robot] [,] [can_you|could_you] [tell_me] [,]")
    if cursor.sees(f"do|can you {_SEE}|think"):
        return True
    return cursor.sees(_QUESTION_WORDS) and not cursor.sees(_NOT_OF_A_PICTURE) and cursor.peek() != "you"


def is_for_a_network(cursor: Cursor) -> bool:
    """It knows nobody's name or things, but would answer all the same."""
    is_of_a_name = not _OF_NAMES.isdisjoint(cursor.words) or any("person" in each.kinds for each in cursor.tokens)
    return may_be_about_a_picture(cursor) and not is_of_a_name


def _in_view(phrase: Phrase) -> Phrase:
    """The picture is no place."""
    return phrase._replace(places=tuple(each for each in phrase.places if each.noun not in (*_VIEWS, YOU.noun)))


def _of_thing(about: Any, relation: Any = "") -> Callable[..., Looking]:
    return lambda thing, *places: Looking(about, _in_view(thing._replace(places=thing.places + places)), None, relation)


def _carried(relation: Any) -> Callable[..., Looking]:
    return lambda *phrases: Looking("carried", phrases[0] if phrases[1:] else None, _in_view(phrases[-1]), relation)


def _counted_with(relation: Any) -> Callable[..., Looking]:
    return lambda thing, person: Looking("count", thing, person, relation)


def _counted_of(thing: Phrase, owners: tuple[Phrase, ...]) -> Looking:
    return Looking("count", thing._replace(owners=owners))


def _is_carried(relation: Any) -> Callable[..., Looking]:
    return lambda person, thing: Looking("presence", _in_view(thing), person, relation)


def _in_the_hand(hand: Phrase) -> Looking | None:
    is_a_hand = hand.noun in ("hand", "hands") and len(hand.owners) == 1
    return Looking("carried", None, hand.owners[0], "holds") if is_a_hand else None


def _who(person: Phrase) -> Looking | None:
    is_in_view = (person.pointed and person.noun in ("it", "them")) or person.noun in words.ANYBODY - words.EVERYBODY
    return Looking("people") if is_in_view else None


def _what(thing: Phrase) -> Looking | None:
    return Looking("identity", _in_view(thing)) if thing.pointed or thing == IT else None


def _whether_it_is(thing: Phrase, called: Phrase) -> Looking | None:
    """`Is this my gym bag?` asks more than whose it is."""
    is_a_sort = (called.noun or called.qualities) and (called.owners or called.article) and called.noun not in words.KIN
    return Looking("identity", thing, called=called) if thing.pointed and is_a_sort else None


def _anybody_in(person: Phrase, place: Phrase) -> Looking | None:
    return _of_thing("presence")(person, place) if person.noun in words.ANYBODY - {"everyone", "everybody"} else None


def _colour_of(thing: Phrase) -> Looking | None:
    """`The colour of my cup` reads as a colour that lies on the cup, or in `the colour of cup-1` as one noun."""
    head, _, of = thing.noun.partition(" of ")
    if head not in ("colour", "color") or not (of or thing.places):
        return None
    return Looking("colour", _in_view(thing.places[0]) if thing.places else Phrase(of))


def _looks(thing: Phrase, quality: Phrase | None = None) -> Looking | None:
    """In `is my cup red`, the last word has gone into the noun."""
    noun, _, word = thing.noun.rpartition(" ") if quality is None else (thing.noun, "", quality.noun)
    is_asked = noun and word in words.LOOKS and (quality is None or quality.is_bare)
    return Looking("looks", thing._replace(noun=noun), word=word) if is_asked else None


def _carrying(relation: str) -> list[Template]:
    verb = _RELATIONS[relation]
    return [
        (f"what {_BE} <thing> {verb} [{_HERE}]", _carried(relation)),
        (f"what {_BE} <thing> {verb} {_IN_HAND}", _carried(relation)),
        (f"what <noun> {_BE} {verb}", _carried(relation)),
        (f"what|which <noun> {_BE} <thing> {verb}", _carried(relation)),
        (f"who {_BE} {verb} <thing>", _of_thing("carrier", relation)),
        (f"how many <noun> {_BE} <noun> {verb}", _counted_with(relation)),
        (f"how many people|persons {_BE} {verb} <thing>", _of_thing("carriers", relation)),
        (f"{_BE}|is_there <noun> {verb} <thing>", _is_carried(relation)),
        (f"{_COLOUR} <noun> {_BE} <noun> {verb}", lambda thing, person: Looking("colour", thing, person)),
        (f"{_COLOUR} {_BE} <noun> [that] <noun> {_BE} {verb}", lambda thing, person: Looking("colour", thing, person)),
        (f"whose <noun> {_BE} <noun> {verb}", lambda thing, person: Looking("owner", thing, person)),
    ]


SIGHTS: list[Template] = [
    (f"what [else] {_YOU_SEE} [{_HERE}]", lambda: Looking("scene")),
    (f"what [else|things|objects|items] {_BE} [there] {_HERE}", lambda: Looking("scene")),
    (f"what things|objects|items {_YOU_SEE} [{_HERE}]", lambda: Looking("scene")),
    (f"[can_you|could_you] describe {_THE_VIEW}", lambda: Looking("scene")),
    (f"[can_you|could_you] describe what {_YOU_SEE}", lambda: Looking("scene")),
    (f"what does {_THE_VIEW} show", lambda: Looking("scene")),
    (f"[do_you|can_you] see anything [{_HERE}]", lambda: Looking("scene")),
    (f"who [else] {_BE} [standing|sitting] {_HERE}", lambda: Looking("people")),
    (f"who|whom [else] {_YOU_SEE}|do_you_recognise|do_you_recognize [{_HERE}]", lambda: Looking("people")),
    (f"who {_BE} <noun> [{_HERE}]", _who),
    (f"who {_BE} in <thing>", lambda place: _of_thing("people")(Phrase("anybody"), place)),
    (f"{_BE} <noun> in <thing>", _anybody_in),
    ("is this|that <someone>", _of_thing("presence")),
    (f"what {_BE} his|her|their name|names", lambda: Looking("people")),
    ("who this|that is", lambda: Looking("people")),
    (f"{_COLOUR} {_BE} <thing>", _of_thing("colour")),
    (f"{_COLOUR} <thing> {_BE}", _of_thing("colour")),
    (f"what {_BE} <thing>", _colour_of),
    *(each for relation in _RELATIONS for each in _carrying(relation)),
    (f"what does|do|has|have <noun> have|got|hold {_IN_HAND}", _carried("holds")),
    ("what does|do|has|have <noun> have|got on", _carried("wears")),
    (f"what {_BE} [that|this] in <noun>", _in_the_hand),
    ("how many <noun> do|does <people> have|own", _counted_of),
    ("how many <noun> has|have <someone> got", lambda thing, who: _counted_of(thing, (who,))),
    (f"how many <thing> [{_BE}|{_YOU_SEE}|can_you_count] [there] [{_HERE}]", _of_thing("count")),
    (f"how many <noun> {_BE}|{_YOU_SEE} [there] in|on|at|by|near <thing>", _of_thing("count")),
    (f"[can_you|could_you] count <thing> [{_YOU_SEE}] [{_HERE}]", _of_thing("count")),
    (f"{_BE} there <thing> [{_HERE}|anywhere]", _of_thing("presence")),
    (f"if|whether there {_BE} <thing> [{_HERE}]", _of_thing("presence")),
    (f"do_you|can_you {_SEE} <thing> [{_HERE}|anywhere]", _of_thing("presence")),
    (f"{_BE} <noun> {_HERE}", _of_thing("presence")),
    (f"what {_BE} <thing>", _what),
    ("what this|that is", lambda: Looking("identity", IT._replace(pointed="this"))),
    (
        f"what|which [kind_of|sort_of|type_of] <noun> {_BE} this|that|these",
        lambda kind: _what(kind._replace(article="the", pointed="this")),
    ),
    (f"{_BE} <noun> <noun>", _whether_it_is),
    (f"{_BE} <noun> <noun>", _looks),
    (f"{_BE} <noun>", _looks),
]
APPEARANCES: list[Template] = [
    ("what does|do <thing> look like", _of_thing("appearance")),
    ("[can_you|could_you] describe <thing>", _of_thing("appearance")),
]
"""These come last, as a routine can be described too."""
