"""A whole sentence, clause by clause. It has a meaning only if every word is accounted for."""

from whose.errors import InputError
from whose.query.english import adjuncts, phrases, words
from whose.query.english.commands import command, gapped, skip_request
from whose.query.english.introductions import introduction
from whose.query.english.meaning import (
    IT,
    ME,
    THEM,
    US,
    Claim,
    Clause,
    Description,
    Location,
    Looking,
    Phrase,
    Question,
    Remark,
    Signal,
    Step,
    Utterance,
    Watching,
)
from whose.query.english.pronouns import with_pronouns_resolved
from whose.query.english.questions import LEAD_IN, QUESTIONS
from whose.query.english.seeing import APPEARANCES, SIGHTS
from whose.query.english.signals import SIGNALS, calls_for_help, last_resort
from whose.query.english.small_talk import topic_of
from whose.query.english.spelling import slips
from whose.query.english.statements import STATEMENTS
from whose.query.english.templates import first_that_fits
from whose.query.english.tokens import Cursor, Names
from whose.query.english.watching import about_watching

LONGEST_SENTENCE = 1_000

_BETWEEN_CLAUSES = (
    ",|.|?|and|then|also|now|first|next|finally|afterwards|after_that|so|well|oh|ok|okay|alright|right|hey|hi|hello"
    "|good_morning|good_evening|robot|sorry|excuse_me|listen|look_,|thanks|thank_you|very_much|so_much|a_lot|cheers|ta|maybe|probably"
    "|too|as_well|again|instead|right_now|right_away|at_once|at_the_moment|asap|for_me|by_the_way|btw|fyi|just_so_you_know|dear"
    "|from_now_on|remember_that|remember|note_that|if_you_can|if_you_could|if_you_would|if_you_do_not_mind|if_possible"
    "|when_you_can|when_you_get_a_chance|when_you_have_a_moment|when_you_get_a_moment|when_you_have_a_minute"
    "|when_you_get_a_minute|when_you_have_a_second|when_you_get_a_sec|when_you_get_a_second|sorry_to_bother_you|love|mate"
)
_CHECKING = "[,] right|yes|is_not_it|is_it|are_not_they|are_they|correct|no"
_SUBJECTS = "i|we|it|there|you_are|this_is|that_is|they|he|she"
_WANTS = "i|we need|do_need|want|would_like|would_love|could_use|could_do_with"
_QUESTIONS = [*SIGHTS, *QUESTIONS, *APPEARANCES]
_ITS = IT.noun, THEM.noun
_HEDGES = frozenset({"maybe", "perhaps", "probably", "think", "guess", "suppose", "wish", "might"})
_BEARS_ON_A_COMMAND = words.CONDITIONS | {"mean", "meant", "rather", "instead", "told", "said", "say", "says", "asked"}
_MISSES = "i|we can_not_find|lost|have_lost|am_looking_for|are_looking_for|can_not_see"
_HABITS = "i|we will|shall|would_rather|might|may|usually|always|often|never|normally|can|could|should|must"
_NEGATION_SLIPS = frozenset().union(*map(slips, ("never", "dont", "not", "stop", "cancel"))) | {"dnt", "nvr", "dun"}


def parse(sentence: str, names: Names | None = None) -> Utterance | None:
    if len(sentence) > LONGEST_SENTENCE:
        raise InputError(f"the sentence has over {LONGEST_SENTENCE:,} characters; say one thing at a time")
    cursor = Cursor(sentence, names)
    if calls_for_help(cursor):
        return Utterance((Signal("help"),))
    if cursor.word not in words.ONLY_VERBS and (topic := topic_of(cursor)):
        return Utterance((), small_talk=topic)
    if (name := introduction(cursor)) and (utterance := _utterance(cursor)):
        return utterance._replace(speaker=name)
    cursor.at = 0
    if utterance := _utterance(cursor):
        return utterance
    cursor.at = 0
    signal = last_resort(cursor)
    return signal and Utterance((signal,))


def _utterance(cursor: Cursor) -> Utterance | None:
    clauses: list[Clause] = []
    addressee = ""
    _skip_between(cursor)
    while cursor.word:
        clause = _clause(cursor, clauses)
        if not clause and not clauses and not addressee and (addressee := _addressee(cursor)):
            _skip_between(cursor)
            continue
        if not clause:
            return None
        clauses.append(clause)
        _skip_between(cursor)
    if not clauses:
        return Utterance(()) if cursor.words[0] not in ("", ",", ".", "?") else None  # Oh well.
    if clauses[1:]:  # That's a shame, bring me my cup.
        clauses = [
            Remark(each.called) if isinstance(each, Description) and _is_vague(each) else each for each in clauses
        ]
        if _depend_on_each_other(clauses, cursor.words):
            return None
    resolved = with_pronouns_resolved(_what_stands(clauses))
    return Utterance(tuple(resolved), addressee) if resolved else None


def _depend_on_each_other(clauses: list[Clause], said: list[str]) -> bool:
    """So that one of them, carried out as it stands, may be wrong."""
    kinds = [type(clause) for clause in clauses]
    # After "I'm leaving at five", "then" is not now, unless it joins two steps.
    is_put_off = "then" in said and Remark in kinds and kinds.count(Step) == 1
    # I gave my keys to Ann, she's taking the car.
    is_a_loan = Remark in kinds and any(isinstance(each, Claim) and each.giver for each in clauses)
    # If the tablet is Mia's, bring it to her.
    asks_whether = any(isinstance(each, Question) and each.about == "whether" for each in clauses)
    is_conditional = asks_whether and set(kinds) != {Question} and ("if" in said or "then" in said)
    return is_put_off or is_a_loan or is_conditional


def _is_vague(told: Description) -> bool:
    return bool(told.called and told.called.noun and told.thing.pointed)


def _clause(cursor: Cursor, before: list[Clause]) -> Clause | None:
    start = cursor.at
    if (watching := about_watching(cursor)) and _ends(cursor):
        return watching
    cursor.at = start
    if cursor.word not in words.ONLY_VERBS and (signal := first_that_fits(cursor, SIGNALS, _ends)):
        return signal
    last = before[-1] if before and isinstance(before[-1], Step) else None
    if start == 0 or last:
        cursor.take("to")  # As a task is written down, or: pick it up to put it away.
    if not cursor.sees("lift|remove|drop the|my rule|ban") and (step := command(cursor, bool(last))) and _ends(cursor):
        return step
    cursor.at = start
    if last and (step := gapped(cursor, last)) and _ends(cursor):
        return step
    cursor.at = start
    if not before and (topic := _topic(cursor)):
        return Remark(topic)
    is_led_in = not cursor.sees("[can_you|could_you] tell me about") and cursor.take(LEAD_IN)
    if question := first_that_fits(cursor, _QUESTIONS, _ends):
        # A lone "when" may rather begin a condition.
        return question if cursor.at > start + 1 or cursor.word in ("", "?", ".") else None
    cursor.at = start
    if not is_led_in and (told := first_that_fits(cursor, STATEMENTS, _ends_a_statement)):
        is_checked = cursor.take(_CHECKING)
        is_hedged = not _HEDGES.isdisjoint(cursor.words)
        return _as_question(told) if is_checked or is_hedged or _is_in_a_question(cursor) else told
    return _remark(cursor, before)


def _ends(cursor: Cursor) -> bool:
    phrases.skip_manner(cursor)
    if cursor.take("and do it|so") and not phrases.is_manner(cursor):
        return False
    phrases.skip_manner(cursor)
    return (
        not cursor.word
        or any(map(cursor.sees, (_BETWEEN_CLAUSES, _SUBJECTS, "to|but|because|as|since")))
        or _command_follows(cursor)
    )


def _ends_a_statement(cursor: Cursor) -> bool:
    return cursor.sees(_CHECKING) or _ends(cursor)


def _command_follows(cursor: Cursor) -> bool:
    at = cursor.at
    follows = skip_request(cursor) or phrases.starts_a_command(cursor)
    cursor.at = at
    return follows


def _skip_between(cursor: Cursor) -> None:
    while cursor.word and not (cursor.token.kinds and cursor.peek() in ("'s", "is")):
        if cursor.sees("will|would|can|could you") and cursor.peek(2) in ("", ".", "?", ","):
            cursor.at += 2
        elif cursor.word == "but" and cursor.peek() in ("can", "could", "would"):
            cursor.next()
        elif not cursor.take(_BETWEEN_CLAUSES):
            return


def _is_in_a_question(cursor: Cursor) -> bool:
    """Whether a question mark ends this clause. One that ends a later request is that request's."""
    at = cursor.at
    while cursor.word not in ("?", ".") and cursor.take(_BETWEEN_CLAUSES):
        pass
    is_marked, cursor.at = cursor.word == "?", at
    return is_marked


def _as_question(told: Clause) -> Clause | None:
    if isinstance(told, Description) and told.qualities:
        return Looking("looks", told.thing, word=told.qualities[-1])
    if isinstance(told, Claim):
        return Question("whether", told.thing, told.owners)
    return Question("place", told.thing) if isinstance(told, Location) else None


@phrases.attempt
def _remark(cursor: Cursor, before: list[Clause]) -> Clause | None:
    """`I'm cold`, `because it is late`: passed over up to the next clause, unless it may bear on a command."""
    is_reason = bool(before) and (cursor.take("because|as|since") or cursor.peek(-1) == "so")
    start = cursor.at
    for pattern, alone in ((_WANTS, Step("bring", to=ME)), (_MISSES, None)):
        thing = adjuncts.thing(cursor) if cursor.take(pattern) else None
        if thing and cursor.take("[back|anywhere|again]") and _ends(cursor) and thing.noun not in ("you", "help"):
            if any(isinstance(each, Step) for each in before) and thing.article != "a" and thing.noun not in _ITS:
                return None  # Bring me a cup, I want the red one.
            if any(each not in ("", ".", ",", "thanks", "now") for each in cursor.words[cursor.at :]) or before:
                return Remark(thing)
            if thing.article == "a" and (thing.noun in words.NOT_THINGS or "love" in cursor.words):
                return None  # I need a rest. I'd love a watch.
            return alone._replace(things=(thing,)) if alone else Question("place", thing._replace(places=()))
        cursor.at = start

    is_plain = cursor.sees(f"{_WANTS}|am|are|feel") or cursor.sees("it|there|you|this|that is|are")
    if not (is_reason or cursor.sees(_SUBJECTS) or (adjuncts.thing(cursor) and cursor.sees("is|are"))):
        return None
    cursor.at = start
    if not is_reason and ((cursor.sees(_HABITS) and cursor.peek(2) != "not") or cursor.peek() in words.VERBS):
        return None
    thing = None
    while cursor.word not in ("", ",", ".", "?"):
        if cursor.word in _BEARS_ON_A_COMMAND or (before and not is_reason and cursor.sees("not want|need|mean")):
            return None
        if cursor.at > start + 1 and _command_follows(cursor):
            follows_content = cursor.peek(-1) not in words.NEVER_IN_A_NOUN and not cursor.tokens[cursor.at - 1].kinds
            if cursor.sees("can|could|would|will you") or (is_plain and follows_content):
                break
        found = phrases.noun_phrase(cursor) if cursor.word in words.DETERMINERS else None
        thing = thing or found
        found or cursor.next()
    return Remark(thing)


@phrases.attempt
def _topic(cursor: Cursor) -> Phrase | None:
    """The start of `my glasses, can you bring them?` or `Ann wants her phone, so take it to her`."""
    subject = adjuncts.thing(cursor)
    if (
        subject
        and subject.is_bare
        and subject not in (ME, US)
        and cursor.take("wants|needs|would_like|is_looking_for|asked_for")
    ):
        thing = adjuncts.thing(cursor)
        return thing.after(subject) if thing and _ends(cursor) else None
    return subject if subject and not subject.is_bare and cursor.take(",") else None


def _addressee(cursor: Cursor) -> str:
    """One unknown word before a command, unless it may be a subject or a mistyped "don't"."""
    word = cursor.word
    if (
        word in words.NEVER_IN_A_NOUN
        or word in _NEGATION_SLIPS
        or word.endswith(("s", "ly", "ing", "ed"))
        or len(word) < 3
    ):
        return ""
    cursor.next()
    cursor.take(",")
    return word if _command_follows(cursor) or cursor.peek(-1) == "," else ""


def _what_stands(clauses: list[Clause]) -> list[Clause]:
    """A "no" or "never mind" takes back what the same breath asked for, except a pause: that errs towards privacy."""
    standing: list[Clause] = []
    for clause in clauses:
        if clause in (Signal("no"), Signal("stop")):
            standing = [each for each in standing if isinstance(each, Watching) and each.wish == "pause"]
        standing.append(clause)
    return [] if all(isinstance(each, Remark) for each in standing) else standing
