"""Cameras at rtsp:// and rtsps:// addresses."""

import socket
import ssl
from contextlib import ExitStack

from whose.adapters.sources import cameras
from whose.adapters.sources.addresses import PORTS, Address
from whose.adapters.sources.cameras import Camera, Connection
from whose.adapters.sources.refusals import explained
from whose.adapters.sources.streams import decoded


def rtsp_camera(address: Address) -> Camera:
    def connect(camera: Camera) -> Connection:
        yield from decoded(address, camera, explained(address, lambda: _knock(address)))

    return Camera(str(address), connect)


def _knock(address: Address) -> int:
    """The status of a request without the password. FFmpeg cannot be interrupted, so it gets only what answers."""
    place = address.host.strip("[]"), address.port or PORTS[address.scheme]
    with ExitStack() as opened:
        line = opened.enter_context(socket.create_connection(place, cameras.OPENING_SECONDS))
        if address.scheme == "rtsps":
            # FFmpeg checks no certificate either.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            line = opened.enter_context(context.wrap_socket(line, server_hostname=place[0]))
        line.sendall(
            f"DESCRIBE {address.without_login} RTSP/1.0\r\nCSeq: 1\r\nAccept: application/sdp\r\n\r\n".encode()
        )
        protocol, status, *_ = opened.enter_context(line.makefile("rb")).readline(1000).split()
    if not protocol.startswith(b"RTSP/"):
        raise ValueError("not RTSP")
    return int(status)
