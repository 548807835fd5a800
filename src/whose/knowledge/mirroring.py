"""Keeping a Neo4j database in step with the property graph."""

import json
import logging
import math
import secrets
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from whose.adapters.neo4j import Destination, Replica, TamperedError
from whose.errors import StoreError, UnreachableError, WhoseError
from whose.knowledge.access.owner import Owner
from whose.store.derived import parts
from whose.store.derived.property_graph import Part, View
from whose.store.folder import write_json
from whose.store.store import Store

_log = logging.getLogger(__name__)
_Read = TypeVar("_Read")

_ID_FILE = "neo4j.json"
# In seconds.
_LONGEST_TURN = 0.01
_BETWEEN_LOOKS = 0.5
_LONGEST_REST = 5
_BETWEEN_CHECKS = 60
_BETWEEN_CYCLES = 300
_MOST_BETWEEN_TRIES = 30
_PATIENCE_AT_CLOSE = 10


class Mirroring:
    """Close it before its owner."""

    def __init__(self, owner: Owner, to: str | Destination) -> None:
        self._owner, self._destination = owner, Destination.from_uri(to) if isinstance(to, str) else to
        self._replica: Replica | None = None
        self._follower: _Follower | None = None
        self._syncing, self._closing = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="whose-neo4j", daemon=True)
        self._failure: type[Exception] | None = None

    def start(self) -> None:
        """A server that refuses is an error. One that is down is waited for."""
        try:
            with self._syncing:
                self._connected()
        except UnreachableError as error:
            self._report(error)
        except WhoseError:
            self._disconnect()
            raise
        self._thread.start()

    def sync(self) -> None:
        """Bring it in step now, with the cycles too."""
        if self._closing.is_set():
            raise StoreError("the copy in Neo4j is no longer kept in step; start it again")
        self._follow(thorough=True)

    def close(self) -> None:
        """After a last sync. What that leaves undone is sent after the next start."""
        self._closing.set()
        if self._replica and self._thread.ident is None:
            self._thread.start()
        if self._thread.is_alive():
            self._thread.join(_PATIENCE_AT_CLOSE)
        if self._thread.is_alive():
            _log.warning("Neo4j at %s is not yet in step; the next start goes on.", self._destination.address)

    def _run(self) -> None:
        rest = 0.0
        while not self._closing.wait(rest):
            began = time.monotonic()
            if self._try_to_follow(thorough=False):
                # However busy the home is, most of the time is left to it.
                rest = min(max(_BETWEEN_LOOKS, 2 * (time.monotonic() - began)), _LONGEST_REST)
            else:
                rest = min(max(_BETWEEN_LOOKS, 2 * rest), _MOST_BETWEEN_TRIES)
        self._try_to_follow(thorough=True)
        self._disconnect()

    def _try_to_follow(self, *, thorough: bool) -> bool:
        try:
            self._follow(thorough=thorough)
        except Exception as error:  # Nobody else would hear of it, and what is forgotten must still be removed.
            self._report(error)
            return False
        if self._failure:
            _log.warning("Neo4j at %s is in step again.", self._destination.address)
        self._failure = None
        return True

    def _report(self, error: Exception) -> None:
        if type(error) is not self._failure:
            is_a_bug = not isinstance(error, WhoseError)
            _log.warning("The copy in Neo4j is behind, and will catch up: %s.", error, exc_info=is_a_bug)
        self._failure = type(error)

    def _follow(self, *, thorough: bool) -> None:
        with self._syncing:
            try:
                with suppress(TamperedError):
                    return self._connected().follow(thorough=thorough)
                # Every part is now marked as unfinished, and the indexes may be gone too.
                self._follower = None
                return self._connected().follow(thorough=True)
            except BaseException:
                # The last write may or may not have been made. The database knows.
                self._follower = None
                raise

    def _connected(self) -> "_Follower":
        if self._replica is None:
            self._replica = Replica(self._destination, self._destination.home or _id_of_home(self._owner.folder))
        if self._follower is None:
            self._replica.connect()
            self._follower = _Follower(self._owner, self._replica)
        return self._follower

    def _disconnect(self) -> None:
        with self._syncing:
            if self._replica:
                self._replica.close()
            self._replica = self._follower = None


class _StoreReplacedError(Exception):
    """By a forget, a restore or a failure."""


class _Follower:
    """Compares every part once, and from then on those that change. It talks to Neo4j only between its turns."""

    def __init__(self, owner: Owner, replica: Replica) -> None:
        self._owner, self._replica = owner, replica
        self._start_over(None)

    def _start_over(self, store: Store | None) -> None:
        # Weakly, so that what was forgotten does not stay in memory.
        self._store = weakref.ref(store) if store else None
        self._revision: int | None = None
        self._touches_seen: int | None = None
        self._scopes: set[str] = set()
        """Those still to compare."""
        self._ends: set[str] = set()
        """The nodes of `home`, as last written."""
        self._trimmed: set[str] = set()
        """Parts that were written without some edges, for want of their ends."""
        self._has_cycles = False
        self._cycles_due = self._check_due = -math.inf

    def follow(self, *, thorough: bool) -> None:
        """If `thorough`, what is costly is done even if it is not yet due."""
        while True:
            with suppress(_StoreReplacedError):
                self._send_changes()
                if thorough or time.monotonic() > self._cycles_due:
                    self._owner.publish_cycles()
                    self._has_cycles, self._cycles_due = True, time.monotonic() + _BETWEEN_CYCLES
                    self._send_changes()
                break
        if thorough or time.monotonic() > self._check_due:
            self._replica.check()
            self._check_due = time.monotonic() + _BETWEEN_CHECKS

    def _send_changes(self) -> None:
        """Those made before it began, so that it ends however many follow."""
        if home := self._look():
            self._send_home(home)
        # Until they are published, cycles that should stay would seem to be gone.
        ready = {scope for scope in self._scopes if self._has_cycles or not scope.startswith(parts.CYCLES)}
        self._scopes -= ready
        names = {name for found in self._in_turns(self._parts_in, ready) for some in found for name in some}
        for read in self._in_turns(View.read, names):
            self._replica.write(map(self._without_loose_edges, read))

    def _send_home(self, home: Part) -> None:
        self._replica.write([home])
        self._scopes |= self._replica.unfinished()
        if (ends := {node.iri for node in home.nodes}) != self._ends:
            self._scopes |= self._trimmed
            self._ends, self._trimmed = ends, set()

    def _look(self) -> Part | None:
        """Note the scopes that have changed, and give the part `home` if it may have."""
        with self._owner.turn() as home:
            store = home.store
            if not self._is_following(store):
                self._start_over(store)
            self._scopes.update(store.touches.since(self._touches_seen))
            self._touches_seen = store.touches.count
            if self._revision == store.graph.revision:
                return None
            self._revision = store.graph.revision
            return View(store.graph, store.graph.local).read(parts.HOME)

    def _is_following(self, store: Store) -> bool:
        return self._store is not None and self._store() is store

    def _parts_in(self, view: View, scope: str) -> list[str]:
        return [scope] if scope in self._replica.parts else view.names(scope, self._replica.parts)

    def _in_turns(self, read: Callable[[View, str], _Read], names: set[str]) -> Iterator[list[_Read]]:
        """What each short turn has read, once it is over."""
        waiting = sorted(names)
        while waiting:
            with self._owner.turn(learned=False) as home:
                if not self._is_following(home.store):
                    raise _StoreReplacedError
                view, ends = View(home.store.graph, home.store.graph.local), time.monotonic() + _LONGEST_TURN
                found = [read(view, waiting.pop())]
                while waiting and time.monotonic() < ends:
                    found.append(read(view, waiting.pop()))
            yield found
            time.sleep(0.001)  # Or this thread would get the lock straight back.

    def _without_loose_edges(self, part: Part) -> Part:
        """It may be newer than the `home` that was written, or older if it is a cycle."""
        own = {node.iri for node in part.nodes}
        edges = [
            edge
            for edge in part.edges
            if (edge.source in own or edge.source in self._ends) and edge.target in self._ends
        ]
        if len(edges) < len(part.edges):
            self._trimmed.add(part.name)
        return Part(part.name, part.nodes, edges)


def _id_of_home(folder: Path) -> str:
    file = folder / _ID_FILE
    if not file.exists():
        write_json(file, {"home": secrets.token_hex(8)})
    try:
        return str(json.loads(file.read_bytes())["home"])
    except (OSError, ValueError, LookupError, TypeError):
        raise StoreError(
            f"{file} is damaged; end the address with # and the `whoseHome` of this home's nodes"
        ) from None
