"""What is behind an http:// or https:// address: MJPEG, a snapshot, another stream, or a video file."""

from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from functools import partial
from http.client import HTTPResponse
from urllib import request

from whose.adapters.sources import cameras, mjpeg, streams
from whose.adapters.sources.addresses import Address
from whose.adapters.sources.cameras import Camera, Connection
from whose.adapters.sources.captures import Capture
from whose.adapters.sources.frames import Shot
from whose.adapters.sources.refusals import NETWORK_ERRORS, explained
from whose.adapters.sources.source import Source
from whose.adapters.sources.videos import Video
from whose.errors import InputError
from whose.ontology import times
from whose.ontology.times import Milliseconds

_BETWEEN_SNAPSHOTS_SECONDS = 0.2
_ENOUGH_TO_TELL = 4096
_DIGEST_RETRIES = 5


def web_source(address: Address, start: Milliseconds | None) -> Source:
    with _get(address, cameras.OPENING_SECONDS) as reply:
        kind, has_a_length, changed = reply.headers.get_content_type(), bool(reply.length), _last_changed(reply)
        is_mjpeg = kind.startswith("multipart/")
        head = b"" if is_mjpeg else explained(address, lambda: reply.read(_ENOUGH_TO_TELL))
    if is_mjpeg:
        return Camera(str(address), partial(_mjpeg, address))
    if kind in ("image/jpeg", "image/jpg", "image/png"):
        return Camera(str(address), partial(_snapshots, address))
    if kind == "text/html" and head.lstrip().startswith(b"<"):
        raise InputError(f"{address} is a web page; give the address of the video in it, from the camera's manual")
    capture = partial(Capture.of_video, address.with_login, is_remote=True)
    is_a_playlist = head.startswith(b"#EXTM3U")
    if is_a_playlist or not has_a_length:
        with closing(capture()) as video:
            # A live MP4, which has an mvex box, gives the length of its first fragment as its own.
            if not video.total or b"mvex" in head:
                return Camera(str(address), partial(streams.played if is_a_playlist else streams.decoded, address))
    return Video(str(address), capture, start, changed, "download it and watch the file")


def _mjpeg(address: Address, camera: Camera) -> Connection:
    with _get(address, cameras.SILENCE_SECONDS) as reply, camera.hanging_up(reply.fileno()), suppress(*NETWORK_ERRORS):
        for picture in mjpeg.parts(reply, (reply.headers.get_boundary() or "").encode()):
            yield Shot(times.now(), partial(mjpeg.develop, picture))


def _snapshots(address: Address, camera: Camera) -> Connection:
    while True:
        with _get(address, cameras.SILENCE_SECONDS) as reply:
            picture = explained(address, partial(reply.read, mjpeg.MOST_BYTES))
        if reply.headers.get_content_maintype() != "image":
            return
        yield Shot(times.now(), partial(mjpeg.develop, picture))
        if camera.feed.stopping.wait(_BETWEEN_SNAPSHOTS_SECONDS):
            return


def _get(address: Address, timeout: float) -> HTTPResponse:
    opener = request.build_opener(*_logins(address))
    reply: HTTPResponse = explained(address, lambda: opener.open(address.without_login, timeout=timeout))
    return reply


def _logins(address: Address) -> list[request.BaseHandler]:
    """The password goes only to this host, and only when it asks."""
    if address.user is None:
        return []
    known = request.HTTPPasswordMgrWithDefaultRealm()
    known.add_password(None, "/".join(address.without_login.split("/")[:3]), address.user, address.password)
    digest = request.HTTPDigestAuthHandler(known)
    # It would repeat a wrong password until the camera locks the account.
    digest.retried = _DIGEST_RETRIES  # type: ignore[attr-defined]
    return [digest, request.HTTPBasicAuthHandler(known)]


def _last_changed(reply: HTTPResponse) -> Milliseconds:
    try:
        return times.milliseconds(parsedate_to_datetime(reply.headers.get("Last-Modified", "")))
    except ValueError:
        return times.now()
