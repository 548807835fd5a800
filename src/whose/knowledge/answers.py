"""Reading beliefs about owners: all of them, as they were, why, and what is in doubt."""

import sys
from dataclasses import replace
from datetime import timedelta

from whose.errors import InputError
from whose.knowledge.learning import Learner
from whose.knowledge.published import PublishedMethod, checked_cycle
from whose.ontology.days import Period, When, span_of
from whose.ontology.happenings import Command
from whose.ontology.names import name_key
from whose.ontology.values import Guess, Method, Ownership, Question, Reason, required_name
from whose.query.owners import ownership, questions
from whose.query.saying.reasons import reason
from whose.reasoning.look_alikes import among_look_alikes
from whose.store.store import Store


class Answers:
    def __init__(self, store: Store, learner: Learner, published: PublishedMethod) -> None:
        self._store, self._learner, self._published = store, learner, published

    def owners(
        self,
        method: Method = "default",
        cycle: timedelta | str | None = None,
        at: When | None = None,
        person: str | None = None,
        category: str | None = None,
    ) -> list[Ownership]:
        if method not in ("default", "paper"):
            raise InputError(f"there is no method {method!r}; choose 'default' or 'paper'")
        if cycle is not None and method != "paper":
            raise InputError("only the published method's cycle can be chosen; choose the method 'paper'")
        directory, vocabulary = self._store.directory, self._learner.vocabulary
        until = None if at is None else span_of(at)[1]
        beliefs = self._store.beliefs.owners if until is None else self._learner.owners_at(until)
        if method == "paper":
            guesses = self._published.owners(
                self._published.cycle_length if cycle is None else checked_cycle(cycle), until
            )
            beliefs = {
                item: (kind, among_look_alikes(guesses.get(item, Guess(None, 0.0)), ours.look_alikes, guesses))
                for item, (kind, ours) in beliefs.items()
            }
        if person is not None:
            owner = directory.one_called(required_name(person, "person"), ["person"]).id
            beliefs = {item: each for item, each in beliefs.items() if owner in (each[1].owner, *each[1].sharers)}
        if category is not None:
            wanted = vocabulary.category(required_name(category, "category"))
            kinds = {kind for kind, _ in beliefs.values() if wanted in vocabulary.lineage(vocabulary.category(kind))}
            beliefs = {item: each for item, each in beliefs.items() if each[0] in kinds}
        return sorted((ownership(item, *each, directory) for item, each in beliefs.items()), key=lambda row: row.item)

    def owner(self, item: str) -> Ownership:
        return self.ownership(self._store.directory.one_called(required_name(item, "item"), ["item"]).id)

    def ownership(self, item_id: str) -> Ownership:
        return ownership(item_id, *self._store.beliefs.of(item_id), self._store.directory)

    def remembered_ownership(self, item_id: str) -> Ownership:
        """For the few items that commands are about again and again."""
        return self._store.remembered((Ownership, item_id), lambda: self.ownership(item_id))

    def why(self, item: str) -> Reason:
        found = self._store.directory.one_called(required_name(item, "item"), ["item"])
        _, guess = self._store.beliefs.owners[found.id]
        return reason(
            found.id, guess, self._learner.claims(found.id), self._learner.causes(found), self._store.directory
        )

    def questions(self, limit: int) -> list[Question]:
        guesses = {item: guess for item, (_, guess) in self._store.beliefs.owners.items()}
        return questions(guesses, self._store.statements, self._store.directory)[: checked_limit(limit)]

    def history(self, speaker: str | None, period: Period, limit: int) -> list[Command]:
        directory, history = self._store.directory, self._store.history
        names = None
        if speaker is not None:
            known = directory.find("person", required_name(speaker, "speaker"))
            names = history.names_of(directory.with_merged(known)) if known else {name_key(speaker)}
        return list(map(self._with_states, history.newest(checked_limit(limit), period.span(), names)))

    def _with_states(self, command: Command) -> Command:
        return replace(
            command, states=[job.state if job else None for job in map(self._store.jobs.get, command.goal_ids)]
        )


def checked_limit(limit: int) -> int:
    if limit < 1:
        raise InputError(f"the limit is {limit}; ask for at least one")
    return min(limit, sys.maxsize)
