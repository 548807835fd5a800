"""Replies to small talk and to what was not understood. Neither changes anything."""

import re

from whose.ontology.values import Reply
from whose.query.english.meaning import Topic
from whose.query.english.tokens import Cursor
from whose.query.english.words import OTHER_VERBS
from whose.query.referring import candidates, features
from whose.query.saying import wording
from whose.query.turn import Turn

NOT_UNDERSTOOD = Reply(
    "unsupported", "I didn't understand that. You can say: bring me my cup, where is my hat, or what can you do."
)
_ABILITIES = (
    "I learn whose things are, and I can fetch, find and carry them. You can say: bring me my cup, where is my hat, "
    "or who owns what. If I'm wrong about a thing, tell me whose it is."
)
_PLEASANTRIES: dict[Topic, str] = {
    "goodbye": "Goodbye.",
    "thanks": "You're welcome.",
    "praise": "I'm glad.",
    "all right": "All right.",
    "how are you": "I'm fine, and ready to help you with your things.",
    "no idea": "Then I won't guess.",
}
_CANNOT_DO = "|".join([*OTHER_VERBS, "make", "cook", "call", "answer", "play", "sing", "hide", "remind", "tell me a"])
_A_LOAN = "A loan changes no owner, so I've noted nothing."
_ADVICE = {
    rf"^(robot |, |(can|could|would|will) you )*({_CANNOT_DO}) ": "I can't do that. I fetch, find and carry things.",
    r"^(hi |hello |, )*(my name is |i am (?-i:[A-Z]))": "I don't know that name. I know only people whom I have seen.",
    r"\b(not feel(ing)? (well|good)|(feel|feeling|am) (ill|unwell|sick|dizzy|faint))\b": "If you need help, say: help.",
    r"^(?!i |we )\S+ (needs|wants) (his|her|their) ": "To have it brought, say for example: bring Ann her hat.",
    r"\b(lent|loaned|borrowed)\b": _A_LOAN,
    r"^(?!i |we )\S+ (has|has got|'s got|is using|took|has taken) (my|our|\S+ 's) ": _A_LOAN,
    r"\b(gave|given)\b": "I've noted nothing. If a thing has changed hands for good, tell me whose it is now.",
    r"\b(bought|got a new)\b": "I'll learn a new thing as I see it used. Or show it to me, and say whose it is.",
    r"\b(is|are) the same\b": "I can't join two things by word. That takes the page, or the command `whose merge`.",
    r"\b(threw|thrown)\b.* (away|out)\b|\b(binned|sold)\b": "To erase a thing, use the page or `whose forget`.",
    r"\b(that is|you are) (wrong|not right|not true)\b": "Then tell me whose it is, or where it is.",
    r"^(ok |okay |, )*(yes|go ahead)( \.)?$": "I have no question waiting. Tell me what to do.",
}
"""By a pattern in the spelt-out words of a sentence that was not understood."""


def reply(turn: Turn, topic: Topic) -> Reply:
    if topic in _PLEASANTRIES:
        return Reply("noted", _PLEASANTRIES[topic])
    me = turn.speaker if turn.speaker and turn.speaker.id else None
    match topic:
        case "hello":
            return Reply("noted", f"Hello, {wording.person(me.name, None)}." if me else "Hello.")
        case "speaker" if me:
            return Reply("answer", f"You are {wording.person(me.name, None)}.", answer=[me.name])
        case "speaker":
            return Reply("unknown", "I don't know who you are.")
        case "again":
            return Reply("answer", turn.talk.said or "I haven't said anything yet.")
        case "people":
            names = sorted(each.name for each in turn.home.store.directory.all("person"))
            return _known(names, [turn.called(name) for name in names], "anybody")
        case "places":
            names = sorted(each.name for each in turn.home.store.directory.all("place"))
            return _known(names, [wording.place(name) for name in names], "any place")
        case "things":
            return _who_owns_what(turn)
        case "doubts":
            return _doubts(turn)
    return Reply("answer", _ABILITIES)


def not_understood(sentence: str) -> Reply:
    """With the next step, if a word shows what was meant."""
    said = " ".join(each.word.title() if each.is_capitalised else each.word for each in Cursor(sentence).tokens).strip()
    advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, said, re.IGNORECASE)), None)
    return Reply("unsupported", advice) if advice else NOT_UNDERSTOOD


def _known(names: list[str], spoken: list[str], none: str) -> Reply:
    if not names:
        return Reply("unknown", f"I don't know {none} yet.")
    return Reply("answer", f"I know {wording.listing(spoken)}.", answer=names)


def _who_owns_what(turn: Turn) -> Reply:
    items, by_owners = candidates.everything(turn), dict[str, list[str]]()
    for item in sorted(items, key=lambda item: (not item.sure, not item.owners, item.owners)):
        by_owners.setdefault(turn.whose(item.owners) if item.sure else "in doubt", []).append(item.name)
    say = " ".join(f"{whose[0].upper()}{whose[1:]}: {wording.listing(names)}." for whose, names in by_owners.items())
    return Reply("answer", say, answer=[item.name for item in items]) if items else _known([], [], "any things")


def _doubts(turn: Turn) -> Reply:
    if not (items := [item for item in candidates.everything(turn) if not item.sure]):
        return Reply("answer", "I have no doubts about owners just now.")
    turn.talk.items = [item.id for item in items]
    return Reply("answer", f"I'm not sure who owns {features.named(items)}.", answer=[item.name for item in items])
