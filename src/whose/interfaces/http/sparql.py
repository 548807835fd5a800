"""The query operation of the SPARQL 1.1 Protocol, https://www.w3.org/TR/sparql11-protocol/."""

from functools import lru_cache
from urllib.parse import parse_qs

import mimeparse
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from whose.errors import InputError
from whose.interfaces.http.exchange import LARGEST_QUESTION, body_of, response_with
from whose.ontology.documents import Document
from whose.store.sandbox.jobs import NOT_ACCEPTABLE, ROW_FORMATS, TRIPLE_FORMATS, Sparql

FORM, DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"

_BASE = "urn:whose:query/"
"""For relative IRIs."""
_MOST_PARAMETERS = 10_000
_ONLY_READS = "this endpoint only reads; add knowledge through /sightings or /state"


async def read_request(request: Request) -> Sparql:
    given = _parameters(request.scope["query_string"])
    if request.method == "POST":
        body = await body_of(request, LARGEST_QUESTION)
        for name, values in _posted(request.headers.get("content-type", ""), body).items():
            given.setdefault(name, []).extend(values)
    if "update" in given:
        raise InputError(_ONLY_READS)
    if len(queries := given.get("query", [])) != 1:
        raise InputError(f"there are {len(queries)} queries in the request; give one, as the parameter `query`")
    default, named = (tuple(filter(None, given.get(f"{role}-graph-uri", ()))) for role in ("default", "named"))
    rows_as, triples_as = _best_formats(",".join(request.headers.getlist("accept")).lower() or "*/*")
    return Sparql(queries[0], rows_as, triples_as, default, named, _BASE)


def respond(result: Document) -> Response:
    if result.media_type == NOT_ACCEPTABLE:
        formats = f"rows come as {', '.join(ROW_FORMATS)}, and triples as {', '.join(TRIPLE_FORMATS)}"
        raise HTTPException(406, f"the Accept header names no format of this result; {formats}")
    response = response_with(result)
    response.headers.append("Vary", "Accept")
    return response


def _posted(content_type: str, body: bytes) -> dict[str, list[str]]:
    media_type, _, details = content_type.lower().replace(" ", "").replace('"', "").partition(";")
    if media_type == "application/sparql-update":
        raise InputError(_ONLY_READS)
    if media_type not in (FORM, DIRECT) or ("charset=" in details and "charset=utf-8" not in details):
        raise HTTPException(415, f"the body is {content_type or 'of no type'}; send {DIRECT} or {FORM}, in UTF-8")
    return _parameters(body) if media_type == FORM else {"query": [_text(body)]}


def _parameters(encoded: bytes) -> dict[str, list[str]]:
    try:
        return parse_qs(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_PARAMETERS)
    except ValueError as error:
        raise InputError(f"the parameters cannot be read ({error}); percent-encode them as UTF-8") from None


def _text(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeError:
        raise InputError("the query is not UTF-8 text; encode it so") from None


@lru_cache(maxsize=64)
def _best_formats(accept: str) -> tuple[str | None, str | None]:
    """Which of the two is needed is known only once the query is parsed."""
    try:
        # Of equally good ones, mimeparse takes the last.
        rows, triples = (mimeparse.best_match(formats[::-1], accept) for formats in (ROW_FORMATS, TRIPLE_FORMATS))
    except ValueError:
        raise InputError(f"the Accept header {accept[:200]!r} cannot be read; list media types") from None
    return rows or None, triples or None
