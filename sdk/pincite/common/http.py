"""The one HTTP client, for every download: the law's text and the base models."""

import ssl
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any

import requests
import truststore
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase
from urllib3.util import Retry

from pincite.common.progress import Progress, silent

MAX_DOWNLOAD_BYTES = 2_000_000_000
USER_AGENT = f"pincite/{version('pincite')}"

_CONNECT_SECONDS = 15
_READ_SECONDS = 60
_BLOCK_BYTES = 16_384
# Only a try that gets no further than an earlier one counts, so a large file survives any number of breaks.
_FRUITLESS_TRIES = 4
_RETRY = Retry(
    total=4,
    connect=1,
    other=0,  # an untrusted certificate is not trusted the next time either
    backoff_factor=1,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    retry_after_max=300,
)


class DownloadError(Exception):
    """A file could not be had. The message is a clause that names the cause, such as "it answered HTTP 403"."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status

    @property
    def is_missing(self) -> bool:
        """Whether the server said that it has no such file."""
        return self.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class HttpClient(AbstractContextManager["HttpClient"]):
    """Downloads files. It retries a busy server, resumes a broken transfer and trusts the system's certificates.

    Args:
        pause: the least number of seconds from one request to the next.
    """

    def __init__(self, pause: float = 0) -> None:
        self._pause = pause
        self._next_request = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = USER_AGENT
        # A range counts the bytes as they are sent, so they must be sent as they are stored.
        self._session.headers["Accept-Encoding"] = "identity"
        self._session.mount("http://", HTTPAdapter(max_retries=_RETRY))
        self._session.mount("https://", _SystemTrustAdapter(max_retries=_RETRY))

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def download(
        self, url: str, path: Path, progress: Progress = silent, *, step: str = "", token: str | None = None
    ) -> None:
        """Save `url` as `path`, which appears only when it is whole. What came so far is kept for the next call.

        Args:
            step: the name under which progress is reported.
            token: a bearer token. It goes to the host in `url`, and not to one that it redirects to.

        Raises:
            DownloadError: if the server refuses, cannot be reached or keeps breaking off.
        """
        path.parent.mkdir(parents=True, exist_ok=True)
        transfer = _Transfer(path, step or f"Downloading {path.name}", progress)
        auth = _BearerToken(token) if token else None
        try:
            self._complete(url, transfer, auth)
        except requests.RequestException as error:
            raise _worded(error) from error

    def _complete(self, url: str, transfer: "_Transfer", auth: AuthBase | None) -> None:
        furthest = transfer.size
        fruitless = 0
        while fruitless < _FRUITLESS_TRIES:
            with self._request(url, transfer.range_headers(), auth) as response:
                if transfer.receive(response):
                    return
            if transfer.size > furthest:
                furthest = transfer.size
            else:
                fruitless += 1
        raise DownloadError("the connection kept breaking off")

    def _request(self, url: str, headers: dict[str, str], auth: AuthBase | None) -> requests.Response:
        time.sleep(max(self._next_request - time.monotonic(), 0))
        self._next_request = time.monotonic() + self._pause
        timeout = (_CONNECT_SECONDS, _READ_SECONDS)
        return self._session.get(url, headers=headers, auth=auth, stream=True, timeout=timeout)


class _Transfer:
    """A file on its way: the bytes so far, and the server's name for the edition that they are from."""

    def __init__(self, path: Path, step: str, progress: Progress) -> None:
        self._path = path
        self._part = path.with_name(f"{path.name}.part")
        self._validator = path.with_name(f"{path.name}.validator")
        self._step = step
        self._progress = progress

    @property
    def size(self) -> int:
        return self._part.stat().st_size if self._part.exists() else 0

    def range_headers(self) -> dict[str, str]:
        """Ask for the rest. If-Range makes the server start again if the file has changed meanwhile."""
        if not self.size or not self._validator.exists():
            return {}
        return {"Range": f"bytes={self.size}-", "If-Range": self._validator.read_text("utf-8")}

    def receive(self, response: requests.Response) -> bool:
        """Store the response's body. Returns whether the file is now whole and in its place."""
        if self._is_wrong_range(response):
            self._discard()
            return False
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            self._start_again(response)
        try:
            self._append(response)
        except requests.RequestException:
            return False
        self._part.replace(self._path)
        self._discard()
        return True

    def _is_wrong_range(self, response: requests.Response) -> bool:
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            return response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        sent = response.headers.get("Content-Range")
        return sent is not None and not sent.startswith(f"bytes {self.size}-")

    def _start_again(self, response: requests.Response) -> None:
        self._discard()
        edition = response.headers.get("ETag") or response.headers.get("Last-Modified")
        as_stored = response.headers.get("Content-Encoding", "identity") == "identity"
        if edition and as_stored:
            self._validator.write_text(edition, "utf-8")

    def _append(self, response: requests.Response) -> None:
        length = response.headers.get("Content-Length", "")
        total = self.size + (int(length) if length.isdecimal() else 0)
        with self._part.open("ab") as file:
            for block in response.iter_content(_BLOCK_BYTES):
                file.write(block)
                total = max(total, file.tell())
                if total > MAX_DOWNLOAD_BYTES:
                    break
                self._progress(self._step, file.tell(), total)
        if total > MAX_DOWNLOAD_BYTES:
            self._discard()
            raise DownloadError(f"the file is over the limit of {MAX_DOWNLOAD_BYTES // 10**9} GB")

    def _discard(self) -> None:
        self._part.unlink(missing_ok=True)
        self._validator.unlink(missing_ok=True)


class _SystemTrustAdapter(HTTPAdapter):
    """Trusts what the system trusts, such as a firm's own certificate authority."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {**pool, "ssl_context": self._context}

    @cached_property
    def _context(self) -> ssl.SSLContext:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@dataclass(repr=False)
class _BearerToken(AuthBase):
    """requests drops this header itself when a redirect leaves the host."""

    token: str

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request


def _worded(error: requests.RequestException) -> DownloadError:
    if error.response is not None:
        status = error.response.status_code
        return DownloadError(f"it answered HTTP {status}", status)
    if isinstance(error, requests.exceptions.SSLError):
        return DownloadError("no secure connection could be made; its certificate may not be trusted here")
    return DownloadError("the connection failed")
