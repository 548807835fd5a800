"""The forms of questions about what people do, and about where somebody or something will be or usually is."""

from collections.abc import Callable
from typing import Any

from whose.query.english.circumstances import USUALLY
from whose.query.english.meaning import HER, HIM, ME, Circumstances, Phrase, Question
from whose.query.english.templates import Template

_BE = "is|am|are"
_WILL = "will|would|might|should|may|shall"
_GOING_TO = "going_to|about_to|likely_to|most_likely_to|expected_to|due_to|gonna"
_LIKELY = f"[probably|likely|most_likely|{USUALLY}]"
_USUALLY = f"[{USUALLY}|tend_to|tends_to|like_to|likes_to]"
_THINK = "[do_you_think|do_you_expect|do_you_reckon]"
_WHAT = f"what [things|stuff|items|else] {_THINK}"
_WHEN = f"when|what_time|at_what_time|around_what_time {_THINK}"
_NEED = "need|want|use|be_needing|be_wanting|be_using"
_KEEP = "keep|leave|put"
_ROUTINE = "[usual|daily|normal|typical] routine|routines|schedule|day|habits"


def _asks(about: Any, **implied: Any) -> Callable[..., Question]:
    """The slots give, in any order, a person or thing, an activity and circumstances."""

    def question(*slots: Phrase | Circumstances | str) -> Question:
        subject = next((each for each in reversed(slots) if isinstance(each, Phrase)), ME)
        said = dict(implied)
        for each in slots:
            if isinstance(each, Circumstances):
                said |= {name: value for name, value in each._asdict().items() if value != each._field_defaults[name]}
            elif isinstance(each, str):
                said["during"] = each
        return Question(about, subject, circumstances=Circumstances(**said))

    return question


def _if_timed(thing: Phrase, when: Circumstances) -> Question | None:
    """Where is it in the evening? With no such word, it is left to the plain forms."""
    is_ahead = when.next or when.tomorrow or bool(when.wait)
    return (
        Question("place", thing, circumstances=when._replace(usually=not is_ahead)) if when != Circumstances() else None
    )


def _if_beside_an_activity(when: Circumstances) -> Question | None:
    return _usual("doing")(when) if when.after or when.before else None


def _usual(about: str) -> Callable[..., Question]:
    return _asks(about, usually=True)


ROUTINES: list[Template] = [
    (f"{_WHAT} {_BE} <someone> [still|currently|probably] doing|up_to|busy_with <when>", _asks("doing")),
    (f"{_WHAT} <someone> {_BE} [still|currently|probably] doing|up_to|busy_with <when>", _asks("doing")),
    (f"{_WHAT} {_BE} <someone> {USUALLY} doing|up_to <when>", _asks("doing", usually=True, wait=0)),
    (f"{_BE} <someone> busy <when>", _asks("doing")),
    (f"{_WHAT} {_WILL} <someone> {_LIKELY} be doing|up_to <when>", _asks("doing")),
    (f"<when> [,] {_WHAT} {_WILL} <someone> {_LIKELY} do|get_up_to <when>", _asks("doing", next=True)),
    (f"{_WHAT} <someone> {_WILL} {_LIKELY} do|be_doing <when>", _asks("doing", next=True)),
    (f"{_WHAT} {_BE} <someone> {_GOING_TO} do|be_doing <when>", _asks("doing", next=True)),
    (f"{_WHAT} <someone> {_BE} {_GOING_TO} do <when>", _asks("doing", next=True)),
    ("what is|comes [up|coming_up] next for <someone>", _asks("doing", next=True)),
    ("what is|will_be <someones> next activity", _asks("doing", next=True)),
    ("what is|comes [up|coming_up] next", _asks("doing", next=True)),
    (f"<when> [,] {_WHAT} do|does <someone> {_USUALLY} do|get_up_to <when>", _usual("doing")),
    (f"{_WHAT} <someone> {_USUALLY} do|does <when>", _usual("doing")),
    (f"what {_USUALLY} comes|happens <when>", _if_beside_an_activity),
    (f"what_is|what_are|describe|tell_me_about|show_me <someones> {_ROUTINE} [like] <when>", _usual("doing")),
    (f"what does <someones> {_ROUTINE} {_USUALLY} look like <when>", _usual("doing")),
    ("what_is|describe|tell_me_about <someones> [usual] <when> routine [like]", _usual("doing")),
    (f"<when> [,] {_WHAT} {_WILL} <someone> {_LIKELY} {_NEED} <when>", _asks("needs")),
    (f"{_WHAT} <someone> {_WILL} {_LIKELY} {_NEED} <when>", _asks("needs")),
    (f"{_WHAT} {_BE} <someone> {_GOING_TO} {_NEED} <when>", _asks("needs")),
    (f"{_WHAT} do|does <someone> {_USUALLY} {_NEED} to|when <activity>", _asks("needs")),
    (f"{_WHAT} do|does <someone> {_USUALLY} {_NEED} <when>", _asks("needs")),
    (f"{_WHAT} do|does <someone> {_USUALLY} have for <activity>", _asks("needs")),
    (f"{_WHAT} <someone> {_USUALLY} need|needs|use|uses <when>", _asks("needs")),
    ("will|does|do <someone> need|want anything <when>", _asks("needs")),
    (f"{_WHEN} do|does <someone> {_USUALLY} <activity> <when>", _usual("start")),
    (f"{_WHEN} {_WILL} <someone> {_LIKELY} [next] <activity> <when>", _asks("start")),
    (f"{_WHEN} {_BE} <someone> {_GOING_TO} <activity> <when>", _asks("start")),
    (f"{_WHEN} {_BE} <someone> {USUALLY} <activity> <when>", _usual("start")),
    (f"{_WHEN} <someone> {USUALLY} <activity> <when>", _usual("start")),
    ("what_time|when is <someones> usual <activity> <when>", _usual("start")),
    ("what_time is <someones> <activity> <when>", _usual("start")),
    ("what_time is <activity> <when>", _usual("start")),
    (f"how long do|does <someone> {_USUALLY} [spend|take] [on|for|over|to] <activity> [for]", _usual("length")),
    (f"where {_THINK} {_WILL} <someone> {_LIKELY} be|go <when>", _asks("place")),
    (f"where {_THINK} <someone> {_WILL} {_LIKELY} be <when>", _asks("place")),
    (f"where {_THINK} {_BE} <someone> {_GOING_TO} be <when>", _asks("place")),
    (f"where {_THINK} {_WILL}|could <thing> {_LIKELY} be <when>", _asks("place")),
    (f"where {_THINK} <thing> {_WILL}|could {_LIKELY} be <when>", _asks("place")),
    (f"where {_BE} <thing> {_GOING_TO} be <when>", _asks("place")),
    ("where do_you_think|do_you_reckon <thing> is|are <when>", _asks("place")),
    ("where is he", lambda: Question("place", HIM)),
    ("where is she", lambda: Question("place", HER)),
    (f"where {_BE} <someone> <when>", _if_timed),
    (f"where {_BE} <thing> <when>", _if_timed),
    (f"where {_BE} <thing> [{USUALLY}] kept|left", _usual("place")),
    (f"where do|does <someone> {_USUALLY} {_KEEP} <thing> <when>", _usual("place")),
    (f"where do|does <thing> {_USUALLY} live|go|belong|end_up <when>", _usual("place")),
    (f"where do|does <someone> {_USUALLY} <activity> <when>", _usual("place")),
    ("is <someone> home|at_home|around|about", _asks("place")),
]
