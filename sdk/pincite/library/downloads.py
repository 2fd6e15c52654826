"""Get publishers' files politely, or take them from a mirror."""

import re
from collections import Counter
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.robotparser import RobotFileParser

from pincite.common.http import USER_AGENT, DownloadError, HttpClient
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.law.sources import Unavailable

_PAUSE_SECONDS = 0.5
_REFUSALS_BEFORE_GIVING_UP = 3
# Windows' rule, kept everywhere so that a mirror can be copied to any machine.
_NOT_IN_A_FILE_NAME = re.compile(r'[\\:*?"<>|\x00-\x1f]')


class Missing(Unavailable):
    """The publisher or the mirror has no such file."""


class NotOffered(Unavailable):
    """No publisher lets a program download it, so another try is of no use."""


class Downloads(AbstractContextManager["Downloads"]):
    """The files of one fetch. A mirror, like the download folder, holds https://host/path at host/path.

    Args:
        folder: where files are downloaded to.
        mirror: a folder or an address to use in place of the publishers.
        keep: whether the files stay in `folder` once they have been read.
    """

    def __init__(self, folder: Path, mirror: str | None, *, keep: bool) -> None:
        self._folder = folder
        self._keep = keep
        self._mirror_url: str | None = None
        self._mirror_folder: Path | None = None
        if mirror and mirror.lower().startswith(("http://", "https://")):
            self._mirror_url = mirror.rstrip("/")
        elif mirror:
            self._mirror_folder = Path(mirror).expanduser()
            if not self._mirror_folder.is_dir():
                raise InputError(f"The mirror {mirror} is neither a folder nor an http or https address.")
        self._client = HttpClient(pause=0 if mirror else _PAUSE_SECONDS)
        self._refusals: Counter[str] = Counter()
        self._robots: dict[str, RobotFileParser] = {}

    def __exit__(self, *_: object) -> None:
        self._client.__exit__()

    def get(self, url: str, progress: Progress = silent, *, afresh: bool = False) -> Path:
        """Return the file at `url`. One that was downloaded before is used again, unless `afresh` is set."""
        place = _place(url)
        if self._mirror_folder:
            if not (self._mirror_folder / place).is_file():
                raise Missing(f"the mirror has no {place}")
            return self._mirror_folder / place
        path = self._folder / place
        if afresh or not path.is_file():
            self._download(url, place, progress)
        return path

    def require_allowed(self, url: str) -> None:
        """Obey the robots.txt of a site that is made for readers, not for bulk downloads."""
        if self._mirror_url or self._mirror_folder:
            return
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            self._robots[address] = self._read_robots(address)
        if not self._robots[address].can_fetch(USER_AGENT, url):
            raise NotOffered(f"{urlsplit(url).hostname} does not let programs download it")

    def release(self, path: Path, *, damaged: bool = False) -> None:
        """The file has been read. A damaged one is never kept, or it would be taken for whole next time."""
        if not self._mirror_folder and (damaged or not self._keep):
            path.unlink(missing_ok=True)

    def _download(self, url: str, place: str, progress: Progress) -> None:
        host = place.partition("/")[0]
        if self._refusals[host] >= _REFUSALS_BEFORE_GIVING_UP:
            raise Unavailable(f"{host} keeps refusing or not answering, so it was not asked again")
        source = host
        if self._mirror_url:
            source = "the mirror"
            url = f"{self._mirror_url}/{quote(place, safe='/@')}"
        try:
            self._client.download(url, self._folder / place, progress)
        except DownloadError as error:
            if error.is_missing:
                raise Missing(f"{source} was asked, but {error}") from error
            self._refusals[host] += 1
            raise Unavailable(f"{source} was asked, but {error}") from error
        self._refusals[host] = 0

    def _read_robots(self, address: str) -> RobotFileParser:
        rules = RobotFileParser()
        try:
            path = self.get(address, afresh=True)
        except Missing:
            rules.parse([])  # a site without the file allows everything
            return rules
        rules.parse(path.read_text("utf-8-sig", errors="replace").splitlines())
        self.release(path)
        return rules


def _place(url: str) -> str:
    """Where a mirror keeps the file, such as "static.case.law/us/436/CasesMetadata.json"."""
    parts = urlsplit(url)
    path = unquote(parts.path or "/")
    if path.endswith("/"):
        path += "index.html"
    place = f"{parts.hostname}{path}{quote(parts.query, safe='')}"
    if parts.scheme not in ("http", "https") or not parts.hostname or ".." in place.split("/"):
        raise Unavailable("its link is not a web address")
    if _NOT_IN_A_FILE_NAME.search(place):
        raise Unavailable("its link cannot be kept as a file's name")
    return place
