"""The page of figures, and the benchmarks that write it."""

import re
import runpy
import subprocess
import sys

from support import ROOT

BENCHMARKS = ROOT / "benchmarks"
FIGURES = runpy.run_path(str(BENCHMARKS / "figures.py"))
PAGE = (ROOT / "docs/figures.md").read_text()
NO_BENCHMARKS = {"calls.py", "figures.py", "homes.py", "load.py", "tables.py"}


def marked(command, text):
    return f"<!-- {command} -->\n{text}\n<!-- end -->\n\n"


def test_each_marker_names_a_benchmark_and_each_benchmark_has_a_marker():
    figures, makefile = FIGURES["figures_in"](PAGE), (ROOT / "Makefile").read_text()
    assert PAGE.count("<!--") == 2 * len(figures)

    def script(command):
        recipe = makefile.partition(f"\n{command.split()[-1]}:")[2] if command.startswith("make") else command
        return re.search(r"benchmarks/(\S+)", recipe)[1]

    scripts = {file.name for file in BENCHMARKS.glob("*.py")} - NO_BENCHMARKS
    assert {script(each.command) for each in figures} == scripts


def test_only_what_a_benchmark_has_printed_is_replaced(tmp_path):
    (script := tmp_path / "race.py").write_text(
        r'print("| 20 cups |\n| new \\1 |\n\nA remark.\n\n| 1,000 cups |\n| newer |\n\nIt took 0.5 ms."); '
        "import sys; sys.exit(len(sys.argv) - 1)"
    )
    good, failing, unasked = f"python {script}", f"python {script} --fail", f"python {script} && true"

    def page(first, second, sentence):
        return (
            f"## The race\n\nIts method.\n\n{marked(good, sentence)}{marked(good, first)}{marked(good, second)}"
            f"{marked(good, '| peer |')}{marked(failing, '| 3 cups |')}## Other\n\n{marked(unasked, '| 3 cups |')}"
        )

    (file := tmp_path / "figures.md").write_text(page("| 3 cups |\n| old |", "| 4 cups |\n| old |", "It took 12 ms."))
    command = [sys.executable, BENCHMARKS / "figures.py", "the-race", "--page", file]
    run = subprocess.run(command, capture_output=True, text=True)
    assert file.read_text() == page("| 20 cups |\n| new \\1 |", "| 1,000 cups |\n| newer |", "It took 0.5 ms.")
    assert (run.returncode, "| peer |" in run.stderr, "--fail` failed" in run.stderr) == (1, True, True)
