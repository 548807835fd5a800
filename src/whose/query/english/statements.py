"""The forms of what people tell the robot: owners, places, names and rules."""

from functools import partial

from whose.ontology.statements import Role
from whose.query.english import words
from whose.query.english.meaning import (
    IT,
    ME,
    US,
    YOU,
    Claim,
    Clause,
    Description,
    Location,
    Marking,
    Mistake,
    Naming,
    Phrase,
    Rule,
)
from whose.query.english.templates import Template

_BE = "is|are [now|still|also|all|both|definitely]"
_NOT = "is_not|are_not|is_no_longer|are_no_longer"
_MOVE = "move|take|touch|use|borrow|have|fetch|get|moves|takes|touches|uses [or|and] [move|take|touch|use|borrow]"
_MAY = "may|can|is_allowed_to|are_allowed_to|am_allowed_to"
_OTHERS = "anyone|anybody|everyone|everybody|others|people|other_people [else]"
_BUT_ME = "[but_me|except_me|other_than_me|apart_from_me]"
_IN = "in|on|at|inside"
_ROLES: dict[str, Role] = {"carer": "carer", "caregiver": "carer", "visitor": "visitor", "guest": "visitor"}
_SAID_OF_ANYTHING = frozenset({"good", "best", "new", "dark", "light", "bright", "long", "short"})
"""`It's dark` is hardly of the thing that was last spoken of."""


def _located(thing: Phrase, place: Phrase) -> Location:
    return Location(thing, (place._replace(places=()), *place.places))


def _left(thing: Phrase) -> Location | None:
    return Location(thing._replace(places=()), thing.places) if thing.places else None


def _equated(subject: Phrase, what: Phrase) -> Clause | None:
    """Carol is my mum; Mum is Carol; Maria is a carer; my cup is the red one; cup-1 is red; Bobby is Bob."""
    if what.noun in _ROLES:
        return Marking(subject, _ROLES[what.noun])
    if what.noun in words.KIN:
        return None if what.article == "a" else Naming(subject, what)  # Bob is a good dad.
    if what.noun == "nickname" and len(what.owners) == 1:
        return Naming(what.owners[0], subject)
    if subject.noun == "nickname" and len(subject.owners) == 1:
        return Naming(subject.owners[0], what)
    if described := _described(subject, what):
        return described
    if subject.noun in words.KIN or (subject.is_bare and what.is_bare and subject.noun not in words.PRONOUNS):
        return Naming(what, subject)
    if (
        subject.owners
        and not what.owners
        and what.noun not in words.PRONOUNS
        and (what.article == "the" or any(map(str.isdigit, what.noun)))
    ):
        return Claim(what._replace(noun=what.noun or subject.noun), subject.owners, called=subject)
    return None


def _described(subject: Phrase, what: Phrase, holds: bool = True) -> Description | None:
    """Cup-1 is red; this is the stripy one; this is a kazoo. But "it's the red one" says which one was meant."""
    if subject.noun == IT.noun and what.noun in _SAID_OF_ANYTHING:
        return None
    if what.noun in words.LOOKS and not (what.article or what.owners):
        return Description(subject, (*what.qualities, "grey" if what.noun == "gray" else what.noun), holds)
    is_named = subject.is_bare and any(map(str.isdigit, subject.noun))
    is_a_name = what.is_bare and subject.pointed and any(map(str.isdigit, what.noun))
    is_a_sort = what.article and not what.pointed and (what.noun or any(map(words.is_lasting, what.qualities)))
    is_told = subject.pointed or is_named or (subject.article == "the" and what.article == "the" and not what.noun)
    if is_told and (is_a_name or is_a_sort) and not what.places and (holds or not what.noun):
        return Description(subject, what.qualities, holds, what)
    return None


def _possessed(thing: Phrase, what: Phrase, holds: bool = True) -> Claim | None:
    is_a_thing = what.owners and what.noun not in (*words.KIN, *_ROLES, "nickname") and (what.noun or what.qualities)
    return Claim(thing, what.owners, holds, called=what) if is_a_thing else None


def _shown(what: Phrase) -> Claim | None:
    claim = _possessed(IT._replace(pointed="this"), what)
    return claim and claim._replace(is_shown=True)


def _titled(thing: Phrase, what: Phrase) -> Clause | None:
    """I call this my gym bag."""
    is_a_thing = thing.pointed or thing.owners or any(map(str.isdigit, thing.noun))
    if not is_a_thing or thing.noun in words.KIN:
        return None
    claim = _possessed(thing, what)
    return claim._replace(is_a_title=True) if claim else _described(thing, what)


def _given(giver: Phrase, thing: Phrase, to: Phrase) -> Claim | None:
    """`I gave Mia a phone` is hardly of the giver's own."""
    return None if thing.article == "a" else Claim(thing, (to,), giver=giver)


def _rule(allows: bool, *phrases: Phrase) -> Rule | None:
    """A person and a thing, or a thing alone. "I can't use my phone" is no rule, and exceptions are not followed."""
    *people, thing = phrases
    if thing.excluded or any(person in (ME, US, YOU) for person in people):
        return None
    return Rule(thing, people[0] if people else None, allows)


_ban, _permit = partial(_rule, False), partial(_rule, True)


STATEMENTS: list[Template] = [
    (f"nobody|no_one|no-one [else] {_BUT_ME} [{_MAY}|should|is_to|gets_to|must] {_MOVE} <noun> {_BUT_ME}", _ban),
    (f"only i|me {_MAY} {_MOVE} <thing>", _ban),
    (f"do_not|never let {_OTHERS} {_BUT_ME} {_MOVE} <thing>", _ban),
    (f"do_not|never let <noun> {_MOVE} <thing>", _ban),
    (f"{_OTHERS} {_MAY} [now] {_MOVE} <thing>", _permit),
    ("lift|remove|cancel|drop|forget the|my rule|ban on|about|for <thing>", _permit),
    (f"<noun> may_not|can_not|must_not|should_not|is_not_allowed_to {_MOVE} <thing>", _ban),
    ("<noun> is_not_allowed <thing>", _ban),
    (f"<noun> {_MAY} [now] {_MOVE} <thing>", _permit),
    ("that|it was not <noun>", lambda person: Mistake(person) if person.is_bare else None),
    (
        "[you_can] call me <noun>",
        lambda name: Naming(ME, name) if name.is_bare and name.noun not in words.PARTICLES else None,
    ),
    ("[we|i] call <noun> <noun>", _titled),
    ("here is|are <noun>", _shown),
    ("<noun> is called|known_as <noun>", _titled),
    ("we|i call <noun> <noun>", Naming),
    (
        "<noun> is [also] called|known_as|nicknamed <noun>",
        lambda a, b: Naming(b, a) if a.noun in words.KIN else Naming(a, b),
    ),
    ("<noun> [have|has] [just] gave|given|gifted <thing> [away] to <noun>", _given),
    ("<noun> [have|has] [just] gave|given|gifted <noun> <thing>", lambda giver, to, thing: _given(giver, thing, to)),
    ("i|we [have] [just] left|put <thing> [this_morning|this_afternoon|earlier|today|just_now]", _left),
    (f"<thing> {_BE} shared by|between <people>", Claim),
    (f"<thing> {_BE} shared|communal|for_everyone|for_everybody", lambda thing: Claim(thing, ())),
    (f"<thing> {_NOT} shared", lambda thing: Claim(thing, (), holds=False)),
    (f"<noun> {_BE} <noun>", lambda who, what: _equated(who, what) if what.noun in (*_ROLES, "nickname") else None),
    (f"<thing> {_BE} <noun>", _possessed),
    (f"<thing> {_NOT} <noun> [anymore|any_more]", partial(_possessed, holds=False)),
    (f"<thing> {_NOT} <noun> [anymore|any_more]", partial(_described, holds=False)),
    (f"<thing> {_BE} <owners> [,_not] [yours]", Claim),
    (f"<thing> {_BE} <owners> [,] not <owners>", lambda thing, owners, _: Claim(thing, owners)),
    (f"<thing> {_NOT} <owners> [anymore|any_more]", lambda thing, owners: Claim(thing, owners, holds=False)),
    ("<thing> [now] belongs|belong to <people>", Claim),
    ("<thing> does_not|do_not|no_longer belong|belongs to <people>", lambda thing, who: Claim(thing, who, holds=False)),
    ("we [all] share <thing>", lambda thing: Claim(thing, ())),
    ("<people> [now] own|owns|share <thing>", lambda who, thing: Claim(thing, who)),
    (f"<thing> {_BE} {_IN} <thing>", _located),
    (f"<thing> {_BE} <thing>", _equated),
]
