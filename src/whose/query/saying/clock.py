"""Times of day, as they are meant in a question and as they are said in an answer."""

from whose.ontology.days import on_the_clock
from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds
from whose.query.english.meaning import Circumstances

_LATER = HOUR
"""What "later" is taken for."""
_STEP = 5 * MINUTE
"""Nobody keeps to a routine more closely."""


def time_meant(when: Circumstances, now: Milliseconds) -> Milliseconds:
    """The next such time. "At six" is the evening's, and "at eight" the morning's unless that is over."""
    if when.clock is None:
        return now + DAY * when.tomorrow + (_LATER * when.next if when.wait is None else when.wait)
    midnight, clock = now - on_the_clock(now) % DAY + DAY * when.tomorrow, when.clock
    is_over = not when.usually and midnight + clock < now <= midnight + clock + DAY // 2
    clock += DAY // 2 * (when.may_be_pm and (clock < 7 * HOUR or is_over))
    if midnight + clock + when.spread < now:
        return midnight + DAY + clock
    return midnight + clock if when.usually else max(midnight + clock, now)


def roughly(clock: Milliseconds) -> str:
    """`08:05`, of a time on the local clock or since midnight."""
    return "{:02}:{:02}".format(*divmod(round(clock / _STEP) * _STEP % DAY // MINUTE, 60))


def about(moment: Milliseconds, now: Milliseconds) -> str:
    return "about now" if moment - now < _STEP else f"at about {roughly(on_the_clock(moment))}"
