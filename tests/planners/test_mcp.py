"""`whose mcp`, through the official SDK's client."""

import asyncio
import os
import sys

import pytest

import whose

from support import ROOT, WHOSE, run

if sys.version_info < (3, 11):
    pytest.skip("the MCP SDK needs Python 3.11", allow_module_level=True)

from mcp import Client, StdioServerParameters
from mcp.server import MCPServer

from whose.interfaces import mcp_tools


def session(server, *calls):
    """The tools, and each call's result or error."""

    async def talk():
        async with Client(server) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    tools, results = asyncio.run(talk())
    return tools, [each.content[0].text if each.is_error else each.structured_content for each in results]


def test_over_stdio_it_answers_and_changes_nothing(tmp_path):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        kb.ingest(ROOT / "examples/sightings.csv")
    tools, (command, claim, pause, owners, why, rows, names, update, create, slip) = session(
        StdioServerParameters(command=str(WHOSE), args=["--db", str(tmp_path / "home"), "mcp"], env=dict(os.environ)),
        ("ask", {"text": "bring me my cup", "speaker": "ann"}),
        ("ask", {"text": "cup-1 is mine", "speaker": "bob"}),
        ("ask", {"text": "stop watching"}),
        ("owners", {"person": "bob"}),
        ("why", {"item": "cup-1"}),
        ("sparql", {"query": "SELECT * { ?s ?p ?o }"}),
        ("cypher", {"query": "MATCH (i:Item {category: $c}) RETURN i.name AS name", "parameters": {"c": "hat"}}),
        ("sparql", {"query": "DELETE WHERE { ?s ?p ?o }"}),
        ("cypher", {"query": "CREATE (:Person {name: 'eve'})"}),
        ("why", {"item": "cup-7"}),
    )
    assert {tool.name for tool in tools if tool.annotations.read_only_hint and tool.description} == {
        *("ask", "owners", "why", "goals", "sparql", "cypher")
    }
    search = {"look_in": ["kitchen", "living room"]}
    assert command["goals"] == [{"action": "bring", "item": "cup-1", "from": "kitchen", "to": "ann", **search}]
    assert (claim["status"], pause["status"], owners["owners"][0]["item"]) == ("refused", "refused", "cup-2")
    assert (why["episodes"][0]["person"], names["rows"]) == ("ann", [{"name": "hat-1"}])
    assert (len(rows["rows"]), rows["left_out"] > 0) == (mcp_tools.MOST_ROWS, True)
    assert ("only read" in update, "only read" in create, "did you mean" in slip) == (True, True, True)
    with whose.KnowledgeBase(tmp_path / "home") as kb:
        assert (kb.statements(), kb.history(), kb.goals(), kb.privacy().watching) == ([], [], [], True)


def test_when_it_may_act_it_gives_goals_as_one_person_and_still_stores_nothing(home):
    home.ask("nobody else may move my hat", speaker="ann")
    said = ["bring me Ann's hat", "cup-1 is mine", "take the cup", "the one in the study"]
    calls = [("ask", {"text": text, "speaker": "ann"}) for text in said]
    _, (*replies, listed) = session(mcp_tools.server_for(home, "bob", may_act=True), *calls, ("goals", {}))
    assert [reply["status"] for reply in replies] == ["refused", "refused", "clarify", "goal"]
    assert ([(goal["speaker"], goal["state"]) for goal in listed["goals"]], len(home.statements())) == (
        [("bob", "open")],
        2,
    )
    _, (refusal,) = session(mcp_tools.server_for(home, "bob", may_act=False), calls[0])
    assert "speaks for bob alone" in refusal
    assert "--act needs --as" in run("mcp", "--act").stderr


def test_the_sdks_tracing_is_off(kb):
    def tracers(server):
        return [each for each in server.middleware if "otel" in type(each).__module__]

    assert (len(tracers(MCPServer("plain"))), tracers(mcp_tools.server_for(kb, None, may_act=False))) == (1, [])
