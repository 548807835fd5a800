"""What a check gives, and running many at once."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from whose.errors import WhoseError

Status = Literal["ok", "note", "problem"]

PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Finding:
    """A `problem` will make something fail that the settings ask for. A `note` is about what may not be wanted."""

    part: str
    status: Status
    say: str
    next: str | None = None

    @classmethod
    def of(cls, part: str, error: Exception) -> "Finding":
        """Only our own messages are known to hold no password."""
        if isinstance(error, WhoseError):
            cause, _, advice = str(error).rpartition("; ")
            return cls(part, "problem", cause or advice, advice if cause else None)
        if isinstance(error, OSError) and error.filename:
            return cls(part, "problem", f"cannot use {error.filename} ({error.strerror})", "check its rights")
        return cls(part, "problem", f"the check failed with {type(error).__name__}", "install whose again")


Check = tuple[str, Callable[[], Iterable[Finding]]]
"""With the part that it is about."""


def run_all(checks: Sequence[Check]) -> list[Finding]:
    """At once, as each may wait for a machine that is silent. The findings are in the order of the checks."""
    results: dict[int, list[Finding]] = {}

    def run(number: int) -> None:
        part, check = checks[number]
        try:
            results[number] = list(check())
        except Exception as error:  # A broken installation can raise anything, and that is a finding.
            results[number] = [Finding.of(part, error)]

    threads = [threading.Thread(target=run, args=[number], daemon=True) for number in range(len(checks))]
    for thread in threads:
        thread.start()
    gives_up = time.monotonic() + PATIENCE_SECONDS
    for thread in threads:
        thread.join(max(0, gives_up - time.monotonic()))
    silence = f"there was no answer in {PATIENCE_SECONDS} seconds", "check that it is running, and its address"
    return [
        finding
        for number, (part, _) in enumerate(checks)
        for finding in results.get(number, [Finding(part, "problem", *silence)])
    ]
