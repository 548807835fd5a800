"""Examples in Python."""

import inspect
import io
import re
from collections import Counter

import whose

_RESULT = re.compile(r"print\(.*\)  # ((?:[-\d\[({'\"]|None|True|False|(?<=\.say\)  # )).*)")


def run(examples, reader, **own):
    """Those of a page share their names, and have the reader's `own`.

    A comment after `print` that begins like a value, or is what the robot says, must be what it prints.
    A function that the page never uses is called with what its parameters name.
    """
    page = "\n".join(examples)
    reader.open_a_home("home", page).close()
    reader.prepare(page)
    with reader.open_a_home("already open", page) as kb:
        names = {"whose": whose, "kb": kb, **own}
        for example in map(reader.localised, examples):
            exec(compile(example, "<example>", "exec"), _with_checked_print(names, example))
        mentions = Counter(re.findall(r"\w+", page))
        for function in (names[name] for name in re.findall(r"(?m)^def (\w+)", page) if mentions[name] == 1):
            function(*(names[parameter] for parameter in inspect.signature(function).parameters))


def _with_checked_print(names, example):
    def checked_print(*values):
        print(*values, file=(said := io.StringIO()), end="")
        line = example.splitlines()[inspect.currentframe().f_back.f_lineno - 1]
        if promised := _RESULT.search(line):
            assert said.getvalue() == promised[1], line

    names["print"] = checked_print
    return names
