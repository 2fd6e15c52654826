"""Get publishers' files politely, or take them from a mirror."""

import re
import time
from collections import Counter
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from pincite.errors import InputError
from pincite.progress import Progress, silent

MAX_DOWNLOAD_BYTES = 2_000_000_000

_PAUSE_SECONDS = 0.5
_TIMEOUT_SECONDS = (15, 60)
_RESUMPTIONS = 4
_REFUSALS_BEFORE_GIVING_UP = 3
# Windows' rule, kept everywhere so that a mirror can be copied to any machine.
_NOT_IN_A_FILE_NAME = re.compile(r'[\\:*?"<>|\x00-\x1f]')
_RETRY = Retry(
    total=4,
    connect=1,
    backoff_factor=1,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    retry_after_max=300,
)


class Unavailable(Exception):
    """One file could not be had. The fetch goes on with the rest."""


class Downloads(AbstractContextManager["Downloads"]):
    """A mirror, like the download folder, holds https://host/path at host/path."""

    def __init__(self, folder: Path, mirror: str | None, *, keep: bool) -> None:
        self._folder, self._keep = folder, keep
        self._mirror_url = mirror.rstrip("/") if mirror and mirror.lower().startswith(("http://", "https://")) else None
        self._mirror_folder = Path(mirror).expanduser() if mirror and not self._mirror_url else None
        if self._mirror_folder and not self._mirror_folder.is_dir():
            raise InputError(f"The mirror {mirror} is neither a folder nor an http or https address.")
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": f"pincite/{version('pincite')}", "Accept-Encoding": "identity"})
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        self._refusals: Counter[str] = Counter()
        self._last_request = 0.0

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(self, url: str, progress: Progress = silent, *, afresh: bool = False) -> Path:
        place = _place(url)
        if self._mirror_folder:
            if not (self._mirror_folder / place).is_file():
                raise Unavailable(f"the mirror has no {place}")
            return self._mirror_folder / place
        path, host = self._folder / place, place.partition("/")[0]
        if path.is_file() and not afresh:
            return path
        if self._refusals[host] >= _REFUSALS_BEFORE_GIVING_UP:
            raise Unavailable(f"{host} keeps refusing or not answering, so it was not asked again")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._download(f"{self._mirror_url}/{quote(place, safe='/@')}" if self._mirror_url else url, path, progress)
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            self._refusals[host] += status not in (404, 410)
            source = "the mirror" if self._mirror_url else host
            raise Unavailable(
                f"{source} answered HTTP {status}" if status else f"the connection to {source} failed"
            ) from error
        self._refusals[host] = 0
        return path

    def release(self, path: Path, *, damaged: bool = False) -> None:
        """The file has been read. A damaged one is never kept, or it would be taken for whole next time."""
        if not self._mirror_folder and (damaged or not self._keep):
            path.unlink(missing_ok=True)

    def _download(self, url: str, path: Path, progress: Progress) -> None:
        part, validator = path.with_name(f"{path.name}.part"), path.with_name(f"{path.name}.validator")
        for attempts_left in reversed(range(_RESUMPTIONS)):
            if not self._mirror_url:
                time.sleep(max(self._last_request + _PAUSE_SECONDS - time.monotonic(), 0))
            self._last_request = time.monotonic()
            # If-Range makes the server start again if the file has changed since the first part came.
            resumes = part.exists() and validator.exists() and validator.read_text("utf-8")
            headers = {"Range": f"bytes={part.stat().st_size}-", "If-Range": resumes} if resumes else {}
            with self._session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                if response.status_code == 416 and attempts_left:
                    part.unlink()
                    continue
                response.raise_for_status()
                edition = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
                validator.write_text(edition, "utf-8")
                try:
                    _save(response, part, f"Downloading {path.name}", progress)
                    break
                except requests.RequestException:
                    if not attempts_left:
                        raise
        validator.unlink()
        part.replace(path)


def _save(response: requests.Response, part: Path, step: str, progress: Progress) -> None:
    with part.open("ab" if response.status_code == 206 else "wb") as file:
        size = file.tell() + int(response.headers.get("Content-Length", 0))
        for block in response.iter_content(1 << 14):
            file.write(block)
            if max(size, file.tell()) > MAX_DOWNLOAD_BYTES:
                raise Unavailable(f"it is over the limit of {MAX_DOWNLOAD_BYTES // 10**9} GB")
            progress(step, file.tell(), max(size, file.tell()))


def _place(url: str) -> str:
    parts = urlsplit(url)
    path = unquote(parts.path or "/")
    place = f"{parts.hostname}{path}{'index.html' if path.endswith('/') else ''}{quote(parts.query, safe='')}"
    if parts.scheme not in ("http", "https") or not parts.hostname or ".." in place.split("/"):
        raise Unavailable("its link is not a web address")
    if _NOT_IN_A_FILE_NAME.search(place):
        raise Unavailable("its link cannot be kept as a file's name")
    return place
