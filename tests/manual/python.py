"""Examples in Python."""

import inspect
import io
import re
from contextlib import ExitStack
from unittest import mock

import numpy as np

import whose

_NEED_A_DEVICE_OR_A_FILE = {
    whose.KnowledgeBase: ("watch", "see", "find", "enroll", "identify", "locate", "hear"),
    whose: ("see", "speak"),
}
"""Calls to these are checked against their signatures, and not made."""
_THE_READERS_OWN = {
    "my_camera": mock.Mock(),
    "rgb": np.zeros((48, 64, 3), np.uint8),
    "millimetres": np.full((48, 64), 1000, np.uint16),
    "text": "take my cup",
}
_RESULT = re.compile(r"print\(.*\)  # ((?:[-\d\[({'\"]|None|True|False).*)")


def run(examples, kb):
    """Those of a page share their names. A comment after `print` that begins like a value must be what it prints."""
    names = {"whose": whose, "kb": kb, **_THE_READERS_OWN}
    with ExitStack() as patches:
        for owner, methods in _NEED_A_DEVICE_OR_A_FILE.items():
            for method in methods:
                patches.enter_context(mock.patch.object(owner, method, autospec=True))
        # A documented port may be in use here.
        listen = whose.Service.__init__
        patches.enter_context(
            mock.patch.object(
                whose.Service, "__init__", lambda *given, **options: listen(*given, **options | {"port": 0})
            )
        )
        for example in examples:
            exec(compile(example, "<example>", "exec"), _with_checked_print(names, example))


def _with_checked_print(names, example):
    def checked_print(*values):
        print(*values, file=(said := io.StringIO()), end="")
        line = example.splitlines()[inspect.currentframe().f_back.f_lineno - 1]
        if promised := _RESULT.search(line):
            assert said.getvalue() == promised[1], line

    names["print"] = checked_print
    return names
