"""Any OpenAI-compatible server. It is spoken to directly: no proxy is used and no redirect is followed."""

import http.client
import ipaddress
import json
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

from pincite.errors import InputError, ModelError
from pincite.language.models import Reply

MAX_REPLY_BYTES = 2_000_000

_TRIES = 3
_LONGEST_PAUSE_SECONDS = 20
_BUSY = (429, 502, 503)


class ServerModel:
    def __init__(
        self, url: str, model: str = "", *, api_key: str = "", allow_remote: bool = False, timeout: float = 180
    ) -> None:
        """`url` is such as http://localhost:11434/v1. `allow_remote` lets drafts leave this machine for it."""
        try:
            parts = urlsplit(url.strip())
            port = parts.port
        except ValueError:
            raise InputError("The language model's address cannot be read.") from None
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise InputError("Give the language model's address as http://localhost:PORT/v1, without a user name.")
        if not api_key.isprintable() or not api_key.isascii():
            raise InputError("The language model's key holds a character that a key cannot have.")
        self._host = parts.hostname
        self._connection = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        # Given no port, http.client would take the end of an IPv6 address for one.
        self._port = self._connection.default_port if port is None else port
        self._path = (parts.path.rstrip("/") or "/v1").removesuffix("/chat/completions") + "/chat/completions"
        self._model, self._key, self._timeout = model, api_key, timeout
        self.is_local = _is_loopback(self._host)
        if not self.is_local and not allow_remote:
            raise InputError(
                f"{self._host} is not this machine, so the draft would leave it. "
                "Nothing was sent. To send drafts there, allow it explicitly (--allow-remote)."
            )

    @property
    def name(self) -> str:
        return f"{self._model or 'the model'} at {self._host}"

    def complete(self, prompt: str, max_tokens: int) -> Reply:
        request = {"messages": [{"role": "user", "content": prompt}], "temperature": 0, "max_tokens": max_tokens}
        body = json.dumps(request | {"stream": False} | ({"model": self._model} if self._model else {})).encode()
        for attempt in range(1, _TRIES + 1):
            status, pause, data = self._post(body)
            if status not in _BUSY or attempt == _TRIES:
                break
            time.sleep(min(int(pause) if pause.isdecimal() else attempt, _LONGEST_PAUSE_SECONDS))
        if status != 200:
            # Its own message is left out, since it may repeat the draft.
            refusal = "redirects, which is not followed" if status // 100 == 3 else "refused"
            cause = "is busy" if status in _BUSY else refusal
            raise ModelError(f"The server at {self._host} {cause} (HTTP {status}). Check its address, model and key.")
        return _reply(data)

    def _post(self, body: bytes) -> tuple[int, str, bytes]:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        deadline, data = time.monotonic() + self._timeout, b""
        try:
            with closing(self._connection(self._host, self._port, timeout=self._timeout)) as connection:
                connection.request("POST", self._path, body, headers)
                response = connection.getresponse()
                while len(data) <= MAX_REPLY_BYTES and (block := response.read1(1 << 16)):
                    data += block
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return response.status, response.getheader("Retry-After", ""), data
        except TimeoutError:
            raise ModelError(f"The server at {self._host} did not answer within {self._timeout:g} seconds.") from None
        except (OSError, http.client.HTTPException, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or "the connection broke"
            raise ModelError(f"Cannot reach the language model at {self._host}: {cause}.") from None


def _is_loopback(host: str) -> bool:
    """No other name is looked up: what it points to could change before the request."""
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None)] if host == "localhost" else [host]
        return all(ipaddress.ip_address(address).is_loopback for address in addresses)
    except (ValueError, OSError):
        return False


def _reply(data: bytes) -> Reply:
    text: object
    try:
        if data.startswith(b"data:"):  # some servers stream whatever they are asked
            events = [line[5:] for line in data.splitlines() if line.startswith(b"data:") and b"{" in line]
            choices = [choice for event in events for choice in json.loads(event)["choices"]]
            text = "".join(choice["delta"].get("content") or "" for choice in choices)
            ending = choices[-1].get("finish_reason") or "broken"
        else:
            choice = json.loads(data)["choices"][0]
            text, ending = choice["message"]["content"], choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        text = ending = None
    if not isinstance(text, str):
        return Reply("", "The server's reply is malformed or incomplete.")
    return Reply(text, "" if ending in ("stop", None) else "The reply was cut off.")
