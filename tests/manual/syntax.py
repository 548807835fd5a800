"""Checking an example for a shell without running it, and the few lines for which that must do."""

import re
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from unittest import mock

import click

from whose.interfaces.cli import main
from whose.ontology.installing import EXTRAS

from support import ROOT

NOT_RUN = {
    r"sudo (?!-u )": "it needs root",
    r"(\S*/)?pip (install|wheel) ": "it needs the package manager",
    r"ros2 |source \S*/setup\.bash": "ROS's own tools come from the package manager",
    r"rsync ": "it needs a robot to log in to",
    r"make test\b": "it runs these tests",
    r"whose ros\b": "tests/ros/test_manual.py runs it, where ROS is",
}
"""How such a line begins, and why. Every other line is run."""

_HARMLESS = {"curl", "echo", "export", "oxigraph", "python3", "source"}
_FOR_ROOT = {"apt", "install", "systemctl", "useradd"}


def lines_of(script):
    """Those that do something, with their continuations."""
    return re.findall(r"(?m)^[^#\s].*", script.replace("\\\n", " "))


def not_run(line):
    return next((beginning for beginning in NOT_RUN if re.match(beginning, line)), None)


def commands_in(script):
    """The words of each, without variables that are set for it, and redirections."""
    script = script.replace("\\\n", " ")
    inner = re.findall(r"[$<]\((.*?)\)", script)
    for line in [*inner, *re.sub(r"[$<]\(.*?\)", "VALUE", script).splitlines()]:
        lexer = shlex.shlex(re.sub(r"(?<=\S)#", "%23", line), posix=True, punctuation_chars=True)
        lexer.whitespace_split, words = True, []
        for word in (tokens := iter([*lexer, ";"])):
            if word in (">", ">>", "<"):
                next(tokens)
            elif word in (";", "|", "&", "&&", "||"):
                yield from filter(None, [words])
                words = []
            elif words or not re.match(r"\w+=", word):
                words.append(word)


def check(script):
    """Without running it."""
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
    for words in commands_in(script):
        ours = [word for word in words if re.match(r"(examples|benchmarks|tests|docs)/", word)]
        assert [path for path in ours if not (ROOT / path).exists()] == []
        _check_command(words)


def _check_command(words):
    program, *arguments = words
    program = Path(program).name or program
    if program == "sudo":
        if arguments[0] == "-u":
            _check_command(arguments[2:])
        elif Path(arguments[0]).name not in _FOR_ROOT:
            _check_command(arguments)
    elif program == "whose":
        parse(arguments)
    elif program == "make":
        targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
        assert {each for each in arguments if "=" not in each} <= set(targets)
    elif program == "pip":
        named = {each for extras in re.findall(r"\[(.*?)\]", " ".join(arguments)) for each in extras.split(",")}
        assert named <= {*EXTRAS, "all", "dev", "test"}
    else:
        is_known = program in _HARMLESS or not_run(shlex.join(words))
        assert is_known, f"no example has had {program}; add it in {__file__}"


def parse(arguments):
    """As the real command would, but the reader's own files are taken on trust."""
    with mock.patch.object(click.Path, "convert", lambda _, value, *__: value), suppress(click.exceptions.Exit):
        found, context, rest = main, None, list(arguments)
        while isinstance(found, click.Group):
            context = click.Context(found, parent=context)
            options, rest, _ = found.make_parser(context).parse_args(rest)
            if not rest:
                assert found.invoke_without_command or options, "it names no command"
                return
            _, found, rest = found.resolve_command(context, rest)
        found.make_context(found.name, rest, parent=context)
