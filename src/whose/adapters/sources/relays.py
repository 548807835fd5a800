"""The camera of a running ROS robot, whose messages a node passes on."""

import logging
import time
from collections.abc import Mapping
from itertools import chain
from queue import Empty, SimpleQueue

from whose.adapters.ros.clocks import Clock
from whose.adapters.ros.messages import Message, Role
from whose.adapters.ros.rig import PATIENCE_SECONDS, Rig
from whose.adapters.sources.cameras import SILENCE_SECONDS
from whose.adapters.sources.frames import Gap, Shots
from whose.adapters.sources.source import Source
from whose.ontology import times
from whose.ontology.days import local
from whose.ontology.times import MINUTE, Milliseconds

_MOST_QUEUED = 200

_log = logging.getLogger(__name__)


class Relay:
    """It outlives a watch, as a static transform is published only once."""

    def __init__(self, topics: Mapping[Role, str], map_frame: str) -> None:
        self.name, self.clock = topics["picture"], Clock()
        self.rig = Rig(topics, map_frame, self.clock)
        self.messages: SimpleQueue[tuple[Role, Message] | None] = SimpleQueue()
        self._pictured_at = time.monotonic()

    @property
    def silence(self) -> float:
        """Seconds without a picture. It is none while a busy machine has yet to get to what came."""
        return time.monotonic() - self._pictured_at if self.messages.empty() else 0

    def receive(self, role: Role, message: Message) -> None:
        """From any thread, and without delay."""
        if role == "picture":
            self._pictured_at = time.monotonic()
        if self.messages.qsize() < _MOST_QUEUED or role == "static tf":
            self.messages.put((role, message))


class Relayed(Source):
    """One at a time reads a relay. It does so from the start, so that no old picture is taken for new."""

    def __init__(self, relay: Relay) -> None:
        super().__init__(relay.name)
        self._relay = relay
        self._latest: Milliseconds | None = None
        self._has_shown_any = False
        self.feed.begin()

    def stop(self) -> None:
        super().stop()
        self._relay.messages.put(None)

    def _shots(self) -> Shots:
        rig = self._relay.rig
        while not self.feed.stopping.is_set():
            try:
                received = self._relay.messages.get(timeout=PATIENCE_SECONDS)
            except Empty:
                received = None
            ready, silence = rig.take(*received) if received else (), self._relay.silence
            for shot in chain(ready, rig.rest() if silence >= PATIENCE_SECONDS else ()):
                self._note(shot.time)
                yield shot
            if silence >= SILENCE_SECONDS and self._latest is not None:
                _log.warning("%s stopped sending.", self.name)
                gap, self._latest = Gap(self._latest), None
                yield gap

    def _note(self, moment: Milliseconds) -> None:
        if self._latest is None:
            _log.info("%s is %s.", self.name, "back" if self._has_shown_any else "sending")
            if not self._has_shown_any and abs(moment - times.now()) > MINUTE:
                _log.warning("Its pictures count as of %s, as they are stamped.", f"{local(moment):%Y-%m-%d %H:%M}")
        self._latest, self._has_shown_any = moment, True
