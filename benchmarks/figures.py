"""Run the benchmarks, and write what they print into docs/figures.md.

There, `<!-- COMMAND -->` and `<!-- end -->` enclose a table or a sentence. It is replaced by the one of the command's
output that begins with the same line, numbers apart. So to add one, put its first line between two markers.
"""

import argparse
import importlib.util
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/figures.md"
_MARKED = re.compile(r"^<!-- (?P<command>(?:python|make) [^\n]+) -->\n(?P<text>.+?)\n<!-- end -->$", re.M | re.S)


class Figure(NamedTuple):
    section: str
    """The anchor of the nearest heading."""
    command: str
    text: str
    span: tuple[int, int]


def anchor(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def figures_in(page):
    def section(found):
        return anchor(re.findall(r"(?m)^#+ (.+)", page[: found.start()])[-1])

    return [Figure(section(each), each["command"], each["text"], each.span("text")) for each in _MARKED.finditer(page)]


def beginning(text):
    return re.sub(r"\d[\d,.]*", "0", " ".join(text.partition("\n")[0].split()))


def with_output(page, command, output):
    """The page with all that the command has printed, and the figures that it has not. Like ones go in order."""
    printed, replaced, lacking = [block.strip() for block in output.split("\n\n")], [], []
    for figure in (each for each in figures_in(page) if each.command == command):
        if new := next((block for block in printed if beginning(block) == beginning(figure.text)), None):
            printed.remove(new)
            replaced.append((*figure.span, new))
        else:
            lacking.append(figure)
    for start, end, new in reversed(replaced):
        page = page[:start] + new + page[end:]
    return page, lacking


def environment():
    """With this Python's programs, and with dlib's face weights, on which the page's figures rest."""
    variables = {**os.environ, "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    if weights := importlib.util.find_spec("face_recognition_models"):
        variables["WHOSE_FACE_MODEL"] = str(Path(weights.origin).with_name("models"))
    return variables


def refresh(path, command):
    """Gives what went wrong. The page is written at once, so an interrupt loses only the benchmark that is running."""
    run = subprocess.run(["bash", "-c", command], cwd=ROOT, env=environment(), stdout=subprocess.PIPE, text=True)
    print(run.stdout, flush=True)
    if run.returncode:
        return [f"`{command}` failed, and all its figures stay as they were."]
    page, lacking = with_output(path.read_text(), command, run.stdout)
    path.write_text(page)
    return [f"`{command}` printed nothing like this, which stays: {each.text.splitlines()[0]}" for each in lacking]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="by their anchors, such as the-service; by default all")
    parser.add_argument("--page", type=Path, default=PAGE)
    options = parser.parse_args()
    figures, problems = figures_in(options.page.read_text()), []
    sections = list(dict.fromkeys(each.section for each in figures))
    chosen = " ".join(options.sections).replace(",", " ").split() or sections
    if unknown := [name for name in chosen if name not in sections]:
        parser.error(f"there is no section {unknown[0]!r} with a benchmark; choose from {', '.join(sections)}")
    for command in dict.fromkeys(each.command for each in figures if each.section in chosen):
        print(f"$ {command}", flush=True)
        began = time.monotonic()
        problems += refresh(options.page, command)
        print(f"It took {time.monotonic() - began:,.0f} s.\n")
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
