"""Network cameras on loopback. Each plays frames by its own clock, whoever is watching.

    with RtspCamera(frames, rate=30, login=("ann", "secret")) as camera:
        watch(camera.url)
        camera.play(other_frames, loop=False)
        camera.stall(); camera.resume(); camera.stop(); camera.start()

Frames are BGR, as in footage.py. Without `loop`, the camera hangs up on everybody after the last one.
"""

import base64
import hashlib
import itertools
import re
import socket
import socketserver
import struct
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import cv2

from footage import write_clip


class Server:
    """It speaks the requests that HTTP and RTSP share. `requests` has the first line of each."""

    scheme, protocol, path = "http", "HTTP/1.1", "/"

    def __init__(self, login=None, digest=False, tls=None):
        self.login, self._is_digest, self._tls = login, digest, tls
        self.port, self.requests, self.wrong_passwords, self.viewers = 0, [], 0, set()
        self._server, self._flowing = None, threading.Event()

    @property
    def url(self):
        login = f"{quote(self.login[0], '')}:{quote(self.login[1], '')}@" if self.login else ""
        return f"{self.scheme}{'s' if self._tls else ''}://{login}127.0.0.1:{self.port}{self.path}"

    def start(self):
        """On the port that it had before, if any."""
        self._server = _Listener(("127.0.0.1", self.port), lambda line, *_: self._serve(line))
        self.port = self._server.server_address[1]
        self.resume()
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        if server := self._server:
            self._server = None
            server.shutdown()
            server.server_close()
        self.hang_up()
        self.resume()

    def hang_up(self):
        for line in self.viewers.copy():
            with suppress(OSError):
                socket.socket.shutdown(line, socket.SHUT_RDWR)

    def stall(self):
        """Connections stay open and new ones are taken, but nothing is sent."""
        self._flowing.clear()

    def resume(self):
        self._flowing.set()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def _serve(self, line):
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), self._tls.wrap_socket(line, server_side=True) if self._tls else line as line:
            self.viewers.add(line)
            try:
                with line.makefile("rb") as incoming:
                    while self._server and self._take_request(line, incoming):
                        pass
            finally:
                self.viewers.discard(line)

    def _take_request(self, line, incoming):
        first, *rest = [*iter(lambda: incoming.readline().decode("latin-1").strip(), "")] or [""]
        if first.count(" ") != 2:
            return False
        self.requests.append(first)
        (method, target, _), pairs = first.split(), (each.partition(": ") for each in rest)
        headers = {name.lower(): value for name, _, value in pairs}
        self._flowing.wait()

        def reply(status, fields=(), body=b""):
            fields = dict(fields) | ({"CSeq": headers["cseq"]} if "cseq" in headers else {})
            head = [f"{self.protocol} {status}", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
            line.sendall("\r\n".join(head).encode() + body)

        if not self._admits(method, headers.get("authorization", "")):
            self.wrong_passwords += "authorization" in headers
            challenge = 'Digest realm="home", nonce="n0nce"' if self._is_digest else 'Basic realm="home"'
            reply("401 Unauthorized", {"WWW-Authenticate": challenge, "Content-Length": 0})
            return True
        return self._answer(method, target, headers, reply, line)

    def _admits(self, method, authorization):
        if not self.login:
            return True
        if not self._is_digest:
            return authorization == f"Basic {base64.b64encode(':'.join(self.login).encode()).decode()}"
        given = dict(re.findall(r'(\w+)="([^"]*)"', authorization))
        secret, request = _md5(self.login[0], "home", self.login[1]), _md5(method, given.get("uri", ""))
        return given.get("response") == _md5(secret, "n0nce", request)


class FileServer(Server):
    """Serves a folder. Without `lengths` it does not say how long a file is, as a live stream does not."""

    def __init__(self, folder, lengths=True, **access):
        super().__init__(**access)
        self._folder, self._has_lengths = folder, lengths

    def _answer(self, method, target, headers, reply, line):
        if not (file := self._folder / target[1:].partition("?")[0]).is_file():
            return reply("404 Not Found")
        body, skipped = file.read_bytes(), int(re.search(r"\d+", headers.get("range", "0"))[0])
        fields = {"Last-Modified": "Mon, 02 Mar 2026 12:00:00 GMT", "Connection": "close"}
        fields["Content-Type"] = "text/html" if file.suffix == ".html" else "application/octet-stream"
        if not self._has_lengths:
            return reply("200 OK", fields, body)
        fields |= {"Content-Length": len(body) - skipped, "Accept-Ranges": "bytes"}
        if not skipped:
            return reply("200 OK", fields, body)
        fields["Content-Range"] = f"bytes {skipped}-{len(body) - 1}/{len(body)}"
        return reply("206 Partial Content", fields, body[skipped:])


class _Camera(Server):
    def __init__(self, frames, rate=30, loop=True, **access):
        super().__init__(**access)
        self.rate = rate
        self.play(frames, loop)

    def play(self, frames, loop=True):
        """From the first of these frames, also for those who are watching."""
        self._programme = self._encoded(frames), loop, time.monotonic()

    @property
    def position(self):
        """How many frames have been due since `play`."""
        return int((time.monotonic() - self._programme[2]) * self.rate)

    def _broadcast(self, key_frame_before=lambda packets, number: number):
        """Each packet when it is due. A slow viewer misses none, and so lags."""
        while self._server:
            programme = packets, loop, began = self._programme
            for number in itertools.count(key_frame_before(packets, self.position)):
                time.sleep(max(began + number / self.rate - time.monotonic(), 0))
                if not self._flowing.is_set() or programme is not self._programme:
                    self._flowing.wait()
                    break
                if number >= len(packets) and not loop:
                    return
                yield packets[number % len(packets)]


class MjpegCamera(_Camera):
    """It also has single pictures at /snapshot.jpg."""

    path = "/video"

    def _encoded(self, frames):
        return [cv2.imencode(".jpg", frame)[1].tobytes() for frame in frames]

    def _answer(self, method, target, headers, reply, line):
        if target.startswith("/snapshot.jpg") and (picture := next(self._broadcast(), None)):
            return reply("200 OK", {"Content-Type": "image/jpeg", "Content-Length": len(picture)}, picture)
        if not target.startswith(self.path):
            return reply("404 Not Found")
        reply("200 OK", {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
        for picture in self._broadcast():
            line.sendall(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture))
            line.sendall(picture + b"\r\n")
        return False


class RtspCamera(_Camera):
    """RTP interleaved over TCP. Frames go as MPEG-4, which OpenCV can encode. Give an H.264 file's path for H.264."""

    scheme, protocol, path = "rtsp", "RTSP/1.0", "/stream"

    def _encoded(self, frames):
        self._is_h264 = isinstance(frames, Path)
        with tempfile.TemporaryDirectory() as folder:
            clip = frames if self._is_h264 else write_clip(Path(folder, "clip.avi"), frames, self.rate)
            capture, packets = cv2.VideoCapture(str(clip), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1]), []
            while (packet := capture.read()[1]) is not None:
                packets.append((packet.tobytes(), bool(capture.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME))))
        return packets

    def _answer(self, method, target, headers, reply, line):
        if self.path not in target:
            reply("404 Not Found")
        elif method == "DESCRIBE":
            codec = "H264" if self._is_h264 else "MP4V-ES"
            session = "v=0|o=- 0 0 IN IP4 127.0.0.1|s=camera|t=0 0|m=video 0 RTP/AVP 96"
            body = f"{session}|a=rtpmap:96 {codec}/90000|a=control:video|".replace("|", "\r\n").encode()
            reply("200 OK", {"Content-Type": "application/sdp", "Content-Length": len(body)}, body)
        elif method == "SETUP" and "TCP" not in headers["transport"]:
            reply("461 Unsupported Transport")
        elif method == "SETUP":
            # With this timeout, no viewer sends a request to keep the session alive.
            reply("200 OK", {"Session": "1;timeout=1000000", "Transport": "RTP/AVP/TCP;unicast;interleaved=0-1"})
        else:
            reply("200 OK")
        if method == "PLAY":
            self._send_rtp(line)
        return method != "PLAY"

    def _send_rtp(self, line):
        def key_frame_before(packets, number):
            return next(each for each in range(number, -1, -1) if packets[each % len(packets)][1])

        sequence = itertools.count()
        for count, (packet, _) in enumerate(self._broadcast(key_frame_before)):
            payloads = list(_h264_payloads(packet) if self._is_h264 else _pieces(packet))
            stamp, message = round(count * 90_000 / self.rate) % 2**32, b""
            for n, payload in enumerate(payloads, 1):
                kind = 96 | 0x80 * (n == len(payloads))
                message += struct.pack(
                    ">cBHBBHII", b"$", 0, 12 + len(payload), 0x80, kind, next(sequence) % 2**16, stamp, 1
                )
                message += payload
            line.sendall(message)


class _Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True


def _pieces(data):
    return [data[at : at + 1400] for at in range(0, len(data), 1400)]


def _h264_payloads(packet):
    """RFC 6184: a small unit goes whole, and a large one in fragments."""
    for unit in filter(None, re.split(b"\0?\0\0\1", packet)):
        if len(pieces := _pieces(unit[1:])) <= 1:
            yield unit
            continue
        for n, piece in enumerate(pieces, 1):
            yield bytes([unit[0] & 0xE0 | 28, 0x80 * (n == 1) | 0x40 * (n == len(pieces)) | unit[0] & 0x1F]) + piece


def _md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()
