"""Speak to a language model's server directly: no proxy is used and no redirect is followed."""

import http.client
import ipaddress
import json
import socket
import time
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from pincite.errors import InputError, ModelError

MAX_REPLY_BYTES = 2_000_000

_TRIES = 3
_LONGEST_PAUSE_SECONDS = 20
_BLOCK_BYTES = 1 << 16
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE)


@dataclass(frozen=True, repr=False)
class Response:
    """What a server sent back. Its body may repeat the draft, so it never goes into a message."""

    status: int
    body: bytes
    retry_after: str = ""

    @property
    def ok(self) -> bool:
        """Whether the request succeeded."""
        return self.status == HTTPStatus.OK

    def fields(self) -> dict[str, Any]:
        """The body as a JSON object; empty if it is none."""
        try:
            value = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}


class Connection:
    """A server's address, key and time limit."""

    def __init__(self, url: str, api_key: str, timeout: float) -> None:
        try:
            parts = urlsplit(url.strip())
            port = parts.port
        except ValueError:
            raise InputError("The language model's address cannot be read.") from None
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise InputError("Give the language model's address as http://localhost:PORT/v1, without a user name.")
        if not api_key.isprintable() or not api_key.isascii():
            raise InputError("The language model's key holds a character that a key cannot have.")

        self.host = parts.hostname
        self.path = (parts.path.rstrip("/") or "/v1").removesuffix("/chat/completions")
        self._open = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        # Given no port, http.client would take the end of an IPv6 address for one.
        self._port = self._open.default_port if port is None else port
        self._timeout = timeout
        self._headers = {"Content-Type": "application/json"}
        if api_key:
            self._headers["Authorization"] = f"Bearer {api_key}"

    def is_loopback(self) -> bool:
        """Whether the address is this machine's. No name but "localhost" is looked up: its meaning could change."""
        try:
            addresses = [self.host]
            if self.host == "localhost":
                addresses = [str(found[4][0]) for found in socket.getaddrinfo(self.host, None)]
            return all(ipaddress.ip_address(address).is_loopback for address in addresses)
        except (ValueError, OSError):
            return False

    def request(self, path: str, body: dict[str, Any] | None = None) -> Response:
        """POST the body or, without one, GET the path. A busy server is asked again."""
        for attempt in range(1, _TRIES + 1):
            response = self._send(path, body)
            if response.status not in _BUSY:
                return response
            if attempt < _TRIES:
                pause = int(response.retry_after) if response.retry_after.isdecimal() else attempt
                time.sleep(min(pause, _LONGEST_PAUSE_SECONDS))
        raise ModelError(f"The server at {self.host} is busy (HTTP {response.status}). Try again later.")

    def _send(self, path: str, body: dict[str, Any] | None) -> Response:
        deadline = time.monotonic() + self._timeout
        data = b""
        try:
            with closing(self._open(self.host, self._port, timeout=self._timeout)) as connection:
                if body is None:
                    connection.request("GET", path, headers=self._headers)
                else:
                    connection.request("POST", path, json.dumps(body).encode(), self._headers)
                response = connection.getresponse()
                while len(data) <= MAX_REPLY_BYTES and (block := response.read1(_BLOCK_BYTES)):
                    data += block
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return Response(response.status, data, response.getheader("Retry-After", ""))
        except TimeoutError:
            raise ModelError(f"The server at {self.host} did not answer within {self._timeout:g} seconds.") from None
        except (OSError, http.client.HTTPException, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or "the connection broke"
            raise ModelError(f"Cannot reach the language model at {self.host}: {cause}.") from None
