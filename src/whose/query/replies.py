"""Reading the answer to a question that the robot asked, and learning from it."""

from typing import NamedTuple

from whose.ontology.concepts import saying
from whose.ontology.statements import Alias, Looks
from whose.query import noting
from whose.query.conversation import Asked
from whose.query.english import adjuncts
from whose.query.english.meaning import ALL, US, Looking, Phrase, Signal, Utterance, Watching
from whose.query.english.tokens import Cursor
from whose.query.english.words import KIN
from whose.query.referring import candidates, features, people
from whose.query.scenes import descriptions, showing
from whose.query.turn import Turn
from whose.store.record import telling

_LEAD_IN = (
    "[yes|yeah|no|oh|well|ok|okay|sorry] [,] "
    "[it_is|that_is|this_is|i_am|i_mean|i_meant|i_want|i_would_like|my_name_is|she_is|he_is] [me_,] [just]"
)
_ORDINALS = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_SAY_NOTHING = frozenset({"the", "one", "on", "in", "my", "your", "from", ""})


class Choice(NamedTuple):
    accepted: list[str]
    rejected: list[str]
    is_telling: bool = True
    """Not so for "either", which only leaves the choice to the robot."""


def choice_in(turn: Turn, sentence: str, utterance: Utterance | None, asked: Asked) -> Choice | None:
    """None if the sentence is no answer, but something new."""
    clauses = utterance.clauses if utterance and utterance.clauses != (Signal("retraction"),) else ()
    if clauses and all(isinstance(clause, Signal) for clause in clauses):
        if clauses[-1] == Signal("yes"):
            return Choice(asked.options if len(asked.options) == 1 else [], [])
        return Choice([], asked.options) if clauses[-1] in (Signal("no"), Signal("other")) else None
    if any(isinstance(clause, Watching | Looking) for clause in clauses):
        return None
    cursor = Cursor(sentence, turn.home.lexicon.names)
    cursor.take(_LEAD_IN)
    if asked.may_be_new and cursor.take("[a] new|different|another [one] [.]") and not cursor.word:
        return Choice([], asked.options)
    if asked.labels:
        return None if clauses else _by_label(cursor, asked)
    if asked.kind == "item" and cursor.take("either|any|whichever [one|of_them|will_do] [.]") and not cursor.word:
        return Choice(asked.options[:1], [], is_telling=False)
    if asked.kind == "item" and cursor.take("both|all [of_them] [.]") and not cursor.word:
        return Choice(asked.options, [])
    is_denied = cursor.take("not")
    phrase = (
        Phrase(places=(found.phrase,))
        if (found := adjuncts.adjunct(cursor, ("at", "source", "to")))
        else adjuncts.thing(cursor)
    )
    cursor.take("[,] [thanks|thank_you|here] [.|?]")
    if cursor.word or not phrase or not asked.kind:
        return None
    if asked.kind == "item":
        fitting = _items_like(turn, phrase, asked.options)
    else:
        named = phrase.places[0] if found else phrase
        fitting = [each.id for each in turn.home.lexicon.called(asked.kind, named.noun)]
    if is_denied:
        return Choice([], fitting)
    is_clear = len(fitting) == 1 or phrase.number == ALL
    return (
        Choice(fitting, [])
        if is_clear
        else Choice([], [each for each in asked.options if fitting and each not in fitting])
    )


def learn(turn: Turn, asked: Asked, choice: Choice) -> None:
    """Only a plain answer teaches: that this is it, or that the one asked about is not."""
    store = turn.home.store
    if asked.kin_of and len(choice.accepted) == 1:
        telling.tell(store, Alias(choice.accepted[0], KIN[asked.key.split()[-1]], asked.kin_of))
    if asked.kind != "item" or not choice.is_telling:
        return
    holds = bool(choice.accepted)
    if asked.can_deny and asked.qualities and choice.rejected == asked.options:
        telling.tell(store, saying(asked.options[0], asked.qualities, holds=False))
    for item in candidates.with_ids(
        turn, choice.accepted or (choice.rejected if len(asked.options) == 1 and not asked.qualities else [])
    ):
        if holds and asked.qualities:
            telling.tell(store, Looks(item.id, tuple(asked.qualities)))
        is_known = item.sure and asked.owner in [store.directory.id_for("person", name) for name in item.owners]
        if asked.owner and not is_known and turn.speaker and noting.may_give_away(turn, item):
            turn.home.claim(item.id, [asked.owner], holds, turn.now)


def _by_label(cursor: Cursor, asked: Asked) -> Choice | None:
    """`The red one` or `on the left`, of things in a picture. The speaker's "your left" is the robot's "my left"."""
    said = set(cursor.words[cursor.at :]) - _SAY_NOTHING
    for position in (_ORDINALS[word] for word in said if word in _ORDINALS):
        return Choice(asked.options[position:][:1], [])
    fitting = [option for option, label in zip(asked.options, asked.labels, strict=True) if said & set(label.split())]
    if "not" in said:
        return Choice([], fitting)
    best = max((len(said & set(label.split())) for label in asked.labels), default=0)
    others = [
        each for each, label in zip(asked.options, asked.labels, strict=True) if len(said & set(label.split())) < best
    ]
    return Choice([], others) if best else None


def _items_like(turn: Turn, phrase: Phrase, options: list[str]) -> list[str]:
    if phrase.pointed and (thing := showing.pointed_at(turn, phrase)):
        return [item.id for item in [descriptions.item_of(turn, thing)] if item and item.id in options]
    words = [*phrase.qualities, *phrase.noun.split()]
    for position in (_ORDINALS[word] for word in words if word in _ORDINALS):
        return options[position:][:1]
    items = candidates.with_ids(turn, options)
    if by_name := turn.home.lexicon.called("item", " ".join(words)):
        return [each.id for each in by_name if each.id in options]
    if place := people.place_among(turn, (*phrase.places, phrase, *map(Phrase, words))):
        return [item.id for item in items if item.place == place.name]
    if phrase.places:
        return []
    if phrase.shared or US in phrase.owners:
        items = [item for item in items if item.shared]
    for owner in people.owners(turn, phrase.owners):
        items = [item for item in items if owner.name in item.owners]
    if phrase.used:
        items = features.used(turn, items, phrase.used)
    qualities = [word for word in words if not turn.home.vocabulary.find(word)]
    fitting = features.looking_so(turn, items, qualities)
    return [item.id for item in fitting if not features.unconfirmed(turn, item, qualities)]
