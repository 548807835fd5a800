"""Pictures in an HTTP reply. They are cut out here and not by FFmpeg, which would decode the unwanted ones too."""

import io
import re
from collections.abc import Iterator

import numpy as np
from PIL import Image as Pillow

from whose.adapters.sources.frames import Frame, capped
from whose.ontology.times import Milliseconds

MOST_BYTES = 32_000_000

_MOST_HEADER_LINES, _LONGEST_LINE = 100, 65_536
_LENGTH = re.compile(rb"content-length:\s*(\d{1,7})\s*", re.IGNORECASE)
_ENDS_OF_A_JPEG = b"\xff\xd9\r\n", b"\xff\xd9\n"


def parts(reply: io.BufferedIOBase, boundary: bytes) -> Iterator[bytes]:
    """Of multipart/x-mixed-replace, each as soon as it is whole. Bytes may follow the picture in it."""
    # Cameras disagree on whether the dashes belong to the boundary.
    mark = b"--" + boundary.lstrip(b"-")
    while headers := _headers(reply):
        length = next((int(found[1]) for line in headers if (found := _LENGTH.fullmatch(line))), 0)
        part = reply.read(length) if length else _up_to(mark, reply)
        if len(part) < max(length, 1):
            return
        yield part


def develop(picture: bytes, time: Milliseconds) -> Frame | None:
    try:
        with Pillow.open(io.BytesIO(picture), formats=["JPEG", "PNG"]) as image:
            return capped(time, np.array(image if image.mode == "RGB" else image.convert("RGB")))
    except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError):
        return None


def _headers(reply: io.BufferedIOBase) -> list[bytes]:
    headers: list[bytes] = []
    for _ in range(_MOST_HEADER_LINES):
        line = reply.readline(_LONGEST_LINE)
        if re.match(rb"\w[\w-]*:", line):
            headers.append(line)
        elif headers and line.isspace():
            return headers
    return []


def _up_to(mark: bytes, reply: io.BufferedIOBase) -> bytes:
    """Many servers send the boundary only with the next picture, and waiting for it would be a frame of lag."""
    part = bytearray()
    while len(part) < MOST_BYTES and (line := reply.readline(_LONGEST_LINE)):
        part += line
        if line.endswith(_ENDS_OF_A_JPEG) or line.rstrip().removesuffix(b"--").endswith(mark):
            return bytes(part)
    return b""
