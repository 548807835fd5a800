"""Why a stream cannot be opened, in words that hold no secret. A library's own message may quote the address."""

import socket
import ssl
from collections.abc import Callable
from http.client import HTTPException
from typing import TypeVar
from urllib.error import HTTPError, URLError

from whose.adapters.sources.addresses import Address
from whose.errors import InputError

T = TypeVar("T")

NETWORK_ERRORS = OSError, HTTPException, ValueError


def explained(address: Address, call: Callable[[], T]) -> T:
    try:
        return call()
    except HTTPError as error:
        error.close()
        refusal = for_status(address, error.code)
    except NETWORK_ERRORS as error:
        refusal = _for_error(address, error.reason if isinstance(error, URLError) else error)
    # Out here, it has no other exception chained to it.
    raise refusal


def for_status(address: Address, status: int) -> InputError:
    if status in (401, 403) and address.user is None:
        cause = f"asks for a password; give or correct it, as in {address.scheme}://user:password@host/path"
    elif status in (401, 403):
        cause = "did not accept the user and password; check them and the path, and write a % in them as %25"
    elif status == 404:
        cause = "was not found on that server; check the path"
    elif status == 200:
        cause = "sends no video that can be read; check the path, and set the camera to H.264 or MJPEG"
    else:
        cause = f"answered with error {status}; check the path, and that the camera takes another viewer"
    return InputError(f"{address} {cause}")


def _for_error(address: Address, error: object) -> InputError:
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = f"its certificate is not trusted ({error.verify_message}); set SSL_CERT_FILE to a copy of it"
    elif isinstance(error, socket.gaierror | UnicodeError):
        cause = "there is no such host; check its name"
    elif isinstance(error, TimeoutError):
        cause = "it does not answer; check the address, and that the camera is on"
    elif isinstance(error, OSError) and error.strerror and not isinstance(error, ssl.SSLError):
        cause = f"{error.strerror.lower()}; check the address and the port, and that the camera is on"
    else:
        cause = f"it does not speak {address.scheme.upper()} as expected; check the port and the scheme"
    return InputError(f"cannot open {address}: {cause}")
