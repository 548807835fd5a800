"""Privacy rules in words."""

from whose.ontology.days import day_of
from whose.ontology.privacy import Rule
from whose.ontology.times import LATEST, now
from whose.query.saying import wording
from whose.store.privacy import PrivacyRules


def said(rule: Rule) -> str:
    if rule.kind == "opt-out":
        return f"Somebody opted out on {wording.date(rule.since)}."
    if rule.kind == "pause":
        day = "" if day_of(rule.until) == day_of(now()) else f" on {wording.date(rule.until)}"
        end = "they are resumed" if rule.until == LATEST else wording.clock(rule.until) + day
        return f"The cameras{within(rule.place)} are paused until {end}."
    ends, days = (rule.hours.ends, rule.hours.weekdays) if rule.hours else ((), [])
    hours, on_days = " from {} to {}".format(*ends) if ends else "", f" on {wording.listing(days)}" if days else ""
    return f"Nothing is watched{within(rule.place)}{hours}{on_days}."


def state(rules: PrivacyRules, place: str | None = None) -> tuple[bool, str]:
    """Whether the cameras of a place, or any at all, may watch now."""
    privacy, time, standing = rules.in_force(), now(), rules.standing()
    if not (reason := privacy.forbids(place or "", time)):
        closed = dict.fromkeys(each.place for each in standing if each.place and privacy.forbids(each.place, time))
        but = f", except in {wording.listing([*map(wording.place, closed)])}" if closed and not place else ""
        return True, f"The cameras{within(place)} may watch{but}."
    pause = next((each for each in standing if each.kind == "pause" and not each.place), None)
    return False, said(pause) if pause else f"The cameras{within(place)} are not watching: {reason}."


def within(place: str | None) -> str:
    return f" in {wording.place(place)}" if place else ""
