"""The service's description, in OpenAPI 3.1."""

import inspect
import json
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

import msgspec

from whose.interfaces.http.arguments import form_of
from whose.interfaces.http.sparql import DIRECT, FORM
from whose.knowledge.access.operations import UPLOAD, Operation
from whose.ontology.documents import Document
from whose.ontology.happenings import Change
from whose.ontology.space import Point
from whose.ontology.values import Added, Relation
from whose.store.sandbox.jobs import ROW_FORMATS, TRIPLE_FORMATS

_Json = dict[str, Any]
_TEXT = {"type": "string"}
_FILE: _Json = {"*/*": {}}


class Sighting(msgspec.Struct):
    """At this time this person held or wore this item, or one of them was seen alone, or the person did something.

    Without a person or an item it needs a place (null if unknown), a location or an activity. An activity or a stay may
    have an end. Positions are metres on the robot's map. A time without a zone is the service's.
    """

    time: str | float
    person: str | None = None
    item: str | None = None
    category: str | None = None
    relation: Relation | None = None
    place: str | None = None
    confidence: float | None = None
    sensor: str | None = None
    activity: str | None = None
    end: str | float | None = None
    surface: str | None = None
    position: Point | None = None
    seen_from: tuple[float, float] | None = None


class Failure(msgspec.Struct):
    """The cause and the next step, and the class that the Python client raises."""

    error: str
    kind: str


class _Schemas:
    def __init__(self) -> None:
        self.components: _Json = {}

    def of(self, form: Any) -> _Json:
        (schema,), components = msgspec.json.schema_components([form], ref_template="#/components/schemas/{name}")
        self.components |= components
        return schema

    def content(self, form: Any) -> _Json:
        return _FILE if form is Document else {"application/json": {"schema": self.of(form)}}

    def call(self, summary: str, result: _Json, body: _Json | None = None, query: _Json | None = None) -> _Json:
        responses = {
            "200": {"description": "The result.", "content": result},
            "default": {"description": "A failure.", "content": self.content(Failure)},
        }
        described: _Json = {"description": summary, "responses": responses}
        if body:
            described["requestBody"] = {"content": body}
        if query:
            described["parameters"] = [
                {"name": name, "in": "query", "schema": schema, "required": name in query.get("required", ())}
                for name, schema in query["properties"].items()
            ]
        return described


def description(operations: Iterable[Operation]) -> str:
    schemas = _Schemas()
    paths = {each.path: _path(each, schemas) for each in operations if each.is_public} | _other_paths(schemas)
    security = {name: {"type": "http", "scheme": name} for name in ("bearer", "basic")}
    document = {
        "openapi": "3.1.0",
        "info": {"title": "whose", "version": version("whose"), "description": "Who owns what in one home."},
        "paths": dict(sorted(paths.items())),
        "components": {"schemas": schemas.components, "securitySchemes": security},
        "security": [{name: []} for name in security],
    }
    return json.dumps(document).replace('"from_"', '"from"')


def _path(operation: Operation, schemas: _Schemas) -> _Json:
    summary, result = inspect.getdoc(operation.method) or "", schemas.content(operation.signature.return_annotation)
    if UPLOAD in operation.signature.parameters:
        return {"post": schemas.call(summary, result, _FILE)}
    calls = {"post": schemas.call(summary, result, schemas.content(form := form_of(operation)))}
    if operation.effect == "reads":
        calls["get"] = schemas.call(summary, result, query=schemas.components[form.__name__])
    return calls


def _other_paths(schemas: _Schemas) -> _Json:
    graphs = {"type": "array", "items": _TEXT}
    query = {"properties": {"query": _TEXT, "default-graph-uri": graphs, "named-graph-uri": graphs}}
    protocol, results = "The SPARQL 1.1 Protocol.", {name: dict[str, Any]() for name in (*ROW_FORMATS, *TRIPLE_FORMATS)}
    logs: _Json = schemas.content(list[Sighting]) | {"text/csv": {}, "application/x-ndjson": {}}
    reading = {"properties": {"dates": {"enum": ["day-first", "month-first"]}, "zone": _TEXT, "person": _TEXT}}
    adding = "Record a list or a log of sightings: all of them or none. None counts twice."
    stream = {"text/event-stream": {"schema": schemas.of(Change)}}
    resuming = {"properties": {"after": {"type": "integer"}}}
    return {
        "/sparql": {
            "get": schemas.call(protocol, results, query={**query, "required": ["query"]}),
            "post": schemas.call(protocol, results, {DIRECT: {"schema": _TEXT}, FORM: {"schema": query}}),
        },
        "/sightings": {"post": schemas.call(adding, schemas.content(Added), logs, reading)},
        "/events": {"get": schemas.call("Changes as they come, or from Last-Event-ID on.", stream, query=resuming)},
    }
