"""Checking the extras, their system libraries and the models."""

import ctypes
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress

from whose.knowledge.checkup.findings import Finding, Status
from whose.knowledge.setup import fetching
from whose.ontology.installing import EXTRAS, how_to_install, how_to_install_packages, is_installed
from whose.perception.catalogue import ROLES
from whose.perception.models import Models


def extras(needed: Collection[str]) -> Iterator[Finding]:
    for name, extra in EXTRAS.items():
        if not is_installed(name):
            say = f"{name}, for {extra.purpose}, is not installed"
            yield Finding("extra", "problem" if name in needed else "note", say, how_to_install(name))
        elif lacking := [package for library, package in extra.libraries if not _can_load(library)]:
            # Nothing can be seen without them. Only a microphone or a speaker needs the others.
            status: Status = "problem" if name == "vision" else "note"
            yield Finding("extra", status, f"{name} lacks a system library", how_to_install_packages(lacking))
        else:
            yield Finding("extra", "ok", name)


def models(chosen: Models, needed: Collection[str]) -> Iterator[Finding]:
    for model in fetching.listed(chosen):
        # A folder of models is often filled for seeing alone.
        is_wanted = ROLES[model.role].extra in needed or not chosen.hub_name(model.role)
        status: Status = "problem" if model.state == "failed" or (model.state == "missing" and is_wanted) else "note"
        if model.state != "no extra":
            say = f"{model.role}: {model.name} {'has' if model.state == 'failed' else 'is'} {model.state}"
            yield Finding("model", "ok" if model.state == "ready" else status, say, model.advice)


def _can_load(library: str) -> bool:
    """The names are Linux's. Elsewhere the wheels bring what they need."""
    with suppress(OSError):
        return sys.platform != "linux" or bool(ctypes.CDLL(library))
    return False
