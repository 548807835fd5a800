"""Running the service beside whatever else this program does."""

import asyncio
import ipaddress
import os
import socket
import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

import uvicorn
import uvloop

from whose.errors import InputError
from whose.interfaces.http.app import App
from whose.interfaces.http.guard import Guard
from whose.interfaces.http.protocol import Protocol
from whose.interfaces.http.signing_in import SigningIn
from whose.knowledge.access.serving import Served
from whose.knowledge.front.base import KnowledgeBase
from whose.store.folder import Address
from whose.store.tokens import new_token

if TYPE_CHECKING:
    from whose.adapters.neo4j import Destination

LOOPBACK = "127.0.0.1"
MOST_CONNECTIONS = 500

_SHORTEST_TOKEN = 16
"""For a service that other machines can reach, and so guess at."""
_WHAT_THE_PAGE_MAY_LOAD = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", _WHAT_THE_PAGE_MAY_LOAD),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]


class Service:
    """Serves `kb` over HTTP for the length of a `with` block, on threads of its own.

    Meanwhile other programs that open its folder work through it. Port 0 is any free one. The `token` is by default
    WHOSE_TOKEN, or else a new one. `aliases` are host names by which a service on loopback is reached, as through a
    proxy. With a `certificate` it speaks HTTPS. `neo4j` is the address of a database to keep in step.
    """

    url: str

    def __init__(
        self,
        kb: KnowledgeBase,
        *,
        host: str = LOOPBACK,
        port: int = 0,
        token: str | None = None,
        aliases: Sequence[str] = (),
        certificate: str | os.PathLike[str] | None = None,
        key: str | os.PathLike[str] | None = None,
        neo4j: "str | Destination | None" = None,
    ) -> None:
        self.token = (token or os.environ.get("WHOSE_TOKEN") or "").strip() or new_token()
        self._served, self._host, self._port, self._neo4j = Served(kb), host, port, neo4j
        self._host_names = {"localhost", host, *(alias.lower() for alias in aliases)}
        self._tls = {"ssl_certfile": certificate, "ssl_keyfile": key} if certificate or key else {}

    def __enter__(self) -> "Service":
        with ExitStack() as running:
            public = running.enter_context(_listening(self._host, self._port))
            is_private = ipaddress.ip_address(public.getsockname()[0]).is_loopback
            if not is_private and len(self.token) < _SHORTEST_TOKEN:
                raise InputError(f"the token is too short for a network; use at least {_SHORTEST_TOKEN} characters")
            guard = Guard(self.token, self._served.tokens, self._host_names if is_private else None)
            self.url = _url("https" if self._tls else "http", public)
            self._signing_in = SigningIn(guard, None if is_private else _named(self.url, _name_on_the_network()))
            app = running.enter_context(closing(App(self._served, guard, self._signing_in)))
            # Programs on this machine need no certificate, and no way out to the network and back.
            local = public if is_private and not self._tls else running.enter_context(_listening(LOOPBACK, 0))
            servers = {local: _server(app), public: _server(app, **self._tls)}
            if self._neo4j:
                running.enter_context(self._served.mirrored(self._neo4j))
            running.enter_context(_running(app, servers))
            running.enter_context(self._served.announced(Address(_url("http", local), self.token)))
            self._stop = running.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def sign_in_link(self) -> str:
        """It opens the page with the run's token: once, and within an hour."""
        return self._signing_in.invitation(self.token, _named(self.url, "localhost")).link

    def shows_a_camera(self) -> bool:
        """Whether this program is watching, or another that serves the folder."""
        return bool(self._served.cameras.all(plain=False))


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}, port {port} ({cause}); choose another host or port") from None


def _url(scheme: str, listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def _named(url: str, name: str) -> str:
    """A service that listens on every address is reached by a name."""
    return url.replace("//0.0.0.0:", f"//{name}:").replace("//[::]:", f"//{name}:")


def _name_on_the_network() -> str:
    """As mDNS has it, unless the machine has a domain."""
    name = socket.gethostname().lower()
    return name if "." in name else f"{name}.local"


def _server(app: App, **tls: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        app.asgi,
        http=Protocol,
        ws="none",
        lifespan="off",
        # Addresses have queries in them, which name people.
        access_log=False,
        log_config=None,
        server_header=False,
        proxy_headers=False,
        headers=_HEADERS,
        limit_concurrency=MOST_CONNECTIONS,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=60,
        **tls,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError, AssertionError, TypeError) as error:
        raise InputError(f"cannot use the certificate and key ({error}); give both, as PEM files") from None
    return uvicorn.Server(config)


@contextmanager
def _running(app: App, servers: dict[socket.socket, uvicorn.Server]) -> Iterator[None]:
    async def serve() -> None:
        await asyncio.gather(*(server.serve([listener]) for listener, server in servers.items()))

    thread = threading.Thread(target=lambda: uvloop.run(serve()), name="whose service", daemon=True)
    thread.start()
    try:
        yield
    finally:
        app.end_long_requests()
        for server in servers.values():
            server.should_exit = True
        thread.join()
