"""Users' own SPARQL: it only reads, and only this store."""

import re
from itertools import islice
from typing import Any

import pyoxigraph

from whose.errors import InputError
from whose.ontology.results import QueryResult, Term
from whose.ontology.terms import PREFIXES

LONGEST_QUERY = 100_000
MOST_MARKS = 400
"""The parser recurses on brackets, operators and separators, and would overflow its stack."""
MOST_ROWS = 1_000_000

_TEXT = re.compile(r"""<[^<>"\s]*>|"[^"\n]*"|'[^'\n]*'""")
_STRUCTURE = re.compile(r"[-{(\[+*/|&!^<.;,]")


def collect(result: pyoxigraph.QuerySolutions | pyoxigraph.QueryBoolean | pyoxigraph.QueryTriples) -> QueryResult:
    if isinstance(result, pyoxigraph.QueryBoolean):
        return QueryResult(boolean=bool(result))
    if isinstance(result, pyoxigraph.QuerySolutions):
        columns = [variable.value for variable in result.variables]
    else:
        columns = ["subject", "predicate", "object"]
    bindings = [
        {column: _term(term) for column, term in zip(columns, row, strict=True) if term is not None}
        for row in islice(result, MOST_ROWS + 1)
    ]
    if len(bindings) > MOST_ROWS:
        del result  # Kept by the traceback, it would hold the store's files open.
        raise InputError(f"the query gives over {MOST_ROWS:,} rows; narrow it, or page with LIMIT and OFFSET")
    return QueryResult(columns, bindings)


def may_read_named_graphs(query: str) -> bool:
    return bool(re.search(r"graph|from|\\u", query, re.IGNORECASE))


def check(query: str) -> None:
    syntax = _TEXT.sub("", query[:LONGEST_QUERY])
    if len(query) > LONGEST_QUERY or len(_STRUCTURE.findall(syntax)) > MOST_MARKS:
        raise InputError(
            f"the query is over {LONGEST_QUERY:,} characters or {MOST_MARKS:,} brackets, "
            "operators and separators; split it up"
        )
    # Oxigraph calls out for SERVICE even when it is run together with the next word. Misspelling the word
    # everywhere leaves a query valid unless it was the keyword. No data is there to send in this trial.
    defused = re.sub(r"(?i)(?<=ser)v(?=ice)", "w", query)
    try:
        pyoxigraph.Store().query(defused, prefixes=PREFIXES)
    except RuntimeError as error:
        raise InputError(f"the query cannot be run: {error}") from None
    except (SyntaxError, UnicodeError) as error:
        if re.search(r"(?i)\b(insert|delete|load|clear|drop)\b", syntax):
            raise InputError("a query can only read: use SELECT, ASK, CONSTRUCT or DESCRIBE") from None
        if "service" in syntax.lower():
            raise InputError("the query uses SERVICE or is not valid; it may only read this home") from None
        raise InputError(f"the query is not valid SPARQL: {str(error)[:200]}") from None


def _term(term: Any) -> Term:
    if isinstance(term, pyoxigraph.NamedNode):
        return {"type": "uri", "value": term.value}
    if isinstance(term, pyoxigraph.BlankNode):
        return {"type": "bnode", "value": term.value}
    if not isinstance(term, pyoxigraph.Literal):
        return {"type": "literal", "value": str(term)}
    written = {"type": "literal", "value": term.value}
    if term.language:
        written["xml:lang"] = term.language
    elif term.datatype.value != PREFIXES["xsd"] + "string":
        written["datatype"] = term.datatype.value
    return written
