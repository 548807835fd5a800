"""Every failure that a caller can do something about. Each message names the cause and the next step."""


class WhoseError(Exception):
    """The base of all errors that `whose` raises."""


class InputError(WhoseError, ValueError):
    """A file, value, name or query cannot be used. Nothing was changed."""


class StoreError(WhoseError, OSError):
    """The store is missing, busy, from a newer release, or cannot be written."""


class ModelError(WhoseError, RuntimeError):
    """A model, or a library that runs it, is not available."""
