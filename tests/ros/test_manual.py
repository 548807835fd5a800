"""The examples that start the node."""

import shlex

import pytest

from manual.pages import all_blocks
from manual.syntax import lines_of

LINES = [line for line in lines_of("".join(all_blocks("sh"))) if line.startswith("whose ros")]


@pytest.mark.parametrize("line", LINES)
def test_the_node_starts_and_answers(line, robot, tmp_path):
    with robot.beside_whose(tmp_path / "home", *shlex.split(line, comments=True)[3:]):
        assert robot.ask("bring me my cup", speaker="ann")["status"] == "unknown"
