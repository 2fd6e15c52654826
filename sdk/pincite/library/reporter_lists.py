"""`pincite library fetch reporters`: the Caselaw Access Project's lists of the cases in each volume."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from pydantic import TypeAdapter

from pincite.common.json_lines import Required, Row
from pincite.errors import InputError
from pincite.law.cases.facts import KnownCase
from pincite.law.cases.reported import find_reports
from pincite.law.cases.volumes import place_of
from pincite.law.sources import Unavailable
from pincite.library.downloads import Downloads
from pincite.library.publishers import CASELAW, listed_entries, read_file, reporter_folder
from pincite.library.sources.caselaw import CaseEntry
from pincite.library.volume_lists import ListedVolume

FEDERAL_REPORTERS = ("F.3d", "F.2d", "F. Supp. 3d", "F. Supp. 2d", "F. Supp.", "F. App'x", "F.", "U.S.")
"""What is fetched unless others are chosen, in the order in which a brief is likely to need them."""

_CAPTION_CHARACTERS = 300
_FOLDER_NAME = re.compile(r"[\w-]+")


class _Volume(Row):
    volume_number: Required
    volume_folder: str | None = None


_VOLUMES = TypeAdapter(list[_Volume])


def require_reporters(reporters: Collection[str]) -> None:
    """Raise an `InputError` unless each can be a reporter's name."""
    if not all(_FOLDER_NAME.fullmatch(reporter_folder(reporter)) for reporter in reporters):
        raise InputError('Give reporters by their abbreviations, such as: --reporters "F.3d,F. Supp. 2d"')


def list_addresses(downloads: Downloads, reporter: str, volumes: Collection[int]) -> dict[str, str]:
    """Return the address of each volume's list by the volume's name, the newest first. No `volumes` means all."""
    folder = f"{CASELAW}/{reporter_folder(reporter)}"
    addresses = {}
    for volume in reversed(read_file(downloads, f"{folder}/VolumesMetadata.json", _read_volumes)):
        name = volume.volume_folder or volume.volume_number
        is_chosen = not volumes or (volume.volume_number.isdecimal() and int(volume.volume_number) in volumes)
        if is_chosen and _FOLDER_NAME.fullmatch(name):
            addresses[f"{name} {reporter}"] = f"{folder}/{name}/CasesMetadata.json"
    return addresses


def read_list(downloads: Downloads, address: str) -> ListedVolume:
    """Return the volume whose list is at an address."""
    by_volume = defaultdict(list)
    for entry in read_file(downloads, address, listed_entries):
        case = _as_listed(entry)
        place = place_of(case.citation) if case else None
        if case and place:
            by_volume[place.volume, place.reporter].append(case)
    if not by_volume:
        raise Unavailable("its list holds no case")
    # A stray entry may carry another volume's citation, and must not pass for the whole of that volume.
    volume, reporter = max(by_volume, key=lambda key: len(by_volume[key]))
    return ListedVolume(volume, reporter, tuple(by_volume[volume, reporter]))


def _read_volumes(path: Path) -> list[_Volume]:
    return _VOLUMES.validate_json(path.read_bytes())


def _as_listed(entry: CaseEntry) -> KnownCase | None:
    citations = [report.citation for cite in entry.reported_as for report in find_reports(cite)[:1]]
    place = place_of(citations[0]) if citations else None
    if place is None:
        return None
    year = re.search(r"\d{4}", entry.decision_date)
    last_page = int(entry.last_page) if entry.last_page and entry.last_page.isdecimal() else 0
    return KnownCase(
        key=f"cap:{entry.id}",
        name=entry.name_abbreviation,
        citation=str(place),
        parallel=tuple(citations[1:]),
        court=entry.court.name_abbreviation,
        year=int(year[0]) if year else None,
        last_page=last_page if last_page >= place.page else None,
        caption=(entry.name or "")[:_CAPTION_CHARACTERS],
    )
