"""A stream's address as people write it, with its secrets kept out of sight."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from whose.errors import InputError

PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+):/+|(rtsps?|https?)//", re.IGNORECASE)
_WITHOUT_A_SCHEME = re.compile(r"[^/]*:.*@|.*[?&]\w+=", re.DOTALL)
_HOST = r"(\[[0-9a-fA-F:.]+\]|[\w-]+(?:\.[\w-]+)*\.?)(?::([0-9]{1,5}))?"
_HOST_AND_TARGET = re.compile(rf"{_HOST}([/?].*)?", re.DOTALL)
_UP_TO_A_VALUE = re.compile(rf"(?:[^/?#]*@)?{_HOST}/[^@]*?(?:[?&]\w+|password)=")
_PLAIN_PATH = re.compile(r"(?:/[\w.%~@+-]*(?=[/?]|$))*")
_TOKEN = re.compile(r"[A-Za-z0-9]{16,}")
_HARMLESS_VALUE = re.compile(r"[?&]((?:channel|subtype|camera|stream)=\d{1,3})(?=&|$)")
_RESERVED = "!$&'()*+,;=:"


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int | None
    target: str = field(repr=False)
    """The path and the query."""
    user: str | None = field(repr=False)
    password: str = field(repr=False)

    def __str__(self) -> str:
        """Cameras also take passwords in the query or the path, and some have a token for a path."""
        path = found[0] if (found := _PLAIN_PATH.match(self.target)) else ""
        query = "&".join(_HARMLESS_VALUE.findall(self.target))
        return self._origin("") + _TOKEN.sub("...", path) + (query and f"?{query}")

    @property
    def without_login(self) -> str:
        return self._origin("") + self._escaped_target

    @property
    def with_login(self) -> str:
        login = "" if self.user is None else f"{_escaped(f'{self.user}:{self.password}', _RESERVED)}@"
        return self._origin(login) + self._escaped_target

    @property
    def _escaped_target(self) -> str:
        return _escaped(self.target, f"{_RESERVED}/?@%[]")

    def _origin(self, login: str) -> str:
        return f"{self.scheme and f'{self.scheme}://'}{login}{self.host}{'' if self.port is None else f':{self.port}'}"


def is_an_address(text: str) -> bool:
    """Also a mistyped one, so that its password is not printed as the name of a missing file."""
    is_like_one = _SCHEME.match(text.strip()) or _WITHOUT_A_SCHEME.match(text)
    return bool(is_like_one) and not os.path.lexists(text)


def safe_name(text: str) -> str:
    """An address without its user, password and query. Anything else stays as it is."""
    return str(_split(text) or "the address") if is_an_address(text) else text


def parse(text: str) -> Address:
    address = _split(text)
    if not address or address.scheme not in PORTS or (address.port or 0) > 0xFFFF:
        raise InputError(
            f"cannot watch {safe_name(text)}; write a stream like rtsp://user:password@host:554/path, "
            "or with rtsps, http or https"
        )
    return address


def _split(text: str) -> Address | None:
    """People do not escape their passwords, so the login ends at the last @ that is not in a value of the query."""
    rest, scheme = text.strip(), ""
    if found := _SCHEME.match(rest):
        rest, scheme = rest[found.end() :], (found[1] or found[2]).lower()
    if not re.search("[:@]", rest.partition("/")[0]):
        login = ""
    else:
        login = (found[0] if (found := _UP_TO_A_VALUE.match(rest)) else rest).rpartition("@")[0]
    if not (found := _HOST_AND_TARGET.fullmatch(rest[len(login) :].removeprefix("@"))):
        return None
    user, _, password = login.partition(":")
    port = int(found[2]) if found[2] else None
    return Address(scheme, found[1], port, found[3] or "", _unescaped(user) if login else None, _unescaped(password))


def _unescaped(text: str) -> str:
    """Text that is not properly escaped was not meant to be."""
    with suppress(UnicodeError):
        if not re.search("%(?![0-9a-fA-F]{2})", text):
            return unquote(text, errors="strict")
    return text


def _escaped(text: str, safe: str) -> str:
    return quote(text, safe, errors="surrogateescape")
