"""From a sentence to a reply, in the course of one speaker's conversation."""

import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

from whose.ontology.scenes import Sight, Wanted
from whose.ontology.times import Milliseconds
from whose.ontology.values import Event, Reply, Status
from whose.query import answering, cameras, chatting, goals, noting, replies
from whose.query.conversation import Asked, Conversation, Request
from whose.query.english import follow_ups
from whose.query.english.meaning import Claim, Clause, Looking, Question, Remark, Signal, Step, Utterance, Watching
from whose.query.english.seeing import is_for_a_network, may_be_about_a_picture
from whose.query.english.tokens import Cursor
from whose.query.english.utterance import parse
from whose.query.english.watching import touches_on_watching
from whose.query.patterns.cypher import to_cypher
from whose.query.patterns.sparql import to_sparql
from whose.query.referring import speakers
from whose.query.turn import CANNOT_TELL, SPEAKER, Halt, Home, Turn
from whose.store.record import telling
from whose.store.record.directory import Entity

_MAY_NOT_LEARN = "That would change what I know or what I watch, so it must be said to me directly."
_ABOUT_AN_ACT = re.compile(
    r"\b(stop|halt|wait|hold on|hang on|do ?n.?t)\b"
    r"|^(?!no\b|never|undo).*\b(enough|not now|not yet|(found|got|get) (it|them)(?! wrong))\b",
    re.IGNORECASE,
)
_BLIND = Sight()
_WEIGHTIEST: tuple[Status, ...] = ("goal", "clarify", "answer", "unknown", "noted")


def reply_to(
    sentence: str, speaker: str | None, now: Milliseconds, home: Home, talk: Conversation, sight: Sight = _BLIND
) -> Reply:
    reply = _reply_to(sentence, speaker, now, home, talk, sight)
    talk.said = reply.say
    return reply


def _reply_to(
    sentence: str, speaker: str | None, now: Milliseconds, home: Home, talk: Conversation, sight: Sight
) -> Reply:
    lexicon, utterance = home.lexicon, home.lexicon.parse(sentence)
    if speaker:
        me: Entity | None = lexicon.speaker(speaker)
    elif me := speakers.unnamed(utterance, sight.facing, now, lexicon, talk):
        talk.pass_to(me.id)
    asker = speakers.answered(sentence, me, lexicon, talk)
    scene, shown, talk.shown = sight.scene, talk.shown, None
    request = Request(sentence, scene=scene or shown, is_looking=bool(scene))
    request.last_box = list(shown.things[0].box) if shown else None
    turn, asked = Turn(home, talk, request, me, now), talk.asked
    talk.time, talk.asked, talk.speaker, talk.is_introduced = now, None, me.id if me else None, False
    speaker = speaker or (me.name if me else None)
    if utterance and "help" in utterance.signals:
        return _to_a_call_for_help(sentence, speaker)

    if asker and talk.request:
        return _read_again(replace(turn, request=talk.request, speaker=asker))
    if scene and scene.guess:
        return Reply("answer", f"From the picture alone, my guess is: {scene.guess}.", answer=[scene.guess])
    # "This is Ann's cup" could answer "Which one?", but not if a cup is being shown.
    if asked and not (scene and utterance and utterance.clauses) and (reply := _to_an_answer(turn, utterance, asked)):
        return reply
    if utterance and utterance.speaker and not utterance.clauses:
        return _to_an_introduction(turn, utterance.speaker)
    if utterance and utterance.small_talk:
        talk.asked = None if utterance.small_talk == "no idea" else asked
        talk.noted = talk.noted if utterance.small_talk == "again" else []
        return chatting.reply(turn, utterance.small_talk)
    if not asked and (not utterance or not utterance.clauses or utterance.signals == {"retraction"}):
        utterance = _follow_up(turn) or utterance
    signals = utterance.signals if utterance else set()
    has_nothing_to_retract = signals == {"retraction"} and not (talk.goals or talk.noted)
    if not utterance or utterance.clauses == (Signal("yes"),) or has_nothing_to_retract:
        talk.asked, talk.has_lost_track = asked, True
        is_of_the_view = not utterance and sight.source and may_be_about_a_picture(Cursor(sentence))
        return CANNOT_TELL if is_of_the_view else chatting.not_understood(sentence)

    event = Event("stop", speaker, sentence, talk.goals) if _stops(sentence, utterance, talk) else None
    if event:
        talk.goals = []
    takes_back = home.may_learn and signals - {"yes"} and not _ABOUT_AN_ACT.search(sentence)
    undone = _take_back(turn) if takes_back else ""
    if "other" in signals and talk.request:
        me = me or speakers.of_the_request(lexicon, talk)
        reply = _read_again(replace(turn, request=talk.request.without(talk.items), speaker=me))
    else:
        reply = _read(turn, utterance)
    if event and signals == {"retraction"}:
        reply = replace(reply, say="I've stopped. Tell me again what to do.")
    if event and len(utterance.clauses) == 1 and _may_mean_the_cameras(sentence):
        reply = replace(reply, say=f"{reply.say} {cameras.NOT_PAUSED}")
    return replace(reply, say=f"{undone}{reply.say}", event=event) if undone or event else reply


def wanted_for(
    sentence: str, speaker: str | None, now: Milliseconds, home: Home, talk: Conversation, sight: Sight
) -> Wanted | None:
    """What a reply still needs of the picture. A stop never waits for one. The home must not learn."""
    from whose.query.scenes import looks

    utterance, scene = home.lexicon.parse(sentence), sight.scene
    clauses = utterance.clauses if utterance else ()
    if not sight.source or (utterance and ("help" in utterance.signals or _stops(sentence, utterance, talk))):
        return None
    if not scene and (wanted := looks.wanted(sentence, sight.source, home.lexicon, talk)):
        return wanted
    may_fail = not utterance or sight.source == "photo" or any(isinstance(each, Looking) for each in clauses)
    if (
        not may_fail
        or (scene and scene.guess is not None)
        or not is_for_a_network(Cursor(sentence, home.lexicon.names))
    ):
        return None
    trial = reply_to(sentence, speaker, now, home, deepcopy(talk), sight)
    is_of_something_else = trial.status == "unknown" and not scene and not home.considered and sight.source == "photo"
    return "guess" if trial.say == CANNOT_TELL.say or is_of_something_else else None


def urgent_reply(sentence: str, speaker: str | None) -> Reply | None:
    """To a call for help or a stop, which must be heard even when the store fails or is out of reach."""
    signals = utterance.signals if (utterance := parse(sentence)) else set()
    if "help" in signals:
        return _to_a_call_for_help(sentence, speaker)
    if "stop" in signals:
        return Reply("noted", "I'm stopping. I can't do more just now.", event=Event("stop", speaker, sentence))
    return None


def _to_an_answer(turn: Turn, utterance: Utterance | None, asked: Asked) -> Reply | None:
    """None if the sentence is something new."""
    home, request = turn.home, turn.talk.request
    # Whoever faces the robot by now need not be who asked.
    me = None if asked.key == SPEAKER else turn.speaker or speakers.of_the_request(home.lexicon, turn.talk)
    turn = replace(turn, speaker=me)
    if utterance and utterance.small_talk:
        is_asked_again = utterance.small_talk in ("again", "all right")
        return _read_again(replace(turn, request=request)) if request and is_asked_again else None
    with suppress(Halt):
        if request and (choice := replies.choice_in(turn, turn.request.sentence, utterance, asked)):
            if home.may_learn:
                replies.learn(turn, asked, choice)
                home.catch_up()
            reply = _read_again(replace(turn, request=request.answered(asked.key, choice.accepted, choice.rejected)))
            is_a_stranger = asked.key == SPEAKER and not (choice.accepted or choice.rejected)
            return replace(reply, say=f"I don't know who that is. {reply.say}") if is_a_stranger else reply
    return None


def _to_an_introduction(turn: Turn, name: str) -> Reply:
    if not turn.speaker or turn.speaker not in turn.home.lexicon.called("person", name):
        return chatting.NOT_UNDERSTOOD
    turn.talk.is_introduced = True
    return chatting.reply(turn, "hello")


def _follow_up(turn: Turn) -> Utterance | None:
    """If the sentence is short for another, the turn goes on with that."""
    lexicon, said, talk = turn.home.lexicon, turn.request.sentence, turn.talk
    last = lexicon.parse(talk.request.sentence) if talk.request else None
    sentence = follow_ups.in_full(Cursor(said, lexicon.names), last) if last and not talk.has_lost_track else None
    sentence = sentence or follow_ups.as_a_request(said, lexicon.names, last)
    utterance = lexicon.parse(sentence) if sentence else None
    if not (sentence and utterance) or "retraction" in utterance.signals:
        return None
    turn.request.sentence = sentence
    return utterance


def _to_a_call_for_help(sentence: str, speaker: str | None) -> Reply:
    """Typed alone, "help" may as well be a newcomer's."""
    hint = " If you only want to know what I can do, ask me that." * (sentence.strip(" ?").lower() == "help")
    return Reply("noted", f"I heard you call for help.{hint}", event=Event("help", speaker, sentence))


def _may_mean_the_cameras(sentence: str) -> bool:
    """Of "stop watching when I leave" only the stop is understood, and "all right" alone would mislead."""
    return touches_on_watching(Cursor(sentence))


def _stops(sentence: str, utterance: Utterance, talk: Conversation) -> bool:
    """A mere "no" may be about an answer. Right after a goal it is about that, as is "that's not mine".

    Right after a statement, "undo that" is about the statement, and "wait" is still about the goals.
    """
    signals = utterance.signals
    is_denied = any(isinstance(clause, Claim) and not clause.holds for clause in utterance.clauses)
    is_refused = talk.is_about_goals and (is_denied or not signals <= {"yes"})
    is_retracted = "retraction" in signals and (not talk.noted or bool(_ABOUT_AN_ACT.search(sentence)))
    return "stop" in signals or (bool(talk.goals) and (is_refused or is_retracted))


def _take_back(turn: Turn) -> str:
    """What the speaker's last sentence had stored."""
    store = turn.home.store
    entries = [entry for entry in store.statements.entries if [entry.number, entry.time] in turn.talk.noted]
    for entry in entries:
        telling.take_back(store, entry)
    turn.home.catch_up()
    return "I've taken that back. " if entries else ""


def _read_again(turn: Turn) -> Reply:
    utterance = turn.home.lexicon.parse(turn.request.sentence)
    turn.talk.items = turn.request.items_before
    return _read(turn, utterance) if utterance else chatting.NOT_UNDERSTOOD


def _read(turn: Turn, utterance: Utterance) -> Reply:
    """All of it is carried out, or none."""
    talk, statements = turn.talk, turn.home.store.statements
    known = len(statements.entries)
    talk.request, turn.request.items_before, talk.has_lost_track = turn.request, talk.items, False
    try:
        _check_addressee(turn, utterance.addressee)
        parts = [_respond(turn, clause) for clause in utterance.clauses if not isinstance(clause, Signal | Remark)]
        if turn.writes and not turn.home.may_learn:
            turn.fail("refused", _MAY_NOT_LEARN)
    except Halt as halt:
        reply, talk.asked = halt.reply, halt.asked
        talk.items = halt.asked.options if halt.asked and halt.asked.kind == "item" else []
    else:
        for write in turn.writes:
            write()
        reply = _joined(parts) if parts else Reply("noted", "All right.")
    turn.request.scene = turn.request.scene if talk.asked else None
    talk.speaker = turn.request.speaker = turn.speaker.id if turn.speaker else None
    talk.noted = [[entry.number, entry.time] for entry in statements.entries[known:]]
    talk.goals, talk.is_about_goals = reply.goals or talk.goals, bool(reply.goals)
    return replace(reply, sparql=to_sparql(turn.pattern), cypher=to_cypher(turn.pattern)) if turn.pattern else reply


def _check_addressee(turn: Turn, name: str) -> None:
    if name and turn.home.lexicon.called("person", name):
        turn.fail("unsupported", "I think that was not meant for me.")
    if name:
        turn.confirm(name, f"I don't know what you mean by {name}. Shall I do the rest?")


def _respond(turn: Turn, clause: Clause) -> Reply:
    if isinstance(clause, Step):
        return goals.carry_out(turn, clause)
    if isinstance(clause, Question):
        return answering.answer(turn, clause)
    if isinstance(clause, Looking):
        from whose.query.scenes import sights  # Like `looks`, only when needed: a cold `ask` loads less.

        return sights.answer(turn, clause)
    if isinstance(clause, Watching):
        return cameras.respond(turn, clause)
    assert not isinstance(clause, Signal | Remark)
    return noting.note(turn, clause)


def _only_picks_up_for(part: Reply, following: Reply) -> bool:
    """As in "take my hat and put it in the hall", where the second reply says all of it."""
    moved = {(goal.item, goal.from_) for goal in following.goals if goal.action in ("bring", "put")}
    return bool(part.goals) and all(goal.action == "take" and (goal.item, goal.from_) in moved for goal in part.goals)


def _joined(parts: list[Reply]) -> Reply:
    if len(parts) == 1:
        return parts[0]
    worth_saying = [part for part, following in pairwise(parts) if not _only_picks_up_for(part, following)]
    return Reply(
        min((part.status for part in parts), key=_WEIGHTIEST.index),
        " ".join(part.say for part in (*worth_saying, parts[-1])),
        [goal for part in parts for goal in part.goals],
        [name for part in parts for name in part.answer],
        [name for part in parts for name in part.options],
    )
