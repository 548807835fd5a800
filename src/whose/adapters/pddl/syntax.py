"""PDDL's nested lists, and what a domain declares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whose.errors import InputError
from whose.ontology.names import visible

Expression = str | list["Expression"]

_TOKEN = re.compile(r";[^\r\n]*|[()=]|[^\s();=]+")
_DEEPEST = 100


def parse(text: str, source: str) -> list[Expression]:
    """In lower case, as PDDL knows no other."""
    unclosed: list[list[Expression]] = [[]]
    for token in _TOKEN.findall(visible(text).lower()):
        if token == "(":
            unclosed.append([])
            unclosed[-2].append(unclosed[-1])
        elif token == ")":
            unclosed.pop()
        elif not token.startswith(";"):
            unclosed[-1].append(token)
        if not 0 < len(unclosed) < _DEEPEST:
            break
    if len(unclosed) != 1:
        raise InputError(f"the brackets in {source} do not match; check them")
    return unclosed[0]


def written(expression: Expression) -> str:
    return expression if isinstance(expression, str) else f"({' '.join(map(written, expression))})"


def typed(words: Sequence[Expression]) -> Iterator[tuple[str, str]]:
    """Of `a b - room c`, each name with its type."""
    names: list[str] = []
    remaining = map(written, words)
    for word in remaining:
        if word == "-":
            kind = next(remaining, "object")
            yield from ((name, kind) for name in names)
            names = []
        else:
            names.append(word)
    yield from ((name, "object") for name in names)


def declared_objects(problem: str) -> list[str]:
    sections = (section for definition in parse(problem, "the problem") for section in definition)
    return [name for section in sections if section[:1] == [":objects"] for name, _ in typed(section[1:])]


@dataclass(frozen=True)
class Domain:
    text: str
    name: str
    types: frozenset[str]
    constants: dict[str, str]
    """With their types."""
    predicates: dict[str, int]
    actions: dict[str, int]
    """These two with their numbers of arguments."""
    effects: dict[str, frozenset[str]]
    """By action, the predicates that it makes true."""

    @classmethod
    def read(cls, text: str) -> "Domain":
        match parse(text, "the domain"):
            case [["define", ["domain", str(name)], *sections]]:
                pass
            case _:
                raise InputError("this is no PDDL domain; give a file with one `(define (domain NAME) …)`")
        types: set[str] = set()
        constants, predicates, actions, effects = {}, {}, {}, {}
        for section in sections:
            match section:
                case [":types", *words]:
                    types = {word for pair in typed(words) for word in pair}
                case [":constants", *words]:
                    constants = dict(typed(words))
                case [":predicates", *declared]:
                    predicates = {written(each[0]): len([*typed(each[1:])]) for each in declared if each}
                case [":action" | ":durative-action", str(action), *rest]:
                    parts = dict(zip(map(written, rest[::2]), rest[1::2], strict=False))
                    actions[action] = len([*typed(parts.get(":parameters", []))])
                    effects[action] = frozenset(_asserted(parts.get(":effect", [])))
        return cls(text, name, frozenset(types), constants, predicates, actions, effects)


def _asserted(effect: Expression) -> Iterator[str]:
    if isinstance(effect, list) and effect and effect[0] != "not":
        yield written(effect[0])
        for part in effect[1:]:
            yield from _asserted(part)
