"""Changes as server-sent events, https://html.spec.whatwg.org/multipage/server-sent-events.html."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from whose.errors import InputError, WhoseError
from whose.interfaces.http.guard import Guard
from whose.interfaces.http.lanes import Lane
from whose.ontology.documents import to_json
from whose.ontology.happenings import Change

_BETWEEN_LOOKS, _BETWEEN_STIRS = 0.1, 0.5
_LONGEST_SILENCE = 15
"""Seconds. Proxies drop a connection that says nothing."""
_BEYOND_ANY = 2**62


class Events:
    def __init__(
        self, changes: Callable[[int], list[Change]], revision: Callable[[], str], lane: Lane, guard: Guard
    ) -> None:
        self._changes, self._revision, self._lane, self._guard = changes, revision, lane, guard
        self._looked_at, self._latest = 0.0, 0
        self.is_ending = False

    async def respond(self, request: Request) -> Response:
        after = request.headers.get("last-event-id") or request.query_params.get("after")
        if after is not None and not (after.isdecimal() and len(after) < 19):
            raise InputError(f"{after[:50]!r} is not an event's id; give the number of the last one that you got")
        stream = self._stream(request, await self._look() if after is None else int(after))
        return StreamingResponse(stream, headers={"X-Accel-Buffering": "no"}, media_type="text/event-stream")

    async def _stream(self, request: Request, after: int) -> AsyncIterator[str]:
        """It ends when its token is revoked or the store fails. The client learns why when it comes back."""
        # With an id at once, a client that is cut off before the first change can still resume.
        yield f"retry: 1000\nid: {after}\n\n"
        stirs = _Stirs(self._revision, self._lane) if "stirs" in request.query_params else None
        spoke_at = time.monotonic()
        with suppress(HTTPException, WhoseError):
            while not self.is_ending:
                changes = await self._lane.run(self._changes, after) if await self._shared_look() != after else []
                news = "".join(map(_event, changes)) + (await stirs.event() if stirs else "")
                self._guard.admit(request, "reads")
                if news or time.monotonic() > spoke_at + _LONGEST_SILENCE:
                    yield news or ":\n\n"
                    spoke_at = time.monotonic()
                if changes:
                    after = changes[-1].number
                else:
                    await asyncio.sleep(_BETWEEN_LOOKS)

    async def _shared_look(self) -> int:
        """However many listen, the store is asked only so often."""
        return await self._look() if time.monotonic() > self._looked_at + _BETWEEN_LOOKS else self._latest

    async def _look(self) -> int:
        self._looked_at = time.monotonic()
        # A number that is not known gets a reset, which has the latest.
        (reset,) = await self._lane.run(self._changes, _BEYOND_ANY)
        self._latest = reset.number
        return reset.number


class _Stirs:
    """For the page, which also shows what is no change of owner or place: a weight, a name, a picture, a pause."""

    def __init__(self, revision: Callable[[], str], lane: Lane) -> None:
        self._revision, self._lane = revision, lane
        self._looked_at, self._told = 0.0, ""

    async def event(self) -> str:
        """One comes first of all, so that whoever reads afresh at each misses nothing."""
        if time.monotonic() < self._looked_at + _BETWEEN_STIRS:
            return ""
        self._looked_at, told, self._told = time.monotonic(), self._told, await self._lane.run(self._revision)
        return "" if told == self._told else "event: stir\ndata: {}\n\n"


def _event(change: Change) -> str:
    return f"id: {change.number}\nevent: {change.kind}\ndata: {to_json(change)}\n\n"
