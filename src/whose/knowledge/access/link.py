"""The way to a home: open in this process, or through the service of the process that has it open."""

import os
import threading
import time
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whose.errors import InputError, StoreError, UnreachableError
from whose.knowledge.access.operations import Front, Operation
from whose.knowledge.watch.live import LiveView
from whose.store.folder import Address, Folder

if TYPE_CHECKING:
    from whose.adapters.outbox import Outbox
    from whose.adapters.service import Client
    from whose.knowledge.access.owner import Owner
    from whose.knowledge.home import Home

_BETWEEN_TRIES = 0.02
_PATIENCE_OF_A_CAMERA = 10
"""Seconds, after which a robot keeps them and goes on."""


class Link(ABC):
    outbox: "Outbox | None" = None

    def __init__(self) -> None:
        self.live = LiveView()
        self._owner: Owner | None = None
        self._process, self._is_closed = os.getpid(), False

    @property
    def owner(self) -> "Owner":
        assert self._owner
        return self._owner

    @property
    def owns(self) -> bool:
        """Whether the home is open in this process, and will stay so."""
        return False

    def free_turn(self) -> AbstractContextManager["Home | None"]:
        return self.owner.free_turn() if self.owns else nullcontext()

    def run(self, operation: Operation, front: Front, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        self._check_open()
        if self.owns:
            return operation.method(front, *arguments, **options)
        return self._run_as_guest(operation, front, arguments, options)

    def close(self) -> None:
        if not self._is_closed and self._process == os.getpid():
            self._is_closed = True
            self._close()

    @abstractmethod
    def _run_as_guest(
        self, operation: Operation, front: Front, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any: ...

    @abstractmethod
    def _close(self) -> None: ...

    def _check_open(self) -> None:
        if self._is_closed:
            raise StoreError("this knowledge base is closed; open it again")
        if self._process != os.getpid():
            raise StoreError("this knowledge base was opened before a fork; open it again in this process")


class FolderLink(Link):
    """A program that finds a service there is its guest. While that is down, a guest has the folder call by call."""

    def __init__(self, path: Path, *, create: bool, wait: float, server: str | None) -> None:
        super().__init__()
        self.folder, self._folder = path, Folder(path, create=create or bool(server))
        self._create, self._wait, self._server = create, wait, server
        self._finding = threading.Lock()
        self._client: tuple[Address, Client] | None = None
        self._address: Address | None = None
        self._is_guest = self._find() is not None
        if self._is_guest and server:
            from whose.store.server import check_same_server

            check_same_server(path, server)
            self._server = None

    @property
    def owns(self) -> bool:
        return self._owner is not None and not self._is_guest

    def announce(self, address: Address | None) -> None:
        """Tell other programs where this one listens, now or once it has the folder. With None, that it does not."""
        with self._finding:
            self._address, self._is_guest = address, False
            if self._owner and not self._is_closed:
                self._folder.announce(address)

    def _run_as_guest(
        self, operation: Operation, front: Front, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        from whose.knowledge.access.remote_calls import call

        gives_up = time.monotonic() + self._wait
        while True:
            with self._finding:
                if (client := self._find()) is None and self._is_guest:
                    try:
                        return operation.method(front, *arguments, **options)
                    finally:
                        self._give_way()
            if client is None:
                return operation.method(front, *arguments, **options)
            try:
                return call(client, operation, arguments, options)
            except UnreachableError as error:
                may_be_done = error.was_sent and operation.effect == "writes"
                if error.is_relayed or may_be_done or time.monotonic() > gives_up:
                    raise
            time.sleep(_BETWEEN_TRIES)

    def _close(self) -> None:
        with self._finding:
            if self._client:
                self._client[1].close()
            self._release()

    def _give_way(self) -> None:
        """For long enough that a program that is waiting gets the folder."""
        try:
            self._release()
        finally:
            self._owner = None
        time.sleep(2 * _BETWEEN_TRIES)

    def _release(self) -> None:
        if self._owner:
            try:
                self._owner.close()
            finally:
                self._folder.release()

    def _find(self) -> "Client | None":
        """The owner's service, or None if this process is the owner."""
        self._check_open()
        gives_up = time.monotonic() + self._wait
        while self._owner is None:
            if self._folder.take():
                self._own()
            elif address := self._folder.address():
                return self._client_of(address)
            elif time.monotonic() < gives_up:
                time.sleep(_BETWEEN_TRIES)
            else:
                raise StoreError(f"{self.folder} is open in another program; close that, or try again later")
        return None

    def _own(self) -> None:
        from whose.knowledge.access.owner import Owner

        try:
            self._owner = Owner(self._folder.path, self._server, create=self._create)
        except BaseException:
            self._folder.release()
            raise
        self._server = None
        self._folder.announce(self._address)

    def _client_of(self, address: Address) -> "Client":
        from whose.adapters.service import Client

        if self._client is None or self._client[0] != address:
            self._client = address, Client(*address)
        return self._client[1]


class NetworkLink(Link):
    """To a service by its address. Sightings that could not be sent go before anything else."""

    outbox: "Outbox"

    def __init__(self, url: str, token: str | None) -> None:
        from whose.adapters.outbox import Outbox
        from whose.adapters.service import Client

        super().__init__()
        self._client = Client(url, token or os.environ.get("WHOSE_TOKEN"))
        self.outbox = Outbox(self._client.url, lambda file: self._client.post("/internal/add_file", file).read())

    def _run_as_guest(
        self, operation: Operation, front: Front, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        from whose.knowledge.access.remote_calls import call

        self.outbox.deliver(at_once=not operation.is_prompt)
        return call(self._client, operation, arguments, options, _PATIENCE_OF_A_CAMERA if operation.is_prompt else None)

    def _close(self) -> None:
        self.outbox.close()
        self._client.close()


def link_to(place: str | os.PathLike[str], *, create: bool, wait: float, token: str | None, store: str | None) -> Link:
    if "://" not in str(place):
        return FolderLink(Path(place).expanduser().absolute(), create=create, wait=wait, server=store)
    if store:
        raise InputError("a service chooses its own store; give the SPARQL server to `whose serve`")
    return NetworkLink(str(place), token)
