"""Who is speaking, if the caller does not say. All such sentences share one conversation, so anybody can say "stop"."""

from whose.ontology.times import SECOND, Milliseconds
from whose.query.conversation import Conversation
from whose.query.english.introductions import answer_to_who
from whose.query.english.meaning import ME, Utterance
from whose.query.referring.lexicon import Lexicon
from whose.query.turn import SPEAKER
from whose.store.record.directory import Entity

_INTRODUCTION_LASTS = 30 * SECOND


def unnamed(
    utterance: Utterance | None, facing: str | None, now: Milliseconds, lexicon: Lexicon, talk: Conversation
) -> Entity | None:
    """Whoever says who they are, or else is `facing` the robot. A lone "I'm Ann" also holds for the next sentence."""
    is_an_answer = talk.asked and talk.asked.kind == "person" and utterance and not utterance.clauses
    if utterance and not is_an_answer and (introduced := _person(lexicon, utterance.speaker)):
        return introduced
    just_introduced = talk.speaker if talk.is_introduced and abs(now - talk.time) <= _INTRODUCTION_LASTS else None
    possible = {person for name in (facing, just_introduced) if (person := _person(lexicon, name))}
    return possible.pop() if len(possible) == 1 else None


def of_the_request(lexicon: Lexicon, talk: Conversation) -> Entity | None:
    """Who began the sentence that is being asked about. They need not go on facing the robot to answer."""
    return _person(lexicon, talk.request.speaker if talk.request else None)


def answered(sentence: str, me: Entity | None, lexicon: Lexicon, talk: Conversation) -> Entity | None:
    """Whom a sentence gives as the answer to "Who is asking?", if that is waiting for one."""
    if not (talk.asked and talk.asked.key == SPEAKER):
        return None
    name = answer_to_who(sentence, lexicon.names)
    return me if name == ME.noun else _person(lexicon, name)


def _person(lexicon: Lexicon, name: str | None) -> Entity | None:
    return person if name and (person := lexicon.speaker(name)).id else None
