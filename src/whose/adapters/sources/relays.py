"""The camera of a running ROS robot, whose messages a node passes on."""

import logging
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
from whose.ontology.times import MINUTE, SECOND, Milliseconds

_MOST_QUEUED = 200

_log = logging.getLogger(__name__)


class Relay:
    """It outlives a watch, as a static transform is published only once."""

    def __init__(self, topics: Mapping[Role, str], map_frame: str) -> None:
        self.name, self.clock = topics["picture"], Clock()
        self.rig = Rig(topics, map_frame, self.clock)
        self.messages: SimpleQueue[tuple[Role, Message] | None] = SimpleQueue()

    def receive(self, role: Role, message: Message) -> None:
        """From any thread, and without delay."""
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
        rig, pictured_at = self._relay.rig, times.now()
        while not self.feed.stopping.is_set():
            try:
                received = self._relay.messages.get(timeout=PATIENCE_SECONDS)
            except Empty:
                received = None
            if received and received[0] == "picture":
                pictured_at = times.now()
            silence = (times.now() - pictured_at) / SECOND
            ready = rig.take(*received) if received else ()
            for shot in chain(ready, rig.rest() if silence >= PATIENCE_SECONDS else ()):
                self._note(shot.time)
                yield shot
            if silence >= SILENCE_SECONDS and self._latest is not None:
                _log.warning("%s stopped sending.", self.name)
                gap, self._latest = Gap(self._latest), None
                yield gap

    def _note(self, time: Milliseconds) -> None:
        if self._latest is None:
            _log.info("%s is %s.", self.name, "back" if self._has_shown_any else "sending")
            if abs(time - times.now()) > MINUTE:
                _log.warning("Its pictures are taken to be of %s, as they are stamped.", f"{local(time):%Y-%m-%d %H:%M}")
        self._latest, self._has_shown_any = time, True
