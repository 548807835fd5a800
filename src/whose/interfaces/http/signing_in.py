"""Getting a token into a browser, by a code that works once.

A link ends up in a browser's history, on a command line and on a screen, where a token must not be. The page keeps
the token itself and sends it as a header: a cookie would go to every other port of this machine too.
"""

import ipaddress
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from whose.errors import InputError
from whose.interfaces.http.exchange import body_of, response_with
from whose.interfaces.http.guard import Guard, token_of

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


class _Entering(msgspec.Struct):
    code: str


class SigningIn:
    """`public_address` is by which another device reaches the service, if one can."""

    def __init__(self, guard: Guard, public_address: str | None) -> None:
        self._guard, self._public_address = guard, public_address
        self._codes: dict[str, tuple[float, str]] = {}

    def invitation(self, token: str, address: str) -> Invitation:
        """Its code stands for that same token, so nobody gains by it what they did not have."""
        letters = "".join(secrets.choice(_LETTERS) for _ in range(12))
        self._codes[letters] = time.monotonic(), token
        for old in list(self._codes)[:-_MOST_CODES]:
            self._codes.pop(old, None)
        code = "-".join(re.findall("....", letters))
        for_a_phone = self._public_address if _is_this_machine(address) else address
        phone_link = for_a_phone and f"{for_a_phone}/#code={code}"
        return Invitation(code, f"{address}/#code={code}", phone_link, _squares(phone_link) if phone_link else [])

    async def invite(self, request: Request) -> Response:
        address = (await _read(request, _Inviting)).address.rstrip("/")
        return response_with(self.invitation(token_of(request).decode(errors="replace"), address))

    async def enter(self, request: Request) -> Response:
        typed = (await _read(request, _Entering)).code
        made, token = self._codes.pop(re.sub(r"[\W_]", "", typed).upper().translate(_MISREAD), (0, None))
        if token is None or time.monotonic() > made + LASTS_SECONDS:
            raise HTTPException(401, "that code is wrong, used or too old; get a new one")
        return response_with({"token": token})

    async def describe_access(self, request: Request) -> Response:
        grant = self._guard.admit(request, "reads")
        may_write = not (grant and (grant.read_only or grant.add_only))
        return response_with({"name": grant and grant.name, "may_write": may_write})


async def _read(request: Request, form: type[_Form]) -> _Form:
    try:
        return msgspec.json.decode(await body_of(request, _LARGEST_BODY), type=form)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"the body cannot be read ({error}); send {form.__struct_fields__[0]} in JSON") from None


def _is_this_machine(address: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(address).hostname or ""
        return host == "localhost" or (number := ipaddress.ip_address(host)).is_loopback or number.is_unspecified
    return False


def _squares(link: str) -> list[str]:
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix]
