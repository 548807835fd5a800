"""A person's routine in words."""

from collections.abc import Sequence

from whose.ontology.days import on_the_clock
from whose.ontology.times import DAY, HOUR, MINUTE
from whose.ontology.values import Reply
from whose.query.english.meaning import Circumstances, Question
from whose.query.saying import activities, guessing, wording
from whose.query.saying.clock import about, roughly, time_meant
from whose.query.saying.guessing import PROBABLE
from whose.reasoning.odds import Odds, ranked
from whose.reasoning.routines import habits
from whose.reasoning.routines.days import day_at, is_a_weekend
from whose.reasoning.routines.diary import Diary
from whose.store.record.directory import Directory

_WORTH_A_WORD = 0.2


class Telling:
    """Logs name activities by nouns and verbs alike, so each stands as a name would."""

    def __init__(self, diary: Diary, person: str, listener: str | None, directory: Directory) -> None:
        self._diary, self._name_of = diary, directory.name_of
        self._called, self._whose = wording.person(person, listener), wording.possessive(person, listener)
        self._is = guessing.is_or_are(self._called)

    def answer(self, question: Question) -> Reply:
        when = question.circumstances
        words = when.during or when.after or when.before
        meant = activities.meant(words, self._diary.activities()) if words else []
        if words and not meant:
            known = wording.listing(list(map(activities.said, self._diary.activities())))
            return Reply("unknown", f"I haven't seen {self._called} do that. I know of {known}.")
        if not words:
            return self._needs(when) if question.about == "needs" else self._doing(when)
        replies = [self._of_an_activity(question, activity) for activity in meant[:3]]
        names = list(dict.fromkeys(name for each in replies for name in each.answer))
        return Reply("answer" if names else "unknown", " ".join(each.say for each in replies), answer=names)

    def now(self) -> Reply:
        diary, last = self._diary, self._diary.doings[-1]
        if diary.seen_doing:
            say = f"{_opening(self._called)} {self._is} busy with {activities.said(last.activity)}."
            return Reply("answer", say, answer=[last.activity])
        seen = (
            f"I last saw {self._called} busy with {activities.said(last.activity)}{wording.ago(diary.now - last.end)}."
        )
        return self._busy(f"{seen} By now", diary.under_way(diary.now), f"{self._is} probably")

    def next(self) -> Reply:
        expected = self._diary.outlook.activities()
        if not expected:
            return Reply("unknown", f"I haven't seen what {self._called} may do at this time of day.")
        words, names = _likeliest({each.name: each.probability for each in expected}, "probably", "perhaps")
        say = f"Next for {self._called} is {words}, {about(expected[0].start, self._diary.now)}."
        return Reply("answer", say, answer=names)

    def _doing(self, when: Circumstances) -> Reply:
        diary, time = self._diary, time_meant(when, self._diary.now)
        is_timed = when.clock is not None or when.wait is not None
        if when.spread or (
            not is_timed and (when.tomorrow or when.weekend is not None or (when.usually and not when.next))
        ):
            return self._usual_day(when)
        if not is_timed:
            return self.next() if when.next else self.now()
        odds = diary.usually_under_way(time) if when.usually else diary.under_way(time)
        verb = f"{self._is} usually" if when.usually else "will probably be"
        return self._busy(f"At about {wording.clock(time)},", odds, verb)

    def _busy(self, opening: str, odds: Odds, verb: str) -> Reply:
        if max(odds.values(), default=0) < _WORTH_A_WORD:
            return Reply("answer", f"{opening} I expect nothing in particular.")
        words, names = _likeliest(odds, "", "")
        verb = verb if odds[names[0]] >= PROBABLE else "may be"
        return Reply("answer", f"{opening} {self._called} {verb} busy with {words}.", answer=names)

    def _usual_day(self, when: Circumstances) -> Reply:
        usual = self._habits(when)
        if when.clock is not None:
            usual = [each for each in usual if abs(each.time - when.clock) <= when.spread]
        usual = [each for each in usual if each.share >= PROBABLE] or usual
        if not usual:
            return Reply("unknown", f"I know of nothing that {self._called} would do then.")
        parts = ", ".join(f"{activities.said(each.activity)} at {roughly(each.time)}" for each in usual)
        names = list(dict.fromkeys(each.activity for each in usual))
        return Reply("answer", f"{_opening(self._whose)} usual routine is {parts}.", answer=names)

    def _needs(self, when: Circumstances) -> Reply:
        diary, time = self._diary, time_meant(when, self._diary.now)
        if when.clock is not None or when.tomorrow:
            reach = DAY if when.clock is None else when.spread or HOUR
            usual = (each for each in self._habits(when) if abs(each.time - on_the_clock(time) % DAY) <= reach)
            things = [thing for each in usual if each.share >= PROBABLE for thing in each.things]
            return self._things(f"For that, {self._called} will probably need", things)
        needs = diary.outlook.things(time + 15 * MINUTE) if when.wait else diary.needs()
        probable = [each for each in needs if each.probability >= PROBABLE]
        needs = probable or [each for each in needs if each.probability >= _WORTH_A_WORD]
        purposes = wording.listing([*dict.fromkeys(activities.said(each.activity) for each in needs)] or [""])
        opening = f"For {purposes}, {self._called} {'will probably' if probable else 'may'} need"
        return self._things(opening, [each.name for each in needs])

    def _things(self, opening: str, things: Sequence[str]) -> Reply:
        names = [self._name_of("item", thing) for thing in dict.fromkeys(things)]
        if not names:
            return Reply("unknown", f"I know of nothing that {self._called} will need for that.")
        return Reply(
            "answer", f"{opening} {wording.listing([each.replace('_', ' ') for each in names])}.", answer=names
        )

    def _of_an_activity(self, question: Question, activity: str) -> Reply:
        when, said = question.circumstances, activities.said(activity)
        if not when.during:
            odds = habits.neighbours(self._days(when), activity, before=not when.after)
            if not odds:
                return Reply("unknown", f"I haven't seen what comes {'after' if when.after else 'before'} {said}.")
            if question.about == "doing":
                return self._beside(when, activity, odds)
            activity = ranked(odds)[0]
            said = activities.said(activity)
        usual = habits.times_of(self._days(when), activity)
        if when.spread and when.clock is not None:
            usual = [each for each in usual if abs(each.time - when.clock) <= when.spread] or usual
        main = max(usual, key=lambda each: each.share)
        if question.about == "needs":
            return self._things(
                f"For {said}, {self._called} usually {'need' if self._is == 'are' else 'needs'}", main.things
            )
        if question.about == "start":
            return self._start(when, usual)
        if question.about == "length" and main.length:
            minutes = wording.counted(max(1, round(main.length / MINUTE)), "minute")
            return Reply("answer", f"For {self._called}, {said} usually takes about {minutes}.", answer=[minutes])
        if question.about == "place" and main.place:
            place = self._name_of("place", main.place)
            return Reply("answer", f"For {self._called}, {said} is usually in {wording.place(place)}.", answer=[place])
        return Reply("unknown", f"I haven't seen that much of {self._whose} {said}.")

    def _beside(self, when: Circumstances, activity: str, odds: Odds) -> Reply:
        last = self._diary.doings[-1]
        if when.after and not when.usually and last.activity == activity and self._diary.now - last.end < HOUR:
            return self.next()
        words, names = _likeliest(odds, "usually busy with", "often busy with")
        side = "After" if when.after else "Before"
        return Reply("answer", f"{side} {activities.said(activity)}, {self._called} {self._is} {words}.", answer=names)

    def _start(self, when: Circumstances, usual: Sequence[habits.Usual]) -> Reply:
        diary, said = self._diary, activities.said(usual[0].activity)
        is_about_today = not (when.usually or when.tomorrow or when.weekend is not None)
        expected = diary.outlook.start_of(usual[0].activity) if is_about_today else None
        if expected and expected.probability >= PROBABLE:
            say = f"For {self._called}, {said} will probably be {about(expected.start, diary.now)}."
            return Reply("answer", say, answer=[roughly(on_the_clock(expected.start))])
        times = [roughly(each.time) for each in usual]
        rarely = "" if max(each.share for each in usual) >= PROBABLE else ", though not on most days"
        say = f"For {self._called}, {said} is usually at about {wording.listing(times)}{rarely}."
        return Reply("answer", say, answer=times)

    def _habits(self, when: Circumstances) -> list[habits.Usual]:
        return habits.usual_day(self._days(when))

    def _days(self, when: Circumstances) -> habits.WeightedDays:
        tomorrow = day_at(on_the_clock(self._diary.now)) + 1
        return self._diary.days(is_a_weekend(tomorrow) if when.tomorrow else when.weekend)


def _likeliest(odds: Odds, if_probable: str, if_not: str) -> tuple[str, list[str]]:
    """`probably lunch`, or `perhaps lunch or reading`; and those names."""
    first, *others = ranked(odds)[:3]
    is_probable = odds[first] >= PROBABLE
    names = [first, *(each for each in others if not is_probable and odds[each] >= _WORTH_A_WORD)]
    listed = wording.listing(list(map(activities.said, names)), "or")
    return f"{if_probable if is_probable else if_not} {listed}".strip(), names


def _opening(words: str) -> str:
    return words.capitalize() if words in ("you", "your") else words
