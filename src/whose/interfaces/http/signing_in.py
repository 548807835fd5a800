"""Getting a token into a browser, by a code that works once.

A link ends up in a browser's history, on a command line and on a screen, where a token must not be. The page keeps
the token itself and sends it as a header: a cookie would go to every other port of this machine too.
"""

import ipaddress
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from whose.errors import InputError
from whose.interfaces.http.exchange import body_of, response_with
from whose.interfaces.http.guard import Guard, token_of
from whose.ontology.names import name_key
from whose.ontology.values import required_name

LASTS_SECONDS = 3600

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's, which cannot be misread. Twelve are 60 bits: too many to guess in a code's life."""
_MISREAD = str.maketrans("OIL", "011")
_MOST_CODES = 100
_LARGEST_BODY = 1000

_Form = TypeVar("_Form", bound=msgspec.Struct)


@dataclass(frozen=True)
class Invitation:
    code: str
    link: str
    phone_link: str | None
    """None if no other device can reach the service."""
    phone_squares: list[str]
    """That link's QR code: a row each, with 1 for dark."""


class _Inviting(msgspec.Struct):
    address: str
    """By which the caller reaches the service."""
    device: str | None = None
    """The name of a token to grant, which outlasts the run."""


class _Entering(msgspec.Struct):
    code: str


class SigningIn:
    """`public_address` is by which another device reaches the service, if one can."""

    def __init__(self, guard: Guard, public_address: str | None) -> None:
        self._guard, self._public_address = guard, public_address
        self._codes: dict[str, tuple[float, Callable[[], str]]] = {}

    def invitation(self, token: str, address: str) -> Invitation:
        """Its code stands for that same token, so nobody gains by it what they did not have."""
        return self._invitation(lambda: token, address)

    async def invite(self, request: Request) -> Response:
        asked = await _read(request, _Inviting)
        if asked.device is None:
            return response_with(self.invitation(token_of(request).decode(errors="replace"), asked.address))
        if not self._may_grant(request):
            raise HTTPException(403, "tokens are managed on the service's own machine; run `whose page --device` there")
        device, tokens = required_name(asked.device, "name"), self._guard.granted
        if name_key(device) in {name_key(each.name) for each in tokens.all()}:
            raise InputError(f"a device is already called {device}; choose another name")
        # Granted when the code is used, so that one that is not leaves nothing behind.
        return response_with(self._invitation(partial(tokens.grant, device), asked.address))

    async def enter(self, request: Request) -> Response:
        typed = (await _read(request, _Entering)).code
        made, get_token = self._codes.pop(re.sub(r"[\W_]", "", typed).upper().translate(_MISREAD), (0, None))
        if get_token is None or time.monotonic() > made + LASTS_SECONDS:
            raise HTTPException(401, "that code is wrong, used or too old; get a new one")
        return response_with({"token": get_token()})

    async def describe_access(self, request: Request) -> Response:
        grant = self._guard.admit(request, "reads")
        may_write = not (grant and (grant.read_only or grant.add_only))
        return response_with(
            {"name": grant and grant.name, "may_write": may_write, "may_grant": self._may_grant(request)}
        )

    def _may_grant(self, request: Request) -> bool:
        """Only the run's own token, from this machine and by no alias: one that leaks must not make itself last."""
        caller, host = request.client.host if request.client else "", _host_of(f"//{request.headers.get('host')}")
        return self._guard.admit(request, "reads") is None and _is_this_machine(caller) and _is_this_machine(host)

    def _invitation(self, get_token: Callable[[], str], address: str) -> Invitation:
        letters = "".join(secrets.choice(_LETTERS) for _ in range(12))
        self._codes[letters] = time.monotonic(), get_token
        for old in list(self._codes)[:-_MOST_CODES]:
            self._codes.pop(old, None)
        code, address = "-".join(re.findall("....", letters)), address.rstrip("/")
        for_a_phone = self._public_address if _is_this_machine(_host_of(address)) else address
        phone_link = for_a_phone and f"{for_a_phone}/#code={code}"
        return Invitation(code, f"{address}/#code={code}", phone_link, _squares(phone_link) if phone_link else [])


async def _read(request: Request, form: type[_Form]) -> _Form:
    try:
        return msgspec.json.decode(await body_of(request, _LARGEST_BODY), type=form)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"the body cannot be read ({error}); send {form.__struct_fields__[0]} in JSON") from None


def _host_of(address: str) -> str:
    with suppress(ValueError):
        return urlsplit(address).hostname or ""
    return ""


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return host == "localhost" or (number := ipaddress.ip_address(host)).is_loopback or number.is_unspecified
    return False


def _squares(link: str) -> list[str]:
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix]
