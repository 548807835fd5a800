"""Uvicorn's quick HTTP/1.1, mended where it would lose a body, waste a packet or let a stranger take without limit."""

import asyncio
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_LARGEST_HEAD = 1_000_000
_LONGEST_PAUSE_IN_A_HEAD = 10


class _Gathering:
    """A transport that sends a response's head and body together. Sending each took a quarter of an `ask`."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._soon = transport, asyncio.get_running_loop().call_soon
        self._unsent: list[bytes] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._unsent:
            self._soon(self._send)
        self._unsent.append(data)

    def close(self) -> None:
        self._send()
        self._transport.close()

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, []
        if not self._transport.is_closing():
            self._transport.writelines(unsent)


class Protocol(HttpToolsProtocol):
    _head_size: int | None = None
    """Of the request line and headers so far, while they are being read."""
    _head_without_upgrade = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(cast(asyncio.Transport, _Gathering(transport)))
        self._close_if_silent()

    def data_received(self, data: bytes | memoryview) -> None:
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            # Java's client offers HTTP/2 this way. The parser then skips the body, so it is given the request again.
            head, self._head_without_upgrade = self._head_without_upgrade, b""
            return self.data_received(head + data[upgrade.args[0] :])
        except httptools.HttpParserError:
            return self.send_400_response("This is not HTTP/1.1, or its address is over 64 kB; POST a long query.")
        if self._head_size is not None:
            self._head_size += len(data)
            if self._head_size > _LARGEST_HEAD:
                return self.send_400_response(f"The headers are over {_LARGEST_HEAD // 10**6} MB; send less.")
            self._close_if_silent()
        return None

    def on_message_begin(self) -> None:
        self._head_size = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_size = None
        if not self.parser.should_upgrade():
            super().on_headers_complete()
        elif (method := self.parser.get_method()) == b"CONNECT":
            raise httptools.HttpParserError
        else:
            headers = (b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade")
            self._head_without_upgrade = b"%s %s HTTP/1.1\r\n%s\r\n" % (method, self.url, b"".join(headers))

    def on_message_complete(self) -> None:
        if not self._head_without_upgrade:
            super().on_message_complete()

    def _close_if_silent(self) -> None:
        self.timeout_keep_alive_task = self.loop.call_later(_LONGEST_PAUSE_IN_A_HEAD, self.timeout_keep_alive_handler)
