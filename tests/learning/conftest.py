import pytest

from support import lacking


class Unavailable(pytest.File):
    def collect(self):
        lacking(MISSING)


try:
    import numba  # noqa: F401
    import sklearn  # noqa: F401

    MISSING = None
except ImportError as error:
    MISSING = f"the learn extra cannot be imported: {error}"


def pytest_pycollect_makemodule(module_path, parent):
    return Unavailable.from_parent(parent, path=module_path) if MISSING else None
