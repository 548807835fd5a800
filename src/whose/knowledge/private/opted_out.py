"""Knowing the name of somebody who opted out, without keeping it."""

import re
from collections.abc import Iterable

from whose.errors import InputError
from whose.ontology.privacy import Rule
from whose.query.english.spelling import squashed
from whose.store.erasing.tombstones import digest
from whose.store.store import Store

_WORDS_IN_A_NAME = 4


def digests_of(names: Iterable[str], opt_out: Rule) -> set[str]:
    return {digest(opt_out.key, "person", each) for name in names for each in (name, _loosely(name))}


def opt_out_of(name: str, opt_outs: Iterable[Rule], *, exactly: bool) -> Rule | None:
    """Unless `exactly`, `jean luc` is Jean-Luc and `zoe` is Zoë."""
    spellings = [name] if exactly else [name, _loosely(name)]
    return next(
        (rule for rule in opt_outs if any(digest(rule.key, "person", each) in rule.digests for each in spellings)), None
    )


class OptedOut:
    """As of when it was made."""

    def __init__(self, store: Store) -> None:
        self._directory, self._opt_outs = store.directory, store.privacy.opt_outs

    def __bool__(self) -> bool:
        return bool(self._opt_outs)

    def __contains__(self, name: str) -> bool:
        """A name that is merely like theirs is left to whoever has it."""
        return bool(opt_out_of(name, self._opt_outs, exactly=bool(self._directory.find("person", name))))

    def check(self, name: str) -> None:
        if name in self:
            raise InputError(
                f"{name} has opted out, so nothing is learned of them; `whose opt-in` ends that, "
                "and somebody else needs another name"
            )

    def have_a_part_in(self, speaker: str | None, text: str) -> bool:
        """Whether one of them said it, or is named in it."""
        if not self:
            return False
        words = re.findall(r"[^\W_]+", text)
        runs = {" ".join(words[at : at + 1 + more]) for at in range(len(words)) for more in range(_WORDS_IN_A_NAME)}
        return any(name in self for run in runs | {speaker or ""} if run for name in {run, run.rstrip("sS") or run})


def _loosely(name: str) -> str:
    return f"~{squashed(name)}"
