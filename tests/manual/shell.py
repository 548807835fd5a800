"""Examples for a shell."""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import click

from whose.interfaces.cli import main
from whose.ontology.installing import EXTRAS

from commands import command
from servers import free_port
from support import ROOT

_SAFE_PROGRAMS = {"whose", "cat", "cd", "curl", "echo", "export", "mkdir", "oxigraph", "printf"}
_OTHERS_PROGRAMS = {
    *("apt", "chmod", "chown", "cp", "eval", "git", "install", "journalctl", "ln", "rsync", "source", "."),
    *("systemctl", "useradd", "colcon", "ros2", "rosdep"),
}
"""They would change this machine, or need ROS. Their syntax is checked, and the files of ours that they name."""
_BEYOND_A_TEST = re.compile(
    r"""whose\ (--\S+\ \S+\ )*(watch|see|find|enroll|locate|mcp|ros|page|models\ fetch)\b  # cameras, models and robots
    | --(listen|speak|open|watch|neo4j|host)\b
    | \.(jpg|png|mp4|wav)\b | ingest\ .*(?<!\S)[\w-]+\.(csv|jsonl)  # the reader's own files
    | whose\ .*\bserve\b(?!.*&\s*(\#.*)?$)  # it would not end
    | ://(?!localhost|127\.0\.0\.1) | curl\ (?!.*(localhost|127\.0\.0\.1):)  # other machines
    | … | \bsudo\b | \ /(etc|opt|var|usr)/""",
    re.VERBOSE | re.MULTILINE,
)
_PORT = re.compile(r"(?:(?<=localhost:)|(?<=127\.0\.0\.1:)|(?<=--port ))\d+")
_PRELUDE = """
set -eo pipefail
listening() { until (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do kill -0 $!; sleep 0.05; done; }
curl() {  # Events never end.
    if [[ $* == */events* ]]; then command curl -fsS --max-time 0.5 "$@" || [ $? = 28 ]; else command curl -fsS "$@"; fi
}
"""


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
        _check_command(arguments[2:] if arguments[0] == "-u" else arguments)
    elif program == "whose":
        parse(arguments)
    elif program == "make":
        targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
        assert {each for each in arguments if "=" not in each} <= set(targets)
    elif program == "pip":
        named = {each for extras in re.findall(r"\[(.*?)\]", " ".join(arguments)) for each in extras.split(",")}
        assert named <= {*EXTRAS, "all", "dev", "test"}
    else:
        known = _SAFE_PROGRAMS | _OTHERS_PROGRAMS | {"python", "python3", "pytest"}
        assert program in known, f"nothing checks an example of {program}; add it in {__file__}"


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


def can_run(script):
    programs = {words[0] for words in commands_in(script)}
    return programs <= _SAFE_PROGRAMS and not _BEYOND_A_TEST.search(script.replace("\\\n", " "))


def run(script):
    """In the working folder. It gives what was printed, and fails if a command does."""
    commands = list(commands_in(script))
    if any(words[0] != "whose" for words in commands) or re.search(
        r"(?m)[&|>~]|\s<|\$\(|\$\w|^\w+=|://", _unquoted(script)
    ):
        return _in_bash(script)
    said = ""
    for _, *arguments in commands:
        done = command(*arguments)
        assert done.exit_code == 0, f"whose {shlex.join(arguments)}: {done.output}"
        said += done.stdout
    return said


def _unquoted(script):
    return re.sub(r"'[^']*'|\"[^\"$]*\"| #.*", "", script)


def _in_bash(script):
    """Its servers are real, on ports that are free."""
    if "curl" in script and "serve" not in script:
        script = f"export WHOSE_TOKEN=example\nwhose serve &\n{script}"
    ports = {port: str(free_port()) for port in {"8642", *_PORT.findall(script)}}
    lines = []
    for line in _PORT.sub(lambda port: ports[port[0]], script).splitlines():
        lines.append(line)
        if _unquoted(line).rstrip().endswith("&"):
            lines.append(f"listening {[*_PORT.findall(line), ports['8642']][0]}")
    (settings := Path("ports.toml").absolute()).write_text(f"service.port = {ports['8642']}")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path, "HOME": str(Path.cwd()), "WHOSE_SETTINGS": str(settings), "no_proxy": "*"}
    with tempfile.TemporaryFile("w+") as said:
        program = ["bash", "-c", _PRELUDE + "\n".join(lines)]
        shell = subprocess.Popen(program, env=variables, stdin=subprocess.DEVNULL, stdout=said, start_new_session=True)
        try:
            assert shell.wait(120) == 0, script
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        said.seek(0)
        return said.read()
