"""Fast Downward and pyperplan. Both are under the GPL, so they are run as programs and never imported."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from whose.adapters.pddl import folders, solutions
from whose.adapters.pddl.folders import DOMAIN, PROBLEM
from whose.errors import InputError, ModelError
from whose.ontology.errands import Plan
from whose.ontology.installing import how_to_install

_SOLUTION = f"{PROBLEM}.soln"
"""Where pyperplan writes it."""
_LONGEST_RUN = 86_400


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    unsolvable: tuple[int, ...]
    """Its exit statuses when it has found that there is no plan."""
    seconds: float

    def solve(self, plan: Plan) -> Plan:
        with tempfile.TemporaryDirectory() as scratch:
            folders.write(plan, Path(scratch))
            try:
                status, output = self._run(scratch)
            except subprocess.TimeoutExpired:
                return replace(plan, status="timeout", say=f"I found no plan in {self.seconds:g} seconds.")
            if (solution := Path(scratch, _SOLUTION)).exists():
                steps = solutions.read(solution.read_text("utf-8"), plan, may_be_empty=True)
                return replace(plan, status="solved", steps=steps)
        if status in self.unsolvable:
            return replace(plan, status="unsolvable", say="I see no way to do that.")
        last_words = " / ".join(line.strip() for line in output.splitlines()[-8:] if line.strip())[-500:]
        raise InputError(f"{self.name} failed with status {status} ({last_words}); check the domain and the mapping")

    def _run(self, folder: str) -> tuple[int, str]:
        # In a group of its own, as Fast Downward leaves the work to further processes.
        with subprocess.Popen(
            self.command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            try:
                output, _ = process.communicate(timeout=self.seconds)
            finally:
                if process.returncode is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        return process.returncode, output.decode(errors="replace")


def find(planner: str, seconds: float) -> Program:
    """On the PATH, or else as pip installed it. Each is set to find a shortest plan."""
    if not 0 < seconds <= _LONGEST_RUN:
        raise InputError(f"a planner cannot run for {seconds} seconds; give a timeout above 0, of up to a day")
    if planner == "fast-downward":
        program = _located(planner, "up_fast_downward", "downward/fast-downward.py")
        arguments = ["--plan-file", _SOLUTION, DOMAIN, PROBLEM, "--search", "astar(hmax())"]
        return Program(planner, [*program, *arguments], (10, 11, 12), seconds)
    if planner == "pyperplan":
        return Program(planner, [*_located(planner, "pyperplan", None), DOMAIN, PROBLEM], (0,), seconds)
    raise InputError(f"there is no planner {planner!r}; choose fast-downward or pyperplan")


def _located(program: str, package: str, script: str | None) -> list[str]:
    if on_the_path := shutil.which(program) or shutil.which(f"{program}.py"):
        return [str(Path(on_the_path).absolute())]
    if (found := find_spec(package)) and found.origin:
        return [sys.executable, str(Path(found.origin).parent / script)] if script else [sys.executable, "-m", package]
    raise ModelError(f"{program} is not installed; put it on the PATH, or {how_to_install('planners')} (under the GPL)")
