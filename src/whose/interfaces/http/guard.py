"""Who may ask what. Every request passes here before its body is read."""

import base64
import hmac
import ipaddress
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

from whose.knowledge.access.operations import Effect
from whose.store.tokens import Grant, Tokens

_CHALLENGE = {"WWW-Authenticate": 'Basic realm="whose", charset="UTF-8"'}


class Guard:
    """With `host_names`, only requests to an IP address or to one of those are answered."""

    def __init__(self, token: str, granted: Tokens, host_names: Collection[str] | None) -> None:
        self._token, self.granted, self._host_names = token.encode(), granted, host_names

    def admit(self, request: Request, effect: Effect) -> Grant | None:
        """None for the run's own token."""
        self.refuse_other_sites(request)
        if hmac.compare_digest(token := token_of(request), self._token):
            return None
        grant = self.granted.find(token.decode(errors="replace")) if token else None
        if grant is None:
            cause = "the token is unknown or revoked" if token else "there is no token"
            advice = "send one as a bearer token or a password. `whose grant NAME` makes one"
            raise HTTPException(401, f"{cause}; {advice}", _CHALLENGE)
        if effect == "writes" and grant.add_only:
            raise HTTPException(403, f"the token of {grant.name} only reads and adds; use one that was granted in full")
        if effect != "reads" and grant.read_only:
            raise HTTPException(403, f"the token of {grant.name} only reads; use one that was granted in full")
        return grant

    def refuse_other_sites(self, request: Request) -> None:
        """A browser sends a password that it remembers along with any page's request, but says which page that is."""
        headers = dict(request.headers.items())
        host = headers.get("host", "").lower()
        page = headers.get("origin") or headers.get("referer")
        is_foreign = page is not None and page.lower().partition("://")[2].partition("/")[0] != host
        if is_foreign or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise HTTPException(403, "this request came from another site's page; call the service from a program")
        # A site can also point its own name at this machine.
        if self._host_names is not None and (name := _name_in(host)) and name not in self._host_names:
            raise HTTPException(403, f"this service is not called {name}; if it should be, serve with --alias {name}")


@lru_cache(maxsize=64)
def _name_in(host: str) -> str | None:
    """None for an IP address."""
    name = host
    with suppress(ValueError):
        ipaddress.ip_address(name := urlsplit(f"//{host}").hostname or "")
        return None
    return name


def token_of(request: Request) -> bytes:
    scheme, _, credentials = request.headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip() if scheme.lower() == b"bearer" else b""
