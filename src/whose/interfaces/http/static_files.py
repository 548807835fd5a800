"""The page's own files. They hold nothing of any home, so they need no token."""

from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

FOLDER = Path(__file__).with_name("page")

# Not the machine's own table, by which a script may be text/plain.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


async def respond(request: Request) -> Response:
    if not (file := _files().get(request.path_params.get("name", "index.html"))):
        raise HTTPException(404, "the page has no such file; load it again")
    return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])


@cache
def _files() -> dict[str, Path]:
    return {file.relative_to(FOLDER).as_posix(): file for file in FOLDER.rglob("*") if file.suffix in _MEDIA_TYPES}
