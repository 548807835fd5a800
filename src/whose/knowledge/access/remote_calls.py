"""An operation's call as a request, so that it means to the service what it would mean here."""

from datetime import datetime
from typing import Any, get_args

from whose.adapters.service import Client
from whose.knowledge.access.operations import UPLOAD, Operation
from whose.ontology.days import local, span_of
from whose.ontology.documents import Document, from_json, to_json


def call(
    client: Client,
    operation: Operation,
    arguments: tuple[Any, ...],
    options: dict[str, Any],
    patience: float | None = None,
) -> Any:
    signature = operation.signature
    given = signature.bind(*arguments, **options).arguments
    if UPLOAD in given:
        reply = client.post(operation.path, given[UPLOAD])
    else:
        sent = {name: _as_meant(value, signature.parameters[name].annotation) for name, value in given.items()}
        reply = client.post(operation.path, to_json(sent).encode(), patience)
    return reply if signature.return_annotation is Document else from_json(reply.read(), signature.return_annotation)


def _as_meant(value: Any, form: Any) -> Any:
    forms = get_args(form) or (form,)
    if value is None:
        return None
    if datetime in forms:
        # A time of day is on this machine's clock. A whole day is the home's.
        start, end = span_of(value)
        return local(start) if start == end else value
    if form is bool:
        return bool(value)
    return str(value) if str in forms and type(value) is int else value
