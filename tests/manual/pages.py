"""The examples, and which of them need more than the core."""

import re

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_NEEDS_EXTRAS = re.compile(
    r"""\b(whose|make)\ (--\S+\ \S+\ )*(watch|see|find|enroll|locate|mcp|models\ fetch)\b
    | \b(kb|whose)\.(watch|see|find|enroll|identify|locate|hear|speak)\(
    | --(listen|speak|watch)\b | \.(jpg|png|wav)\b """,
    re.VERBOSE,
)


def blocks(page):
    """Commands that are only indented count too."""
    text = page.read_text()
    found = re.findall(r"^( *)```(.*?)\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    found += [("    ", "sh", lines) for lines in re.findall(r"\n\n((?:    (?:whose|pip|ros2) .*\n)+)", text)]
    return [(language, re.sub(f"(?m)^{indent}", "", lines)) for indent, language, lines in found]


def all_blocks(language):
    return [text for page in PAGES for kind, text in blocks(page) if kind == language]


def each_block(language, *, with_extras=None):
    numbered = [(page, number, *block) for page in PAGES for number, block in enumerate(blocks(page), 1)]
    by_name = {f"{page.name}-{number}": text for page, number, kind, text in numbered if kind == language}
    return _each("example", by_name, with_extras)


def each_page(language, *, with_extras=None):
    by_name = {page.name: [text for kind, text in blocks(page) if kind == language] for page in PAGES}
    return _each("examples", by_name, with_extras)


def _each(parameter, by_name, with_extras):
    """Those that need extras, those that do not, or with None all."""
    chosen = [
        pytest.param(its, id=name)
        for name, its in by_name.items()
        if its and with_extras in (None, bool(_NEEDS_EXTRAS.search("".join(its))))
    ]
    return pytest.mark.parametrize(parameter, chosen)
