"""Where the Office of the Law Revision Counsel keeps the Code."""

import re
from collections.abc import Sequence

from pincite.law.sources import Downloader, Unavailable

_DOWNLOAD_PAGE = "https://uscode.house.gov/download/download.shtml"
_RELEASE = re.compile(rb"releasepoints/us/pl/(\d+)/(\w+)/xml_usc\w+(?:@|%40)\d+-\w+\.zip")


def release_archives(downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
    """Return the address of the current release's zip of each title, or of the whole Code if none is chosen."""
    parts = {f"Title {title}": f"{title:02d}" for title in titles}
    return archives_of(downloader, parts or {"The U.S. Code": "All"})


def archives_of(downloader: Downloader, parts: dict[str, str]) -> dict[str, str]:
    """Return, under the same names, the address of the current release's zip of each part, such as "42" or "28a"."""
    page = downloader.get(_DOWNLOAD_PAGE, afresh=True)
    release = _RELEASE.search(page.read_bytes())
    downloader.release(page)
    if release is None:
        raise Unavailable("the publisher's download page links no release")
    congress = release[1].decode()
    law = release[2].decode()
    folder = f"{_DOWNLOAD_PAGE.rpartition('/')[0]}/releasepoints/us/pl/{congress}/{law}"
    return {name: f"{folder}/xml_usc{part}@{congress}-{law}.zip" for name, part in parts.items()}
