"""What follows a verb of finding or moving things."""

from whose.query.english import phrases, words
from whose.query.english.adjuncts import ANY_ROLE, Adjunct, all_adjuncts, described, thing, towards, with_adjuncts
from whose.query.english.meaning import HER, HIM, IT, ME, THEM, US, YOU, Phrase, Step
from whose.query.english.phrases import attempt
from whose.query.english.tokens import Cursor

_PERSONS = (ME, US, HIM, HER, THEM)
_TRASH = Phrase("trash", article="the")


def finding(cursor: Cursor, verb: str) -> Step | None:
    where: list[Adjunct] = []
    if cursor.take("[out] where"):
        sought = thing(cursor)
        return Step("find", (sought,)) if sought and cursor.take("is|are") else None
    if verb in ("search", "look"):
        start, place = cursor.at, None if verb == "look" else phrases.noun_phrase(cursor)
        where = [Adjunct("at", "in", place, start, cursor.at)] if place else []
        where += all_adjuncts(cursor, ("at", "near", "via"))
        if not cursor.take("for"):
            cursor.at, where = start, []
            if verb == "look":
                return None
    if cursor.peek() in words.DETERMINERS:
        cursor.take("me|us")
    if not (objects := _objects(cursor)):
        return None
    things, last, adjuncts = objects
    if any(each.role == "to" for each in adjuncts):
        return None
    return Step("find", (*things, described(last, [each for each in where + adjuncts if each.role != "purpose"])))


def moving(cursor: Cursor, verb: str, kind: str, continues: bool) -> Step | None:
    start = cursor.at
    cursor.entry(words.PARTICLES)
    recipient = _recipient(cursor, kind)
    is_elided = continues and kind != "take" and cursor.word in words.PREPOSITIONS  # Take the cup and put on the shelf.
    fronted = [] if recipient else all_adjuncts(cursor, ("to", "at", "near", "source"))  # Bring to the hall my hat.
    final = ("to", "at", "near") if kind in ("put", "carry") else ("to",)
    objects = _objects(cursor, final) if not fronted or cursor.word in words.DETERMINERS else None
    if not objects and not (fronted and is_elided):
        return None
    things, last, adjuncts = objects or ([], IT, [])
    adjuncts = [_dropped_off(each, cursor) if verb == "drop" else each for each in adjuncts] + fronted
    if verb == "leave" and not continues:
        return None  # On its own, it is as likely to mean "don't move it".
    while cursor.word != "right" and cursor.entry(words.PARTICLES):
        pass
    particles = set(cursor.words[start : cursor.at]) & {"away", "back", "down", "up"}
    if any(_is_no_thing(each, particles) for each in (*things, last)):
        return None

    beneficiaries = [each for each in adjuncts if each.role == "purpose"]
    adjuncts = [each for each in adjuncts if each.role != "purpose"]
    first, is_doubtful = _destination_among(
        adjuncts, verb, kind, has_recipient=bool(recipient or (beneficiaries and kind != "carry"))
    )
    step = Step("put" if kind == "put" else "bring", (*things, described(last, adjuncts[:first])))
    if ends := adjuncts[first:]:
        if recipient not in (None, ME, US):
            return None
        return towards(step._replace(or_lies_there=is_doubtful), ends, cursor)
    if kind == "put":
        if verb in ("discard", "throw out") or (verb in ("throw", "toss") and "away" in particles):
            return step._replace(to=_TRASH)
        return step if verb == "put" and particles - {"up"} else None
    if recipient := recipient or next((each.phrase for each in beneficiaries if kind != "carry"), None):
        return step._replace(to=recipient)
    if kind == "bring" or verb in ("pass", "hand"):
        return step._replace(to=ME)
    return step._replace(action="take") if kind == "take" or verb == "carry" else step


def _dropped_off(adjunct: Adjunct, cursor: Cursor) -> Adjunct:
    """`Off in the hall` says where to, and `off the shelf` does not."""
    following = cursor.words[adjunct.start + 1]
    is_there = adjunct.preposition == "off" and following in ("at", "in")
    return adjunct._replace(role="at", preposition=following, start=adjunct.start + 1) if is_there else adjunct


@attempt
def _recipient(cursor: Cursor, kind: str) -> Phrase | None:
    """The first of two objects."""
    start = cursor.at
    if kind == "put" or not (person := phrases.noun_phrase(cursor)):
        return None
    if person in _PERSONS or cursor.peek() in words.DETERMINERS:
        cursor.take("back|over|up|down")
    if (
        person.owners
        and kind == "give"
        and len(names := person.owners[0].noun.split()) > 1
        and "to" not in cursor.words
    ):
        cursor.at = start + 1  # Give Bob Ann's cup, where neither name is known.
        return Phrase(names[0])
    is_somebody = person in _PERSONS or (person.noun != IT.noun and person.is_bare) or person.noun in words.KIN
    if not is_somebody or phrases.starts_a_command(cursor) or cursor.word in ("that", "i", "you", "it", "he", "she"):
        return person if person in (ME, US) and cursor.word in ("that", "it") else None
    at, follows = cursor.at, not phrases.is_manner(cursor) and phrases.noun_phrase(cursor)
    cursor.at = at
    return person if follows else None


def _objects(cursor: Cursor, final: tuple[str, ...] = ("to",)) -> tuple[list[Phrase], Phrase, list[Adjunct]] | None:
    """The things but the last, the last, and the adjuncts after it, which may be the verb's.

    No object comes after an adjunct in a `final` role: "and the hat in the hall" is then a step of its own.
    """
    things: list[Phrase] = []
    is_both = cursor.word == "both"
    phrase = phrases.noun_phrase(cursor)
    while phrase:
        phrase, adjuncts = with_adjuncts(cursor, phrase, ANY_ROLE)
        following = None if any(each.role in final for each in adjuncts) else _next_object(cursor)
        while following and adjuncts and (following.noun in words.ROOMS or following.noun.endswith("room")):
            adjuncts.append(adjuncts[-1]._replace(phrase=following))  # In the hall and the bedroom.
            following = _next_object(cursor)
        if not following:
            # Ann's and Bob's cups.
            return [each._replace(noun=each.noun or phrase.noun) for each in things], phrase, adjuncts
        things.append(described(phrase._replace(number=0) if is_both and not things else phrase, adjuncts))
        is_named = cursor.tokens[cursor.at - 1].kinds or any(map(str.isdigit, following.noun))
        if not (following.article or following.owners or following.number or is_named or adjuncts):
            following = following._replace(owners=phrase.owners, article=phrase.article)  # My hat and scarf.
        phrase = following._replace(noun=following.noun or phrase.noun)
    return None


@attempt
def _next_object(cursor: Cursor) -> Phrase | None:
    if not cursor.take(",_and|and_also|and|,|as_well_as|plus|along_with|together_with"):
        return None
    is_listed = cursor.peek(-1) == ","
    if (
        phrases.starts_a_command(cursor)
        or phrases.is_manner(cursor)
        or (
            cursor.word in (*words.VERBS, *words.OTHER_VERBS)
            and cursor.peek() in (*words.PARTICLES, *words.PREPOSITIONS)
        )
    ):
        return None
    phrase = phrases.noun_phrase(cursor)
    if not phrase or (
        phrase.is_bare and is_listed and not cursor.sees(",|and") and not cursor.tokens[cursor.at - 1].kinds
    ):
        return None
    # Else it is the subject of a remark, or a verb that we don't know.
    is_subject = phrase._replace(pointed="") in (ME, YOU, US, IT, HIM, HER, THEM) or cursor.sees("is|are|was|were")
    return None if is_subject or (phrase.is_bare and cursor.word in words.DETERMINERS | {"it", "them"}) else phrase


def _destination_among(adjuncts: list[Adjunct], verb: str, kind: str, has_recipient: bool) -> tuple[int, bool]:
    """Where the words for the destination begin, and whether they might rather say where the thing is."""

    def first(role: str) -> int | None:
        return next((at for at, each in enumerate(adjuncts) if each.role == role), None)

    to, at, near, nowhere = first("to"), first("at"), first("near"), len(adjuncts)
    if to is not None and not (
        kind == "put" and at is not None and at < to and adjuncts[to].phrase.noun in words.PARTS
    ):
        return to, False
    if kind == "put":
        return next((each for each in (at, near) if each is not None), nowhere), False
    if has_recipient:
        return nowhere, False
    if kind == "carry" or verb == "bring":
        located = min((each for each in (at, near) if each is not None), default=nowhere)
        is_source = any(each.role in ("source", "lies") for each in adjuncts[:located])
        return (nowhere, False) if is_source and verb == "bring" else (located, verb == "bring")
    # Take the box on the table on the couch: it cannot lie on both.
    is_repeated = len(adjuncts) == 2 and all(each.preposition == "on" for each in adjuncts)
    return (
        (1, True) if verb == "take" and is_repeated and adjuncts[1].phrase.noun not in words.PARTS else (nowhere, False)
    )


def _is_no_thing(phrase: Phrase, particles: set[str]) -> bool:
    if phrase in (ME, US, YOU, HIM, HER):
        return True
    head = phrase.noun.partition(" of ")[0].rpartition(" ")[2]
    return (phrase.article == "a" and head in words.NOT_THINGS) or (head in words.FIXTURES and bool(particles))
