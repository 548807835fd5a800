"""What `whose doctor` finds. It changes and downloads nothing, and contacts only what the settings name."""

import shlex
from collections.abc import Callable
from functools import partial

from whose.errors import InputError
from whose.knowledge.checkup import installation, servers, surroundings
from whose.knowledge.checkup.findings import Check, Finding, run_all
from whose.knowledge.setup.settings import Settings, user_file

__all__ = ["Finding", "examine"]

_EXTRA_BY_SECTION = {"cameras": "vision", "neo4j": "neo4j"}
_CHECKS = servers.home, servers.store, servers.service, servers.neo4j, surroundings.places


def examine(load: Callable[[], Settings]) -> list[Finding]:
    try:
        settings = load()
    except InputError as error:
        return [Finding.of("settings", error), *installation.extras(())]
    needed = {extra for section, extra in _EXTRA_BY_SECTION.items() if settings.has(section)}
    findings = [_file(settings), *installation.extras(needed), *installation.models(settings.models, needed)]
    checks: list[Check] = [(check.__name__, partial(check, settings)) for check in _CHECKS]
    return findings + run_all(checks + surroundings.cameras(settings))


def _file(settings: Settings) -> Finding:
    if settings.file is None:
        return Finding("settings", "note", "there is no file", f"for cameras and servers, write {user_file()}")
    if settings.has_secrets and settings.file.stat().st_mode & 0o004:
        say = f"{settings.file} holds a password, and every user can read it"
        return Finding("settings", "note", say, f"run: chmod o-r {shlex.quote(str(settings.file))}")
    if settings.file_is_for_another_home:
        say = f"{settings.file} is for another home, so its cameras, places and servers are left out"
        return Finding("settings", "note", say, "to use them, give no --db or WHOSE_DB")
    return Finding("settings", "ok", str(settings.file))
