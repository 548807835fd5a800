"""The routes."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from whose.errors import WhoseError
from whose.interfaces.http import sparql, static_files
from whose.interfaces.http.arguments import read_arguments
from whose.interfaces.http.events import Events
from whose.interfaces.http.exchange import (
    LARGEST_QUESTION,
    LARGEST_WRITE,
    body_of,
    response_to,
    response_with,
    upload_of,
)
from whose.interfaces.http.guard import Guard
from whose.interfaces.http.lanes import Lane, QueryLane, QuickLane
from whose.interfaces.http.signing_in import SigningIn
from whose.knowledge.access.operations import UPLOAD, Operation
from whose.knowledge.access.serving import Served
from whose.knowledge.front.conversing import NeedsALook
from whose.ontology.documents import Document
from whose.store.sandbox.jobs import Cypher, Sparql

_Respond = Callable[[Request], Awaitable[Response]]
_QUICK = {"ask", "owner"}
_QUERIES: dict[str, Callable[..., Sparql | Cypher]] = {"sparql": lambda request: request, "cypher": Cypher.of}
_GET, _POST = ("GET", "HEAD"), ("POST",)


@dataclass(frozen=True)
class _Endpoint:
    """It does the work of Starlette's middleware, whose layers would take a tenth of an `ask`."""

    respond: _Respond
    methods: Collection[str]
    admit: Callable[[Request], object] | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            if request.method not in self.methods:
                missing = f"there is no {request.method} {scope['path'][:100]}; /openapi.json lists what there is"
                raise HTTPException(405 if self.methods else 404, missing, {"Allow": ", ".join(self.methods)})
            if self.admit:
                self.admit(request)
            response = await self.respond(request)
        except (WhoseError, HTTPException, ClientDisconnect) as error:
            response = response_to(error)
        await response(scope, receive, send)


class App:
    def __init__(self, served: Served, guard: Guard, signing_in: SigningIn) -> None:
        self._served, self._guard = served, guard
        reader = partial(guard.admit, effect="reads")
        # The store serves one caller at a time. Queries and copies need it only for a moment.
        self._store, self._copies, self._slow = Lane(1), Lane(2), Lane(1)
        # No robot waits behind what a page reads.
        self._pages = Lane(4)
        self._quick = QuickLane(served, self._store)
        self._queries = {language: QueryLane(served) for language in (Sparql, Cypher)}
        self._events = Events(served.changes, served.page.revision, self._store, guard)
        operations = {operation.path: self._endpoint_of(operation, method) for operation, method in served.operations}
        # Routes are tried in order.
        endpoints = {
            "/ask": operations["/ask"],
            "/sparql": _Endpoint(self._sparql, _GET + _POST, reader),
            "/sightings": _Endpoint(self._sightings, _POST, partial(guard.admit, effect="adds")),
            **operations,
            "/events": _Endpoint(self._events.respond, ["GET"], reader),
            "/openapi.json": _Endpoint(self._describe, _GET, admit=None),
            "/internal/cameras": _Endpoint(self._cameras, _POST, partial(guard.admit, effect="writes")),
            "/internal/access": _Endpoint(signing_in.describe_access, _GET + _POST, admit=None),
            "/internal/invite": _Endpoint(signing_in.invite, _POST, reader),
            "/internal/sign_in": _Endpoint(signing_in.enter, _POST, guard.refuse_other_sites),
            "/": _Endpoint(static_files.respond, _GET, admit=None),
            "/page/{name:path}": _Endpoint(static_files.respond, _GET, admit=None),
        }
        nothing = _Endpoint(static_files.respond, (), admit=None)
        self.asgi = Router([Route(*each) for each in endpoints.items()], default=nothing)

    def end_long_requests(self) -> None:
        self._events.is_ending = True
        for lane in self._queries.values():
            lane.is_ending = True

    def close(self) -> None:
        for lane in (self._store, self._copies, self._slow, self._pages, *self._queries.values()):
            lane.shutdown(wait=False, cancel_futures=True)

    def _endpoint_of(self, operation: Operation, method: Callable[..., Any]) -> _Endpoint:
        takes_a_file = UPLOAD in operation.signature.parameters
        largest = LARGEST_QUESTION if operation.effect == "reads" else LARGEST_WRITE
        run = self._quick.run if operation.name in _QUICK else self._lane_for(operation).run

        async def respond(request: Request) -> Response:
            if takes_a_file:
                with await upload_of(request, self._served.folder) as file:
                    return response_with(await run(partial(method, file)))
            arguments = read_arguments(operation, await body_of(request, largest), request.scope["query_string"])
            if operation.name in _QUERIES:
                return response_with(await self._answer(_QUERIES[operation.name](**arguments), request))
            try:
                return response_with(await run(partial(method, **arguments)))
            except NeedsALook as rest:
                return response_with(await self._slow.run(rest.finish))

        methods = _GET + _POST if operation.effect == "reads" else _POST
        return _Endpoint(respond, methods, partial(self._guard.admit, effect=operation.effect))

    def _lane_for(self, operation: Operation) -> Lane:
        if operation.is_slow:
            return self._pages if operation.effect == "reads" and not operation.is_public else self._slow
        is_a_copy = UPLOAD in operation.signature.parameters or operation.signature.return_annotation is Document
        return self._copies if is_a_copy else self._store

    async def _sparql(self, request: Request) -> Response:
        return sparql.respond(await self._answer(await sparql.read_request(request), request))

    def _answer(self, query: Sparql | Cypher, request: Request) -> Awaitable[Document]:
        return self._queries[type(query)].answer(query, request)

    async def _sightings(self, request: Request) -> Response:
        reading = map(request.query_params.get, ("dates", "zone", "person"))
        with await upload_of(request, self._served.folder) as file:
            return response_with(await self._store.run(self._served.add, file, *reading))

    async def _cameras(self, request: Request) -> Response:
        views = self._served.cameras.own if "own" in request.query_params else self._served.cameras.all
        return response_with(await self._pages.run(partial(views, plain="plain" in request.query_params)))

    async def _describe(self, _: Request) -> Response:
        return Response(self._description, media_type="application/json")

    @cached_property
    def _description(self) -> str:
        from whose.interfaces.http.openapi import description

        return description(operation for operation, _ in self._served.operations)
