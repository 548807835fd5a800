"""What `it`, `her` and `the red one` mean, as far as the sentence itself says."""

from whose.query.english import words
from whose.query.english.meaning import (
    IT,
    ME,
    THEM,
    THIRD_PERSONS,
    US,
    Claim,
    Clause,
    Location,
    Phrase,
    Question,
    Remark,
    Step,
)


def with_pronouns_resolved(clauses: list[Clause]) -> list[Clause]:
    """What is left unresolved is for the conversation. Beside a command, a location is only a hint for it."""
    context = _Context()
    resolved: list[Clause] = []
    has_steps = any(isinstance(clause, Step) for clause in clauses)
    for clause in clauses:
        if isinstance(clause, Step):
            resolved.append(context.step(clause))
        elif isinstance(clause, Remark):
            context.mention([clause.thing] if clause.thing and not context.steps else [])
        elif isinstance(clause, Location) and has_steps:
            resolved = context.located(clause, resolved)
        elif isinstance(clause, Claim) and clause.giver:
            # In `I gave Joe his pills` they are not mine.
            context.people = list(clause.owners) if clause.giver in (ME, US) else [clause.giver]
            resolved.append(clause._replace(thing=context.thing(clause.thing)))
        elif isinstance(clause, Claim | Question | Location):
            resolved.append(clause._replace(thing=(thing := context.things(clause.thing)[-1])))
            context.mention([thing])
        else:
            resolved.append(clause)
    return resolved


class _Context:
    def __init__(self) -> None:
        self.latest: list[Phrase] = []
        self.people: list[Phrase] = []
        self._pronouns: dict[Phrase, Phrase] = {}
        self.steps = 0
        self._taken: list[Phrase] = []

    def mention(self, things: list[Phrase]) -> None:
        self.latest = things or self.latest
        self._name(*(owner for thing in things for owner in thing.owners))

    def step(self, step: Step) -> Step:
        self.steps += 1
        if step.to and step.action != "go":
            self._name(step.to)
        things = [each for thing in step.things for each in self.things(thing)]
        self.mention(things if step.action != "follow" else [])
        to = self._person(step.to) if step.to else None
        if step.action == "go" and to:
            self.latest = self.latest or [to]
        self._name(*filter(None, [to]), *(things if step.action in ("find", "follow") else ()))
        self._taken = [*self._taken, *things] if step.action in ("take", "find") else []
        return step._replace(things=tuple(things), to=to)

    def things(self, phrase: Phrase) -> list[Phrase]:
        if phrase.noun == THEM.noun and self.latest:
            found = self._taken or self.latest
        elif phrase.noun == IT.noun and len(self.latest) == 1:
            found = self.latest
        elif phrase.noun == IT.noun and self.latest:
            return [phrase._replace(noun="", article="the")]  # One of several: to be asked.
        else:
            return [self.thing(phrase)]
        return [each._replace(places=phrase.places or each.places) for each in dict.fromkeys(found)]

    def thing(self, phrase: Phrase) -> Phrase:
        same = [each for each in self.latest if phrase._replace(pointed="") == Phrase(each.noun, article="the")]
        noun = phrase.noun or (self.latest[-1].noun if self.latest else "")
        return same[0] if same else phrase._replace(noun=noun, owners=tuple(map(self._person, phrase.owners)))

    def located(self, location: Location, earlier: list[Clause]) -> list[Clause]:
        meant = self.things(location.thing)
        placed = {thing: thing._replace(places=location.places) for thing in meant}
        self.mention(list(placed.values()))
        self._taken = [placed.get(thing, thing) for thing in self._taken]
        return [
            clause._replace(things=tuple(placed.get(thing, thing) for thing in clause.things))
            if isinstance(clause, Step)
            else clause
            for clause in earlier
        ]

    def _person(self, phrase: Phrase) -> Phrase:
        """With two people named, we can't tell which is `her`, unless one has been `him`."""
        fitting = [person for person in self.people if self._pronouns.get(person, phrase) == phrase]
        if phrase not in THIRD_PERSONS or len(fitting) != 1:
            return phrase
        self._pronouns[fitting[0]] = phrase
        return fitting[0]

    def _name(self, *phrases: Phrase) -> None:
        named = (each for each in phrases if each.noun in words.KIN or (each.is_bare and not each.places))
        others = (each for each in named if each.noun not in (*words.PRONOUNS, "her", "there", *words.ROOMS))
        self.people = list(dict.fromkeys([*self.people, *others]))
