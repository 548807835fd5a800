"""Writing a task for a domain: ours, or the user's own by way of their mapping."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import cast

from whose.adapters.pddl.problems import SOMEWHERE, Fact, Task
from whose.adapters.pddl.symbols import Thing, symbols_for
from whose.adapters.pddl.syntax import Domain, Expression, parse, typed, written
from whose.errors import InputError
from whose.ontology.errands import Meaning

_OURS = Domain.read(Path(__file__).with_name("domain.pddl").read_text("utf-8"))
_PREDICATES = {**_OURS.predicates, "hand_free": 0, "movable": 1}
"""The last two are for other domains alone."""
_KINDS = ("item", "person", "place", "stage")
_FORMS = "`place = room`, `(robot_at ?p) = (at tiago ?p)`, `tiago - robot` or `(charged tiago)`"


class Dialect:
    """What the mapping does not mention keeps its name if the domain has that, and is otherwise left out."""

    def __init__(self, domain: Domain, mapping: str) -> None:
        self.domain = domain
        self._types = {kind: kind for kind in _KINDS if kind in domain.types}
        self._rules: dict[str, tuple[list[str], list[list[str]]]] = {}
        """By predicate of ours: its variables, and the facts that it becomes."""
        for name, arity in _PREDICATES.items():
            if domain.predicates.get(name) == arity:
                variables = [f"?{number}" for number in range(arity)]
                self._rules[name] = variables, [[name, *variables]]
        self._objects: dict[str, str] = {}
        self._facts: list[Expression] = []
        for number, line in enumerate(mapping.splitlines(), 1):
            try:
                self._take(parse(line, "it"))
            except InputError as error:
                raise InputError(f"line {number} of the mapping: {error}") from None
        self._check_types()

    @property
    def keeps_order(self) -> bool:
        """Whether it can be told several goals at once, and which comes first."""
        return "due" in self._rules

    def write(self, task: Task) -> tuple[str, dict[str, Meaning]]:
        """The problem, and what its objects stand for."""
        wanted = [task.outcome, *([task.all_done] if self.keeps_order else [])]
        if not self._rules.get(task.outcome.predicate, ((), ()))[1]:
            raise InputError(
                f"this goal needs `{task.outcome.predicate}`, which the domain lacks; add it to the mapping"
            )
        declared = {*self.domain.types, *self.domain.predicates, *self.domain.actions, *self._objects}
        things = {thing for fact in (*task.facts, *wanted) for thing in self._things_in(fact)}
        symbols = symbols_for({*things, *task.stages}, declared, self._constants())
        objects = {symbols[thing]: self._types.get(thing.kind, "object") for thing in things} | self._objects
        start, goal = list(self._said(task.facts, symbols)), list(self._said(wanted, symbols))
        self._check_objects([*start, *goal, *self._facts], {*objects, *self.domain.constants})
        sections = {
            ":objects": self._declarations(objects),
            ":init": dict.fromkeys(map(written, [*start, *self._facts])),
            ":goal": [written(["and", *goal])],
        }
        body = "".join("\n    ".join([f"\n  ({name}", *lines]) + ")" for name, lines in sections.items())
        named = {thing: cast(Meaning, {thing.kind: thing.name}) for thing in sorted(things) if thing.kind != "stage"}
        meanings = {**named, **{thing: Meaning() for thing in things if thing == SOMEWHERE}, **self._stages(task)}
        problem = f"(define (problem goal_{task.errands[0].id})\n  (:domain {self.domain.name}){body})\n"
        return problem, {symbols[thing]: meaning for thing, meaning in meanings.items()}

    def _stages(self, task: Task) -> dict[Thing, Meaning]:
        """In a domain with no stages, a pick-up is known by its effect."""
        holding = {fact[0] for fact in self._rules.get("holding", ([], []))[1]}
        grasps = [action for action, made_true in self.domain.effects.items() if holding and holding <= made_true]
        return {
            stage: meaning if self.keeps_order or meaning.get("report") != "picked-up" else {**meaning, "by": grasps}
            for stage, meaning in task.stages.items()
        }

    def _take(self, line: list[Expression]) -> None:
        match line:
            case []:
                pass
            case [str(ours), "=", str(theirs)]:
                if ours not in _KINDS:
                    raise InputError(f"whose has no type {ours}; choose from {', '.join(_KINDS)}")
                self._types[ours] = self._type(theirs)
            case [[str(ours), *variables], "=", *theirs]:
                self._take_rule(ours, list(map(written, variables)), theirs)
            case [str(), *_, "-", str()]:
                self._objects |= {name: self._type(kind) for name, kind in typed(line)}
            case _ if all(isinstance(each, list) for each in line):
                self._facts += [each if each[:1] == ["="] else list(self._fact(each)) for each in line]
            case _:
                raise InputError(f"it cannot be read; write it like {_FORMS}")

    def _take_rule(self, ours: str, variables: list[str], theirs: list[Expression]) -> None:
        if ours not in _PREDICATES:
            plain = (name for name in _PREDICATES if not name.startswith("to_"))
            raise InputError(f"whose has no predicate {ours}; choose from {', '.join(plain)}")
        if not len(variables) == len({each for each in variables if each.startswith("?")}) == _PREDICATES[ours]:
            raise InputError(f"{ours} takes {_PREDICATES[ours]} variables; give that many, such as ?a")
        facts = list(map(self._fact, theirs))
        if unbound := [word for fact in facts for word in fact if word.startswith("?") and word not in variables]:
            raise InputError(f"{unbound[0]} is not on the left side; use the same variables on both")
        self._rules[ours] = variables, facts

    def _fact(self, expression: Expression) -> list[str]:
        if isinstance(expression, str) or not expression:
            raise InputError(f"{written(expression)} is no fact; write it like {_FORMS}")
        name, *arguments = fact = list(map(written, expression))
        if name not in self.domain.predicates:
            raise InputError(f"the domain has no predicate {name}; choose from {', '.join(self.domain.predicates)}")
        if len(arguments) != self.domain.predicates[name]:
            raise InputError(f"the domain's {name} takes {self.domain.predicates[name]} arguments; give that many")
        return fact

    def _type(self, name: str) -> str:
        if name not in (types := {*self.domain.types, "object"}):
            raise InputError(f"the domain has no type {name}; choose from {', '.join(sorted(types))}")
        return name

    def _check_types(self) -> None:
        if self.domain.types and (missing := [kind for kind in ("item", "place") if kind not in self._types]):
            raise InputError(f"the domain has no type {missing[0]}; in a mapping, write `{missing[0]} = YOUR_TYPE`")

    def _check_objects(self, facts: Iterable[Expression], known: set[str]) -> None:
        for fact in facts:
            if unknown := [word for word in fact[1:] if fact[0] != "=" and word not in known]:
                raise InputError(f"the mapping names {unknown[0]}, which is no object; declare it as `NAME - TYPE`")

    def _constants(self) -> dict[str, set[str]]:
        """The domain's constant `kitchen` is the home's kitchen if it has the type of places, and is never an item."""
        return {
            name: {ours for ours in _KINDS if self._types.get(ours, "object") == theirs}
            for name, theirs in self.domain.constants.items()
        }

    def _things_in(self, fact: Fact) -> list[Thing]:
        variables, facts = self._rules.get(fact.predicate, ([], []))
        return [
            thing for name, thing in zip(variables, fact.things, strict=False) if any(name in each for each in facts)
        ]

    def _said(self, facts: Iterable[Fact], symbols: dict[Thing, str]) -> Iterator[Expression]:
        for fact in facts:
            variables, theirs = self._rules.get(fact.predicate, ([], []))
            values = dict(zip(variables, fact.things, strict=False))
            for each in theirs:
                yield [symbols[values[word]] if word in values else word for word in each]

    def _declarations(self, objects: dict[str, str]) -> list[str]:
        by_type = defaultdict(list)
        for symbol in sorted(objects.keys() - self.domain.constants.keys()):
            by_type[objects[symbol]].append(symbol)
        return [" ".join(names) + f" - {kind}" * bool(self.domain.types) for kind, names in sorted(by_type.items())]


@lru_cache(maxsize=8)
def dialect_of(domain: str | None, mapping: str | None) -> Dialect:
    if domain is None and mapping is not None:
        raise InputError("a mapping is for a domain of your own; give that too")
    return Dialect(_OURS if domain is None else Domain.read(domain), mapping or "")
