"""`pincite library fetch`. What is asked for depends on the pack and the options alone, never on a draft."""

from collections.abc import Collection, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Literal

from pincite.common.paths import cache_path, library_path
from pincite.common.progress import Progress, silent
from pincite.datasets.records import Case
from pincite.errors import InputError
from pincite.library.downloads import Downloads, NotOffered, Unavailable
from pincite.library.importing import Changes, store
from pincite.library.lookup import case_name
from pincite.library.publishers import CONVENTION, CaseSource, caselaw_citations, code_archives
from pincite.library.records import Record
from pincite.library.sources import convention, read_sources
from pincite.library.store import Library
from pincite.library.writing import writing
from pincite.packs.contents import Contents
from pincite.packs.loading import pack_folder
from pincite.packs.manifest import Manifest

Part = Literal["code", "convention", "cases"]
PARTS: tuple[Part, ...] = ("code", "convention", "cases")

_TITLES = {*range(1, 55)} - {53}
_CASES_A_COMMIT = 25


def fetch(
    parts: Collection[Part] = PARTS,
    *,
    titles: Sequence[int] = (),
    pack: str | PathLike[str] = "us",
    library: str | PathLike[str] | None = None,
    mirror: str | PathLike[str] | None = None,
    keep: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Changes:
    """Download the law's text into the library.

    Each part is stored as it arrives, so a fetch that is stopped goes on from there when it is run again.
    `titles` limits the Code, and the cases to those behind its sections. `keep` saves the files as a mirror.
    """
    if unknown := set(titles) - _TITLES:
        raise InputError(f"The U.S. Code has no title {min(unknown)}.")
    if not parts or set(parts) - set(PARTS):
        raise InputError(f"Choose what to fetch from: {', '.join(PARTS)}.")
    cases = _prototype_cases(pack, titles) if "cases" in parts else []
    folder = Path(keep) if keep else cache_path() / "downloads"
    with Downloads(folder, str(mirror) if mirror else None, keep=bool(keep)) as downloads:
        # A mirror is only whole if it also gets what this library already has.
        job = _Fetch(Path(library) if library else library_path(), downloads, progress, everything=bool(keep))
        if "code" in parts:
            job.code(titles)
        if "convention" in parts:
            for name, url in zip(("The Convention", "The Convention's first protocol"), CONVENTION, strict=True):
                job.file(name, url)
        job.cases(cases)
    return job.changes


def _prototype_cases(pack: str | PathLike[str], titles: Sequence[int]) -> list[Case]:
    folder = pack_folder(pack)
    if Manifest.read(folder).law != "us":
        return []  # Strasbourg judgments are linked, or imported by the user
    index = Contents.read(folder).index
    numbers: set[int] = set()
    for section, provision in enumerate(index.ids):
        if not titles or int(provision.split()[0]) in titles:
            numbers.update(index.precedent_cases[index.precedents.rows(section)].tolist())
    decisions = {index.cases[number].case_id: index.cases[number] for number in sorted(numbers) if number >= 0}
    # A volume's cases stay together, so that its list is downloaded once.
    return sorted(decisions.values(), key=lambda case: (not case.reports, caselaw_citations(case)))


class _Fetch:
    def __init__(self, path: Path, downloads: Downloads, progress: Progress, *, everything: bool) -> None:
        self._path = path
        self._downloads = downloads
        self._progress = progress
        self._everything = everything
        self.changes = Changes()

    def code(self, titles: Sequence[int]) -> None:
        try:
            archives = code_archives(self._downloads, titles)
        except Unavailable as error:
            self.changes.skipped.append(f"The U.S. Code: {error}.")
            return
        for name, url in archives.items():
            self.file(name, url)

    def file(self, name: str, url: str) -> None:
        """The address names its release, so one that was stored before has nothing new."""
        if self._has_library():
            with Library(self._path) as library:
                if library.has_fetched(url):
                    return
        try:
            file = self._downloads.get(url, self._progress)
        except Unavailable as error:
            self.changes.skipped.append(f"{name}: {error}.")
            return
        try:
            with writing(self._path) as writer:
                if url in CONVENTION:
                    writer.add_all(convention.read(file))
                else:
                    with closing(read_sources([file], self._progress)) as sources:
                        for source in sources:
                            store(source, writer)
                if not writer.provisions:
                    raise InputError(f"{url} holds no provision.")
                writer.mark_fetched(url)
        except InputError as error:
            self._downloads.release(file, damaged=True)
            self.changes.skipped.append(f"{name}: {error}")
        else:
            self._downloads.release(file)
            self.changes.include(writer)

    def cases(self, cases: list[Case]) -> None:
        if self._has_library():
            with Library(self._path) as library:
                cases = [case for case in cases if not library.has_decision(case)]
        source = CaseSource(self._downloads)
        for first in range(0, len(cases), _CASES_A_COMMIT):
            records: list[Record] = []
            for done, case in enumerate(cases[first : first + _CASES_A_COMMIT], start=first + 1):
                try:
                    records += source.opinions(case)
                except NotOffered as reason:
                    self.changes.not_offered.setdefault(str(reason), []).append(case_name(case))
                except Unavailable as error:
                    self.changes.skipped.append(f"{case_name(case)}: {str(error).rstrip('.')}.")
                self._progress("Fetching cases", done, len(cases))
            if records:
                with writing(self._path) as writer:
                    writer.add_all(records)
                self.changes.include(writer)

    def _has_library(self) -> bool:
        return self._path.exists() and not self._everything
