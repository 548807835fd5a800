from support import unless_missing

try:
    import numba  # noqa: F401
    import sklearn  # noqa: F401

    MISSING = None
except ImportError as error:
    MISSING = f"the learn extra cannot be imported: {error}"


pytest_pycollect_makemodule = unless_missing(MISSING)
