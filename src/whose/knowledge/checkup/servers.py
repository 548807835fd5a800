"""Checking the home, and the servers around it."""

import errno
import os
import socket
import ssl
from collections.abc import Iterator
from pathlib import Path

from whose.errors import InputError, StoreError
from whose.knowledge.access import glimpse
from whose.knowledge.checkup.findings import PATIENCE_SECONDS, Finding
from whose.knowledge.setup.settings import Settings
from whose.ontology.installing import is_installed
from whose.query.saying.wording import counted
from whose.store.folder import SERVER_FILE, check_room, is_a_store
from whose.store.glimpse import Names


def home(settings: Settings) -> Iterator[Finding]:
    if not (folder := settings.folder):
        names = glimpse.names_from(settings.db, settings.token, PATIENCE_SECONDS)
        yield Finding("home", "ok", f"its service answers, and knows {_census(names)}")
        return
    nearest: Path = next(filter(os.path.exists, [folder, *folder.parents]))
    if not (nearest.is_dir() and os.access(nearest, os.R_OK | os.W_OK | os.X_OK)):
        raise StoreError(f"cannot write in {nearest}; run as the user who owns it, or choose another folder")
    check_room(nearest)
    if is_a_store(folder):
        known, service = glimpse.names_at_hand(folder, PATIENCE_SECONDS), glimpse.service_of(folder)
        facts = [str(folder), known and f"with {_census(known)}", service and f"served on {service.url}"]
        yield Finding("home", "ok", ", ".join(each for each in facts if isinstance(each, str)))
    elif nearest == folder and any(folder.iterdir()):
        raise StoreError(f"{folder} holds other files; choose a new or empty folder for the knowledge base")
    else:
        yield Finding("home", "note", f"there is none yet in {folder}", "`whose watch` or `whose ingest` starts one")


def store(settings: Settings) -> Iterator[Finding]:
    if settings.folder and (settings.store or os.path.lexists(settings.folder / SERVER_FILE)):
        from whose.store.server import look_at_server

        address, has_the_home = look_at_server(settings.folder, settings.store)
        yield Finding("store", "ok", f"{address} answers, and {'has the' if has_the_home else 'can take a new'} home")
    elif settings.store:
        raise InputError("a service chooses its own store; give the SPARQL server to `whose serve`")


def service(settings: Settings) -> Iterator[Finding]:
    if not (settings.folder and settings.has("service")):
        return
    chosen = settings.service(neo4j="")
    host, port = chosen.get("host", "127.0.0.1"), chosen["port"]
    if is_encrypted := "certificate" in chosen or "key" in chosen:
        _check_certificate(chosen.get("certificate", ""), chosen.get("key"))
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((host, port))
        say = f"port {port} of {host} is free"
    except OSError as error:
        if error.errno != errno.EADDRINUSE or not is_served(settings):
            raise InputError(f"cannot listen on {host}, port {port} ({error.strerror}); choose another") from None
        say = f"port {port} of {host} is in use, and the home is being served"
    if is_encrypted or host in ("localhost", "::1") or host.startswith("127."):
        yield Finding("service", "ok", say)
    else:
        yield Finding("service", "note", f"{say}, but tokens cross the network openly", "set a certificate and a key")


def neo4j(settings: Settings) -> Iterator[Finding]:
    if is_installed("neo4j") and (destination := settings.service().get("neo4j")):
        from whose.adapters.neo4j import greet

        greet(destination)
        yield Finding("neo4j", "ok", f"{destination.address} lets us in")


def is_served(settings: Settings) -> bool:
    return bool(settings.folder and glimpse.service_of(settings.folder))


def _census(names: Names) -> str:
    people = "1 person" if len(names["person"]) == 1 else f"{len(names['person'])} people"
    return f"{people} and {counted(len(names['item']), 'item')}"


def _check_certificate(certificate: str, key: str | None) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise InputError(f"cannot use the certificate and key ({error.strerror}); give both, as PEM files") from None
