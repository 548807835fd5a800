"""Changes of owner and place, whoever caused them."""

import threading
from contextlib import suppress

from whose import KnowledgeBase, WhoseError
from whose.interfaces.ros.wires import Wires

_BETWEEN_LOOKS = 0.25
_UNKNOWN = 2**62
"""Asked for the changes after this number, the home gives only that of the latest."""


class Changes:
    def __init__(self, wires: Wires, kb: KnowledgeBase) -> None:
        self._kb, self._publish = kb, wires.json_out("change")
        self._after = _UNKNOWN
        self._look()

    def run(self, until: threading.Event) -> None:
        while not until.wait(_BETWEEN_LOOKS):
            self._look()

    def _look(self) -> None:
        """What happens while the home is out of reach is published once it is back."""
        with suppress(WhoseError):
            for change in self._kb.changes(self._after):
                if self._after != _UNKNOWN:
                    self._publish(change)
                self._after = change.number
