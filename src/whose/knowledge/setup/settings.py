"""A robot's settings: each from an argument, else from its variable, else from the file, else the default."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whose.errors import InputError
from whose.knowledge.extras import needing
from whose.knowledge.front.base import KnowledgeBase
from whose.knowledge.watch.cameras import Camera
from whose.perception.models import VARIABLES, Models, is_on_the_hub

if TYPE_CHECKING:
    from whose.adapters import settings_file
    from whose.adapters.neo4j import Destination
    from whose.knowledge.setup.given_places import GivenPlaces
    from whose.perception.attention import RoomMap

PORT = 8642
SYSTEM_FILE = Path("/etc/whose/settings.toml")

_HOST_AND_PORT = re.compile(r"(?:[a-zA-Z][\w.-]*|\d+(?:\.\d+){3}):\d{4,5}")


class Settings:
    """Those in `file`, or else in WHOSE_SETTINGS, in the user's settings file or in the system's. There may be none.

    `db` and `store` overrule the variables and the file. A file's token, servers, cameras and places are for the home
    that it names, and are left out for any other.
    """

    def __init__(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        db: str | os.PathLike[str] | None = None,
        store: str | None = None,
    ) -> None:
        self.file = _found(file or os.environ.get("WHOSE_SETTINGS"))
        self._tables = _read(self.file)
        given, written = os.fspath(db or os.environ.get("WHOSE_DB", "")), self._written("home", "db")
        written = written if not written or "://" in written else self._path(written)
        self.names_a_home = bool(given or written)
        self.db: str = given or written or _default_home()
        """A folder, or a service's address."""
        self.folder = None if "://" in self.db else _absolute(self.db)
        if self.folder and _HOST_AND_PORT.fullmatch(self.folder.name) and not os.path.lexists(self.folder):
            raise InputError("that home looks like a service's address; begin it with http:// or https://")
        self.file_is_for_another_home = bool(written) and _same_form(self.db) != _same_form(written)
        if self.file_is_for_another_home:
            # Another home knows nothing of this one's pauses and opt-outs, so it must not get its cameras.
            self._leave_out("home", "store", "neo4j", "places", "cameras", "room")
        elif not self.folder:
            self._leave_out("store", "neo4j", "places")
        self.store: str | None = store or os.environ.get("WHOSE_STORE") or self._written("store", "url")
        self.token: str | None = os.environ.get("WHOSE_TOKEN") or self._written("home", "token")

    def __repr__(self) -> str:
        return f"<Settings from {self.file or 'no file'}>"

    def open(self, *, create: bool = False, wait: float = 60) -> KnowledgeBase:
        """The home, with these models and places."""
        kb = KnowledgeBase(self.db, create=create, wait=wait, models=self.models, token=self.token, store=self.store)
        try:
            if self.places:
                self.places.give_to(kb)
        except BaseException:
            kb.close()
            raise
        return kb

    @cached_property
    def models(self) -> Models:
        written = self._tables.get("models", {})
        return Models(**{key: self._model(key, written[key]) for key in written if not os.environ.get(VARIABLES[key])})

    @cached_property
    def places(self) -> "GivenPlaces | None":
        if not self.has("places"):
            return None
        from whose.knowledge.setup.given_places import GivenPlaces

        given: dict[str, Any] = {key: self._written("places", key) for key in ("radius", "reach")}
        given |= {key: self._written_path("places", key) for key in ("floor_plan", "outlines", "map")}
        return GivenPlaces(**given)

    @cached_property
    def cameras(self) -> list[Camera]:
        """For `KnowledgeBase.watch`."""
        return [self._camera(number, each) for number, each in enumerate(self._tables.get("cameras", ()), 1)]

    @cached_property
    def room(self) -> "RoomMap | None":
        """For `KnowledgeBase.watch`, beside calibrated cameras."""
        if not (room := self._tables.get("room")):
            return None
        with needing("vision"):
            from whose.perception.attention import RoomMap
        try:
            return RoomMap(room.x, room.y, room.height, room.cell)
        except InputError as error:
            raise InputError(f"{self.file}, [room]: {error}") from None

    def service(self, **given: Any) -> dict[str, Any]:
        """The arguments of a `Service`. Those that are `given` overrule the rest, unless they are None or ()."""
        chosen = {key: self._written("service", key) for key in ("host", "port", "aliases")}
        chosen |= {key: self._written_path("service", key) for key in ("certificate", "key")}
        chosen |= {"token": self.token, "neo4j": self._written("neo4j", "url")}
        chosen |= {key: value for key, value in given.items() if value not in (None, ())}
        chosen["neo4j"] = self._neo4j(chosen["neo4j"]) if chosen["neo4j"] else None
        return {"port": PORT} | {key: value for key, value in chosen.items() if value is not None}

    def has(self, section: str) -> bool:
        """Whether the file sets anything in it that applies to this home."""
        return section in self._tables

    @property
    def has_secrets(self) -> bool:
        """Whether the file holds a token or a password."""
        addresses = [self._written("home", "db"), self._written("store", "url"), self._written("neo4j", "url")]
        addresses += [each.source for each in self._tables.get("cameras", ())]
        has_login = any("://" in str(each) and set(each) & set("@?") for each in addresses)
        return bool(has_login or self._written("home", "token") or self._written("neo4j", "password"))

    def _neo4j(self, url: str) -> "Destination":
        from whose.adapters.neo4j import Destination

        keys = ("username", "password", "database") if self._written("neo4j", "url") in (None, url) else ()
        return Destination.from_uri(url, **{key: self._written("neo4j", key) for key in keys})

    def _camera(self, number: int, written: "settings_file.Camera") -> Camera:
        source = written.source
        if isinstance(source, str) and not source.isdecimal():
            # What may be an address stays as it is, for those who can keep its password out of messages.
            is_there = any(os.path.lexists(self._path(each)) for each in (source, source.partition("?")[0]))
            source = self._path(source) if is_there or not set(source) & set(":@?") else source
        if written.intrinsics is None or written.pose is None:
            return Camera(source, written.place)
        with needing("vision"):
            from whose.perception.attention import Calibration
        try:
            return Camera(source, written.place, calibration=Calibration(written.intrinsics, written.pose))
        except InputError as error:
            raise InputError(f"{self.file}, camera {number}: {error}") from None

    def _model(self, key: str, name: str) -> str:
        module, colon, function = name.rpartition(":")
        if key == "detector" and colon:
            return f"{self._path(module)}:{function}" if module.endswith(".py") else name
        is_a_path = key == "folder" or not is_on_the_hub(name) or os.path.lexists(self._path(name))
        return self._path(name) if is_a_path else name

    def _written(self, table: str, key: str) -> Any:
        return getattr(self._tables.get(table), key, None)

    def _written_path(self, table: str, key: str) -> str | None:
        return self._path(written) if (written := self._written(table, key)) else None

    def _path(self, written: str) -> str:
        assert self.file
        return str(_absolute(written, self.file.parent))

    def _leave_out(self, *tables: str) -> None:
        self._tables = {name: table for name, table in self._tables.items() if name not in tables}


def user_file() -> Path:
    return _absolute(os.environ.get("XDG_CONFIG_HOME") or "~/.config") / "whose/settings.toml"


def _default_home() -> str:
    import platformdirs

    return str(platformdirs.user_data_path("whose") / "home")


def _found(named: str | os.PathLike[str] | None) -> Path | None:
    """The working folder is not searched: a file can name code to run, and servers to send the home to."""
    if named:
        return _absolute(named)
    return next(filter(os.path.lexists, [user_file(), SYSTEM_FILE]), None)


def _read(file: Path | None) -> dict[str, Any]:
    if file is None:
        return {}
    from whose.adapters import settings_file

    return settings_file.read(file)


def _same_form(db: str) -> str:
    return db.rstrip("/") if "://" in db else os.path.realpath(_absolute(db))


def _absolute(path: str | os.PathLike[str], base: Path = Path()) -> Path:
    return (base / os.path.expanduser(path)).absolute()  # noqa: PTH111, as Path's raises an error for an unknown user.
