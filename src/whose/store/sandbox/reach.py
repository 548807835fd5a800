"""What a query may read, judged from its text, so that the costly parts are made only for those that need them.

Each answer errs on the safe side.
"""

import re

from whose.store.derived import forecast_graph
from whose.store.derived.property_graph import CYCLE_EDGE, EPISODE_EDGES, STAY_EDGES
from whose.store.sandbox.jobs import Cypher, Sparql

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.DOTALL)
_ANY_EDGE = re.compile(
    r"""
      - \s* - | - \s* \[ (?! \s* \w* \s* : )    # with no type
    | [!%`] | \$ \s* \( | [(\[] [^)\]{]* [:|&] \s* \$    # with one that is not spelt out
    | \b (?: call | show | explain | profile | \w*degree\w* ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NOT_A_LONE_NODE = re.compile(
    r"""
      \( \s* \w* \s* : \s* \w    # labelled
    | [->] \s* \( | \( \s* \w* \s* \) \s* (?= - | <- )    # on an edge
    | \b (?: count | collect | sum | avg | min | max | type | labels | size | coalesce | round | datetime ) \(
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLOCK_OR_CHANCE = re.compile(r"(?i)now|rand|uuid|bnode|date|time|today|shuffle|\\u")
_EPISODES = re.compile(rf"Episode|[:|]\s*(?:{'|'.join(EPISODE_EDGES)})\b")
_STAYS = re.compile(rf"Stay|[:|]\s*(?:{'|'.join(STAY_EDGES)})\b")
_FORECASTS = re.compile("|".join(["foresight", "Forecast", *forecast_graph.LABELS, *forecast_graph.EDGES]))
_ONLY_FORECASTS = re.compile(rf"(?i:graph|from)\s+{forecast_graph.NAME}\b")


def names_forecasts(job: Sparql | Cypher) -> bool:
    """They change with the clock, so they are made only for a query that names one of their terms."""
    graphs = (*job.default_graphs, *job.named_graphs) if isinstance(job, Sparql) else ()
    return any(map(_FORECASTS.search, (job.query, *graphs)))


def may_read_cycles(job: Sparql | Cypher) -> bool:
    if isinstance(job, Sparql):
        names_one = any(name.startswith("urn:whose:") for name in (*job.default_graphs, *job.named_graphs))
        return names_one or bool(re.search(r"(?i)graph|from|\\u", _ONLY_FORECASTS.sub("", job.query)))
    return may_read_edges(CYCLE_EDGE, job.query)


def is_repeatable(job: Sparql | Cypher) -> bool:
    """Whether the same record gives the same result. The cycles may be made again with no change to the record."""
    return not (_CLOCK_OR_CHANCE.search(job.query) or may_read_cycles(job) or names_forecasts(job))


def may_read_edges(kind: str, cypher: str) -> bool:
    return kind in cypher or bool(_ANY_EDGE.search(syntax(cypher)))


def may_read_episodes(cypher: str) -> bool:
    return _may_read(_EPISODES, cypher)


def may_read_stays(cypher: str) -> bool:
    return _may_read(_STAYS, cypher)


def _may_read(names: re.Pattern[str], cypher: str) -> bool:
    words = syntax(cypher)
    return bool(names.search(words) or _ANY_EDGE.search(words)) or "(" in _NOT_A_LONE_NODE.sub(" ", words)


def syntax(cypher: str) -> str:
    """Without its comments, and with one quote in the place of each text or quoted name."""
    return _QUOTED.sub(lambda quoted: " " if quoted[0][0] == "/" else quoted[0][0], cypher)
