"""Joining a folder to its home on a server, for the first time or again."""

import json
import secrets
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from whose.errors import StoreError
from whose.store.folder import HABITS_FILE, SERVER_FILE, write_json
from whose.store.graph import Graph
from whose.store.server.address import Address, parse
from whose.store.server.connection import Connection, Paths
from whose.store.server.graph import ServerGraph
from whose.store.server.pending import Pending
from whose.store.server.tenancy import Tenancy

_TO_MOVE = "to move it, run `whose backup`, then `whose restore` into a new folder with the new store"


@dataclass(frozen=True)
class _Binding:
    """What the folder remembers."""

    address: Address
    home: str
    key: str
    paths: Paths | None = None


def open_on_server(folder: Path, server: str | None, *, create: bool) -> Graph:
    """Without `server`, on the one that the folder remembers."""
    given, known = parse(server) if server else None, _remembered(folder)
    binding = _wanted(folder, given, known)
    with ExitStack() as opened:
        connection = Connection(binding.address, binding.paths)
        opened.callback(connection.close)
        tenancy = Tenancy(connection, binding.home, binding.key)
        if (owners := tenancy.owners()) != [binding.key]:
            if owners and given and given.home:
                _take_over(folder, tenancy)
            elif not owners and not known:
                _found(tenancy, create)
            tenancy.check()
        if (binding := replace(binding, paths=connection.paths)) != known:
            write_json(folder / SERVER_FILE, asdict(binding))
        graph = ServerGraph(folder, tenancy)
        opened.pop_all()
    return graph


def check_same_server(folder: Path, server: str) -> None:
    """For a folder that another program has open."""
    known = _remembered(folder)
    if (wanted := _wanted(folder, parse(server), known)) != known:
        raise StoreError(
            f"{folder} is being served with another address than {wanted.address}; stop that service first"
        )


def look_at_server(folder: Path, server: str | None) -> tuple[str, bool]:
    """Its address without a password, and whether it has the folder's home. Nothing is changed, here or there."""
    known = _remembered(folder)
    binding = _wanted(folder, parse(server) if server else None, known)
    with closing(Connection(binding.address, binding.paths)) as connection:
        tenancy = Tenancy(connection, binding.home, binding.key)
        if (has_the_home := bool(tenancy.owners())) or known:
            tenancy.check()
    return str(binding.address), has_the_home


def _remembered(folder: Path) -> _Binding | None:
    file = folder / SERVER_FILE
    try:
        kept = json.loads(file.read_bytes())
        return _Binding(Address(**kept["address"]), kept["home"], kept["key"], Paths(*kept["paths"]))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError):
        raise StoreError(f"cannot read {file}; delete it, and give the server's address again with #home") from None


def _wanted(folder: Path, given: Address | None, known: _Binding | None) -> _Binding:
    if given is None:
        if known is None:
            raise StoreError(f"{folder} does not know its SPARQL server; give the address again")
        return known
    address = replace(given, home=None)
    if known is None:
        if (folder / "graph").exists():
            raise StoreError(f"{folder} keeps its record itself, not on a server; {_TO_MOVE}")
        return _Binding(address, given.home or folder.resolve().name, secrets.token_hex(16))
    if given.home not in (None, known.home):
        raise StoreError(f"{folder} keeps the home {known.home!r}, not {given.home!r}; {_TO_MOVE}")
    return known if address == known.address else replace(known, address=address, paths=None)


def _found(tenancy: Tenancy, create: bool) -> None:
    if not create:
        raise StoreError(
            f"{tenancy.connection.address} has no home called {tenancy.home!r}; check the #name at the end of the "
            "address, or start one with `whose ingest` or `whose watch` (in Python, create=True)"
        )
    tenancy.found()


def _take_over(folder: Path, tenancy: Tenancy) -> None:
    # If this folder had the home before, these date from then.
    (folder / HABITS_FILE).unlink(missing_ok=True)
    Pending(folder).clear()
    tenancy.take_over()
