"""The person or place that a phrase means."""

from whose.ontology.names import Kind
from whose.ontology.statements import Alias
from whose.query.english.meaning import IT, ME, THIRD_PERSONS, US, YOU, Phrase
from whose.query.english.spelling import slips
from whose.query.english.words import KIN
from whose.query.saying import wording
from whose.query.turn import Turn
from whose.store.record.directory import Entity


def person(turn: Turn, phrase: Phrase) -> Entity:
    if phrase in (ME, US):
        return turn.me
    if phrase == YOU:
        turn.fail("unknown", "Nothing here is mine, and I can't be given anything.")
    if phrase.noun == IT.noun:
        turn.fail("clarify", "Who do you mean? Say it again with their name.")
    directory = turn.home.store.directory
    if phrase in THIRD_PERSONS:
        last = directory.find("person", turn.talk.person or "")
        last = None if last == turn.speaker else last
        return last or turn.choice("person", phrase.noun, _others(turn), f"Who do you mean by {phrase.noun}?")
    is_kin = phrase.noun in KIN and (phrase.owners or not turn.home.lexicon.called("person", phrase.noun))
    found = _relative(turn, phrase) if is_kin else _named(turn, "person", phrase)
    if not found:
        turn.fail("unknown", f"I don't know anyone called {wording.person(phrase.noun, None)}.")
    turn.talk.person = found.id
    return found


def owners(turn: Turn, phrases: tuple[Phrase, ...]) -> list[Entity]:
    """`Our` names nobody in particular."""
    return [person(turn, phrase) for phrase in phrases if phrase != US]


def is_a_person(turn: Turn, phrase: Phrase) -> bool:
    is_known = phrase.is_bare and turn.home.lexicon.called("person", phrase.noun)
    return bool(is_known) or phrase in (ME, US, *THIRD_PERSONS[:2]) or phrase.noun in KIN


def destination(turn: Turn, phrase: Phrase) -> tuple[Entity, bool]:
    """A person or place, and whether that is all that was said: of the kitchen table, only the kitchen is known."""
    if is_a_person(turn, phrase) or phrase in (*THIRD_PERSONS, YOU):
        return person(turn, phrase), True
    if exact := _exact_place(turn, phrase):
        return exact, not phrase.places
    if around := place_among(turn, (phrase, *phrase.places)):
        return around, False
    near = _named(turn, "person", phrase) if phrase.is_bare else None
    near = near or _named(turn, "place", phrase)
    if not near:
        turn.fail("unknown", f"I don't know a person or place called {phrase.said}.")
    return near, not phrase.places


def place_among(turn: Turn, phrases: tuple[Phrase, ...]) -> Entity | None:
    """The first known place in `on the table in the hall`, or in `on the kitchen table`."""
    for phrase in phrases:
        words = phrase.noun.split()
        within = (Phrase(" ".join(words[:length])) for length in range(len(words) - 1, 0, -1))
        for each in (phrase, *within):
            if found := _exact_place(turn, each):
                return found
        if found := place_among(turn, phrase.places):
            return found
    return None


def place_like(turn: Turn, phrase: Phrase) -> Entity | None:
    """The known place that a near miss is meant for. None if there is none, or the speaker has said that it is not."""
    near = {each.id for each in turn.home.lexicon.nearly_called("place", phrase.noun)}
    return None if near <= set(turn.request.rejected.get(phrase.said, ())) else _named(turn, "place", phrase)


def _exact_place(turn: Turn, phrase: Phrase) -> Entity | None:
    """Ann's bedroom is not the bedroom, unless there is no telling them apart."""
    called = turn.home.lexicon.called
    whose = [turn.me.name if each == ME and turn.speaker else each.noun for each in phrase.owners]
    spellings = [*(f"{owner}'s {phrase.noun}" for owner in whose), " ".join([*phrase.qualities, phrase.noun])]
    found = next(filter(None, (called("place", each) for each in [*spellings, f"the {spellings[-1]}"])), [])
    return found[0] if len(found) == 1 else None


def _named(turn: Turn, kind: Kind, phrase: Phrase) -> Entity | None:
    """A near miss is asked about, unless it is a mere slip in the name of a place."""
    found = turn.home.lexicon.called(kind, phrase.noun)
    if len(found) == 1 and not phrase.qualities:
        return found[0]
    if not (found := found or turn.home.lexicon.nearly_called(kind, phrase.noun)):
        return None
    if kind == "place" and len(found) == 1 and phrase.noun in slips(found[0].name):
        return found[0]
    spoken = [wording.person(each.name, None) if kind == "person" else wording.place(each.name) for each in found]
    return turn.choice(kind, phrase.said, found, f"Do you mean {wording.listing(spoken, 'or')}?")


def _relative(turn: Turn, phrase: Phrase) -> Entity:
    """`Mum` is the speaker's mother, or else the one whom the whole home calls that."""
    directory, word = turn.home.store.directory, KIN[phrase.noun]
    aliases = [alias for alias in turn.home.store.statements.of_form(Alias) if alias.word == word]

    def those_of(relative: str | None) -> list[Entity]:
        theirs = (each for each in aliases if (each.of and directory.id_for("person", each.of)) == relative)
        return list(dict.fromkeys(filter(None, (directory.find("person", each.person) for each in theirs))))

    of = person(turn, phrase.owners[0]) if phrase.owners else turn.speaker
    found = those_of(of.id) if of else []
    if not phrase.owners:
        found = found or those_of(None)
    if len(found) == 1:
        return found[0]
    of = of or turn.me
    whose = f"{turn.whose([of.name], alone=False)} {phrase.noun}"
    if found:
        return turn.choice(
            "person", whose, found, f"Do you mean {wording.listing([turn.called(each.name) for each in found], 'or')}?"
        )
    others = [each for each in directory.all("person") if each != of]
    return turn.choice("person", whose, others, f"Who is {whose}?", kin_of=of.id or None)


def _others(turn: Turn) -> list[Entity]:
    return [each for each in turn.home.store.directory.all("person") if each != turn.speaker]
