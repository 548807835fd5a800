"""Servers in processes of their own, and a light HTTP client to load them with."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import httptools

WHOSE = Path(sys.executable).with_name("whose")
TOKEN = "the-benchmark"


@contextmanager
def running(*command):
    """A program that prints its address as `whose serve --json` does. Gives the process, with its `port`."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "WHOSE_TOKEN": TOKEN}) as process:
        try:
            process.port = int(json.loads(process.stdout.readline())["url"].rpartition(":")[2])
            yield process
        finally:
            process.terminate()


def serving(folder):
    return running(WHOSE, "--db", folder, "--json", "serve", "--port", "0")


def children_of(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


def request(method, path, content=None):
    body = b"" if content is None else json.dumps(content).encode()
    return (
        f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        f"Accept: application/sparql-results+json\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body


def sparql(query):
    return request("GET", f"/sparql?{urlencode({'query': query})}")


class Connection(asyncio.Protocol):
    @classmethod
    async def to(cls, port):
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    async def call(self, written):
        """The seconds that it took, and the body. Any status but 200 is an error."""
        self._body, self._done = b"", asyncio.get_running_loop().create_future()
        began = time.perf_counter()
        self._transport.write(written)
        await self._done
        assert self._parser.get_status_code() == 200, self._body
        return time.perf_counter() - began, self._body

    def close(self):
        self._transport.close()

    def connection_made(self, transport):
        self._transport, self._parser = transport, httptools.HttpResponseParser(self)

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_body(self, body):
        self._body += body

    def on_message_complete(self):
        self._done.set_result(None)


async def hammer(port, clients, seconds, step):
    """Each client awaits `step(connection)` over and over. Gives all that those return."""
    ends, results = time.perf_counter() + seconds, []

    async def client():
        connection = await Connection.to(port)
        while time.perf_counter() < ends:
            results.append(await step(connection))
        connection.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return results
