"""Somebody who types the manual's examples into a shell, in a clone, with the core installed."""

import os
import re
import shutil
import subprocess
import time
import uuid
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import whose

from . import syntax
from commands import command
from servers import free_port
from support import ROOT, WHOSE

PATIENCE = 300
"""Seconds, only so that a hang ends."""

_CACHE = str(Path.home() / ".cache")
_PORT = re.compile(r"(?:(?<=localhost:)|(?<=127\.0\.0\.1:)|(?<=--port )|(?<=port = ))\d+")
_SERVES = re.compile(r"\bwhose .*(\bserve\b(?!.*--watch)|\bdemo --open)")
_PRELUDE = """
set -eo pipefail
note() { env -0 >"$0.variables"; for each; do printf '%s\\0' "$each"; done >"$0.arguments"; }
curl() {  # Events never end.
    if [[ $* == */events* ]]; then command curl -fsS --max-time 0.5 "$@" || [ $? = 28 ]; else command curl -fsS "$@"; fi
}
"""


class Reader(ExitStack):
    """Other machines are real servers on loopback, and the system's folders are within the clone.

    What would never end is stopped when the reader leaves, and must then end well.
    """

    def __init__(self, clone):
        super().__init__()
        self.clone, self._ports = clone, defaultdict(free_port)

    def __enter__(self):
        self.callback(shutil.rmtree, self.clone)
        shutil.copytree(ROOT / "examples", self.clone / "examples")
        self.callback(os.chdir, Path.cwd())
        os.chdir(self.clone)
        self._install()
        Path("ports.toml").write_text(self.localised("service.port = 8642\n"))
        variables = {"WHOSE_DB": "home", "WHOSE_SETTINGS": str(self.clone / "ports.toml")}
        variables |= {"HOME": str(self.clone), "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", _CACHE)}
        variables |= {"PATH": f"{WHOSE.parent}{os.pathsep}{os.environ['PATH']}", "BROWSER": "true", "no_proxy": "*"}
        self.enter_context(mock.patch.dict(os.environ, variables))
        return self

    def follow(self, script):
        """A block of commands. The home has the example log, unless the block is about filling it."""
        syntax.check(script)
        if not re.search(r"\b(ingest|watch)\b", _unquoted(script)):
            self.open_a_home("home", script).close()
        self.prepare(script)
        for line in syntax.lines_of(script):
            self.type(line)

    def replay(self, session):
        """Commands with what they print, in which an ellipsis stands for anything."""
        self.prepare(session)
        for step in re.split(r"(?m)^\$ ", session)[1:]:
            line, promised = re.fullmatch(r"(.*?[^\\])\n(.*)", step, re.DOTALL).groups()
            syntax.check(line)
            said = self.type(line.replace("\\\n", " "))
            if not re.fullmatch(".*".join(map(re.escape, promised.split("…"))), said, re.DOTALL):
                assert said == promised

    def open_a_home(self, folder, example):
        kb = whose.KnowledgeBase(folder, create=True)
        kb.ingest("examples/sightings.csv")
        return kb

    def prepare(self, example):
        """The files and devices that it takes for granted. The core's examples have all in the clone."""

    def localised(self, text):
        text = re.sub(r"(sudo -u \w+ )?(/opt/whose/bin/(?=whose))?", "", text)
        text = re.sub(r"""(?<=[\s="])/(?=(etc|opt|var)/)""", f"{self.clone}/", text)
        text = re.sub(r"(?<=://)[\w.-]+(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        assert not re.search(r"(?<!<)\b\w+://(?!127\.0\.0\.1|localhost)", text), "it would leave this machine"
        return _PORT.sub(lambda port: str(self._ports[port[0]]), text)

    def type(self, line):
        """It gives what was printed, and fails if a command does."""
        if syntax.not_run(line):
            return ""
        line = self.localised(line)
        bare = _unquoted(line).strip()
        if bare.endswith("&") or _SERVES.search(bare):
            return self.start(re.sub(r"&\s*(#.*)?$", "", line))
        if re.fullmatch(r"(\w+=\S* )*whose [^|&;<>(]*", bare):
            return self._in_this_process(line)
        said, variables, _ = self._in_bash(f"{line}\nnote")
        os.environ.update(variables)
        os.chdir(variables["PWD"])
        return said

    def start(self, line):
        """A server, which is up once it has printed its address."""
        log = self.clone / f"{uuid.uuid4()}.log"
        with log.open("w") as output:
            server = subprocess.Popen(["bash", "-c", line], stdin=subprocess.DEVNULL, stdout=output, stderr=output)

        def stop():
            server.terminate()
            assert server.wait(PATIENCE) == 0 or "whose" not in line, log.read_text()

        self.callback(server.kill)
        self.callback(stop)
        wait_until(lambda: server.poll() is not None or re.search("https?://", log.read_text()))
        assert server.poll() is None, log.read_text()
        return log.read_text()

    def _in_this_process(self, line):
        """So that models are loaded once. Bash still expands its words and sets its variables."""
        _, variables, arguments = self._in_bash(f'whose() {{ note "$@"; }}\n{line}')
        with mock.patch.dict(os.environ, variables):
            done = command(*arguments)
        assert done.exit_code == 0, f"{line}: {done.output}"
        return done.stdout

    def _in_bash(self, script):
        """What it prints, and the variables and arguments with which it calls `note`."""
        notes = self.clone / "notes"
        program = ["bash", "-c", _PRELUDE + script, notes]
        done = subprocess.run(program, input="", capture_output=True, text=True, timeout=PATIENCE, check=False)
        assert done.returncode == 0, f"{script}: {done.stdout}{done.stderr}"
        variables, arguments = (Path(f"{notes}.{of}").read_text().split("\0")[:-1] for of in ("variables", "arguments"))
        return done.stdout, dict(each.split("=", 1) for each in variables), arguments

    def _install(self):
        """For make, the environment of these tests is the one that it has set up."""
        for name in ("Makefile", "pyproject.toml", "constraints.txt"):
            shutil.copy2(ROOT / name, name)
        Path(".venv/bin").mkdir(parents=True)
        Path(".venv/bin/whose").symlink_to(WHOSE)
        for made in ("bin/pip", "has-core", "has-vision", "has-dev"):
            Path(".venv", made).touch()


def wait_until(is_so):
    gives_up = time.monotonic() + PATIENCE
    while not is_so():
        assert time.monotonic() < gives_up, "it never happened"
        time.sleep(0.05)


def _unquoted(script):
    return re.sub(r"'[^']*'|\"[^\"]*\"| #.*", lambda quoted: "(" * ("$(" in quoted[0]), script)
