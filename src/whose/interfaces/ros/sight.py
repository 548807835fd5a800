"""The camera's topics in; sightings, the point of attention and located items out."""

import logging
import threading
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

import msgspec
from geometry_msgs.msg import PointStamped, PoseStamped
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, RegionOfInterest

from whose import Focus, KnowledgeBase, ModelError
from whose.adapters.ros import messages, topics
from whose.adapters.ros.messages import Message, Role
from whose.adapters.sources.relays import Relay, Relayed
from whose.errors import UnreachableError
from whose.interfaces.ros import forms
from whose.interfaces.ros.wires import Wires, latched, read
from whose.ontology.days import local
from whose.ontology.times import milliseconds
from whose.ontology.values import Sighting

try:
    from tf2_msgs.msg import TFMessage
except ImportError:
    TFMessage = None

_BEFORE_A_RETRY_SECONDS = 10

_log = logging.getLogger(__name__)


class _Locate(msgspec.Struct, forbid_unknown_fields=True):
    item: str
    request: str | None = None


class Sight:
    def __init__(self, wires: Wires, kb: KnowledgeBase, place: str) -> None:
        self._wires, self._kb, self._place = wires, kb, place or None
        self._sighting, self._focus, self._located = map(wires.json_out, ("sighting", "focus", "located"))
        self._attention, self._position = (wires.out(each, PointStamped) for each in ("attention", "located/position"))
        self._box, self._mask = wires.out("located/box", RegionOfInterest), wires.out("located/mask", Image)
        self._best_view, self._wondered_in = wires.out("best_view", PoseStamped), -1
        names = self._names()
        self.relay = Relay(names, wires.map_frame)
        for role, name in names.items():
            self._subscribe(role, name)
        wires.text_in("locate", lambda text: wires.later("locate", self._locate, read(text, _Locate, "item")))

    def run(self, until: threading.Event) -> None:
        watch = partial(self._kb.watch, place=self._place, on_focus=self._attend, on_sighting=self._tell)
        pause: float | None = _BEFORE_A_RETRY_SECONDS
        while not until.is_set():
            with self._wires.guarded("image"), Relayed(self.relay) as camera:
                try:
                    watch(camera, until=until)
                except ModelError as error:
                    _log.warning("Going on without the camera: %s.", error)
                    pause = None
            with Relayed(self.relay):  # Or pictures would pile up.
                until.wait(pause)

    def _names(self) -> dict[Role, str]:
        """A camera info that is not remapped is beside its images."""
        resolve = self._wires.node.resolve_topic_name
        names: dict[Role, str] = {"picture": resolve("whose/image"), "depth": resolve("whose/depth")}
        infos: dict[Role, tuple[str, str]] = {
            "picture info": ("whose/camera_info", names["picture"]),
            "depth info": ("whose/depth_info", names["depth"]),
        }
        for role, (own, images) in infos.items():
            is_remapped = resolve(own) != resolve(own, only_expand=True)
            names[role] = resolve(own) if is_remapped else f"{topics.folder_of(images)}/camera_info"
        if TFMessage is None:
            _log.warning("tf2_msgs is not installed, so the camera is taken to stand still.")
            return names
        return names | {"tf": "/tf", "static tf": "/tf_static"}

    def _subscribe(self, role: Role, name: str) -> None:
        """Most pictures are never looked at, so no message is decoded here."""
        if role in ("tf", "static tf"):
            kind, form, depth = TFMessage, messages.TRANSFORMS[0], 100
        elif role in ("picture info", "depth info"):
            kind, form, depth = CameraInfo, messages.CAMERA_INFO, 1
        elif topics.is_compressed(name):
            kind, form, depth = CompressedImage, messages.COMPRESSED_IMAGE, 5
        else:
            kind, form, depth = Image, messages.IMAGE, 5
        receive = partial(self._receive, role, form)
        if role == "static tf":
            self._wires.node.create_subscription(kind, name, receive, latched(depth), raw=True)
        else:
            self._wires.subscribe(kind, name, receive, depth, raw=True)

    def _receive(self, role: Role, form: str, data: bytes) -> None:
        self.relay.receive(role, Message(form, data, self._wires.node.get_clock().now().nanoseconds))

    def _header(self, time: datetime, frame_id: str | None = None) -> Any:
        """That of the picture of this time."""
        return forms.header(self.relay.clock.stamp_at(milliseconds(time)), frame_id or self.relay.rig.frame_id)

    def _attend(self, focus: Focus) -> None:
        self._wires.place = focus.place
        self._focus(focus)
        if focus.point:
            self._attention(forms.point(focus.point, self._header(focus.time, self._wires.map_frame)))
        elif focus.pixel and (lens := self.relay.rig.lens):
            self._attention(forms.point(lens.ray(*focus.pixel), self._header(focus.time)))
        if self._wondered_in != focus.time.second:
            self._wondered_in = focus.time.second
            self._offer_view(focus.time)

    def _offer_view(self, time: datetime) -> None:
        with suppress(UnreachableError):
            if (view := self._kb.offer_view()) and view.pose:
                self._best_view(forms.pose(view.pose, self._header(time, self._wires.map_frame)))

    def _tell(self, sighting: Sighting) -> None:
        fields = sighting._asdict() | (sighting.location._asdict() if sighting.location else {})
        fields |= {"time": local(sighting.time), "end": sighting.end and local(sighting.end), "location": None}
        fields["relation"] = sighting.person and sighting.item and sighting.relation
        self._sighting({name: value for name, value in fields.items() if value not in (None, "")})

    def _locate(self, wish: _Locate) -> None:
        located = self._kb.locate(wish.item)
        if located.box and located.mask:
            self._box(forms.region(located.box))
            self._mask(forms.mask(located.mask.array, self._header(located.time)))
        if at := located.position:
            header = self._header(at.time, at.frame_id if at.on_map else None)
            self._position(forms.point((at.x, at.y, at.z), header))
        self._located({**vars(located), "request": wish.request})
