"""Whether a sentence needs the picture. A survey takes seconds, so most sentences do without."""

from collections.abc import Iterator

from whose.ontology.scenes import Source, Wanted
from whose.query.conversation import Conversation
from whose.query.english.meaning import ME, Claim, Clause, Description, Looking, Phrase, Step, Utterance
from whose.query.english.tokens import Cursor
from whose.query.english.words import ANYBODY, KIN
from whose.query.referring.lexicon import Lexicon
from whose.query.scenes import showing

_FULLEST_FIRST: tuple[Wanted, ...] = ("lesson", "things", "people")


def wanted(sentence: str, source: Source, lexicon: Lexicon, talk: Conversation) -> Wanted | None:
    utterance: Utterance | None = lexicon.parse(sentence)
    if not utterance:
        is_an_answer = talk.asked and talk.asked.kind == "item"
        return "things" if is_an_answer and "this" in Cursor(sentence).words else None
    needs = {need for clause in utterance.clauses for need in _needs(clause, source == "photo", lexicon, talk)}
    return next((each for each in _FULLEST_FIRST if each in needs), None)


def _needs(clause: Clause, is_a_photo: bool, lexicon: Lexicon, talk: Conversation) -> Iterator[Wanted]:
    def points(phrase: Phrase) -> bool:
        # "Bring me that book" is as likely of one in another room.
        is_clear = is_a_photo or phrase.pointed == "this" or (phrase.pointed and not isinstance(clause, Step))
        return bool(is_clear) and showing.is_pointed_at(phrase, is_a_photo, bool(talk.items))

    if isinstance(clause, Looking):
        thing = clause.thing
        if clause.is_of_one_thing and thing:
            needed = is_a_photo or points(thing) or clause.person or showing.is_somebodys_in_view(thing)
            if needed or (thing.article and thing.noun and not thing.owners):
                yield "things"
        elif not thing:
            yield "people" if clause.about == "people" else "things"
        elif thing == ME or thing.noun in ANYBODY or thing.noun in KIN or lexicon.called("person", thing.noun):
            yield "people"
        elif clause.about != "count" or not thing.owners or showing.is_somebodys_in_view(thing):
            yield "things"
    elif isinstance(clause, Claim | Description):
        if points(clause.thing):
            yield "lesson"
    elif any(
        map(points, clause.things if isinstance(clause, Step) else filter(None, [getattr(clause, "thing", None)]))
    ):
        yield "things"
