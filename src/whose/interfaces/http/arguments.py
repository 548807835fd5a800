"""An operation's arguments as JSON has them, derived from its signature."""

import inspect
from datetime import date, datetime, timedelta
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec
from starlette.datastructures import QueryParams

from whose.errors import InputError
from whose.knowledge.access.operations import Operation

_WRITTEN_AS_TEXT = (datetime, date, timedelta)


@cache
def form_of(operation: Operation) -> type[msgspec.Struct]:
    fields: list[Any] = [
        (
            name,
            _in_json(each.annotation),
            msgspec.NODEFAULT if each.default is inspect.Parameter.empty else each.default,
        )
        for name, each in operation.signature.parameters.items()
    ]
    return msgspec.defstruct(f"{operation.name.title()}Request", fields, kw_only=True, forbid_unknown_fields=True)


def read_arguments(operation: Operation, body: bytes, query: bytes) -> dict[str, Any]:
    """From the body, or if that is empty from the query string."""
    form = form_of(operation)
    if body and query:
        raise InputError("there are arguments in the address and in the body; put them all in the body")
    try:
        if body:
            given = msgspec.json.decode(body, type=form)
        else:
            given = msgspec.convert(_in_the_address(query), form, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        fields = ", ".join(map(_described, operation.signature.parameters.values())) or "none"
        raise InputError(f"the arguments cannot be read ({error}); {operation.name} takes {fields}") from None
    return msgspec.structs.asdict(given)


def _in_the_address(query: bytes) -> dict[str, object]:
    given = QueryParams(query)
    if repeated := [name for name in given if len(given.getlist(name)) > 1]:
        raise InputError(f"{repeated[0]} is given more than once; give one value")
    return {name: msgspec.json.decode(value) if name == "parameters" else value for name, value in given.items()}


def _described(parameter: inspect.Parameter) -> str:
    forms = parameter.annotation, *get_args(parameter.annotation)
    choices = [choice for form in forms if get_origin(form) is Literal for choice in get_args(form)]
    return f"{parameter.name} ({' or '.join(choices)})" if choices else parameter.name


def _in_json(annotation: Any) -> Any:
    """Every operation that takes a time also takes it as text."""
    if get_origin(annotation) not in (Union, UnionType):
        return annotation
    return reduce(or_, (each for each in get_args(annotation) if each not in _WRITTEN_AS_TEXT))
