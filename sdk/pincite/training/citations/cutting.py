"""Read a corpus of opinions once, a row at a time, into the files that a citation run works from."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, fields
from math import ceil
from pathlib import Path

import numpy as np
from pydantic import dataclasses

from pincite.common.json_lines import first_fields, read_rows
from pincite.common.paths import ASSETS
from pincite.common.progress import Progress, silent
from pincite.datasets.passages import CutOpinion
from pincite.datasets.records import LabelledText, read_provisions
from pincite.law.bodies import authority_id
from pincite.law.body import Law
from pincite.law.cases.records import OpinionRow
from pincite.law.jurisdictions import may_suggest
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.library.records import OpinionInPassages
from pincite.library.writing import writing
from pincite.packs.inventory import inventory_line, pack_inventory
from pincite.training.citations.store import PassageStore
from pincite.training.settings import STRICT, Files, Settings, SomeFiles

LAW: Law = "us"
"""The law that the citation model is trained for."""

_EVERYDAY_PATTERNS = tuple(sorted(ASSETS.glob("training/everyday/*.jsonl")))
_STARTER_STORIES = tuple(sorted(ASSETS.glob("training/stories/*.jsonl")))
_STARTER_NOT_LAW = (ASSETS / "training/not-federal/not-law.jsonl",)
_STARTER_PATTERNS = (
    *sorted(ASSETS.glob("training/fact-patterns/*.jsonl")),
    *sorted(set(ASSETS.glob("training/not-federal/*.jsonl")).difference(_STARTER_NOT_LAW)),
)
_ONE_CASE_IN = 10
_MOST_HELD_OUT_CASES = 600
# About as many as a user's library holds. More would only slow its searches.
_MOST_LIBRARY_CASES = 4000


@dataclasses.dataclass(frozen=True, config=STRICT)
class Sources:
    """The files that the citation model learns from."""

    opinions: SomeFiles
    provisions: SomeFiles
    dev: Files = ()
    """Opinions or labelled passages to choose on. Without it, one case in ten is held out."""
    patterns: Files = _STARTER_PATTERNS
    """Labelled fact patterns. One with no labels raises only state law."""
    dev_patterns: Files | None = None
    """Fact patterns in the proportions that users bring them, to fit the scorer on."""
    stories: Files | None = None
    """Longer texts, labelled with every provision that each raises, to fit the confidence on."""
    not_law: Files | None = None
    """Texts that raise no law at all."""

    def __post_init__(self) -> None:
        # Pincite's own texts go only with its own patterns.
        defaults = {"dev_patterns": _EVERYDAY_PATTERNS, "stories": _STARTER_STORIES, "not_law": _STARTER_NOT_LAW}
        for name, files in defaults.items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, files if self.patterns == _STARTER_PATTERNS else ())

    @property
    def files(self) -> list[Path]:
        """All of them, for the run's record."""
        files: list[Path] = []
        for field in fields(self):
            files += getattr(self, field.name)
        return files

    @property
    def dev_passages(self) -> list[Path]:
        """The dev files that hold labelled passages."""
        return [file for file in self.dev if "labels" in first_fields(file)]

    @property
    def dev_opinions(self) -> list[Path]:
        """The dev files that hold whole opinions."""
        return [file for file in self.dev if file not in self.dev_passages]

    def provision_rows(self, progress: Progress = silent) -> Iterator[ProvisionRow]:
        """Yield the rows of every provisions file."""
        for file in self.provisions:
            yield from read_provisions(file, progress)


@dataclass(frozen=True)
class CutCorpus:
    """The folder that a corpus was cut into."""

    folder: Path

    @property
    def train(self) -> Path:
        """The `PassageStore` of the training opinions."""
        return self.folder / "train.sqlite"

    @property
    def dev(self) -> Path:
        """The `PassageStore` of the dev opinions."""
        return self.folder / "dev.sqlite"

    @property
    def library(self) -> Path:
        """The law's text and some of the training opinions, to fit the scorer that is used with a library."""
        return self.folder / "library.sqlite"

    @property
    def inventory(self) -> Path:
        """Every provision and its subdivisions, as a pack stores them."""
        return self.folder / "inventory.tsv.xz"


class Citable:
    """The possible labels: provisions in force, and any of a body whose text was not given, such as the C.F.R."""

    def __init__(self) -> None:
        self._in_force: set[str] = set()
        self._bodies_with_text: set[str] = set()

    def add(self, row: ProvisionRow) -> None:
        """Take note of a row of a provisions file."""
        if authority := authority_id(row.id):
            self._bodies_with_text.add(authority.body.key)
        if row.status == IN_FORCE and may_suggest(LAW, row.id):
            self._in_force.add(row.id)

    def lacks_text(self, provision: str) -> bool:
        """Whether it may be a label, though nothing is known of it but its id."""
        authority = authority_id(provision)
        if authority is None or not may_suggest(LAW, provision):
            return False
        return authority.body.key not in self._bodies_with_text

    def __contains__(self, provision: object) -> bool:
        return provision in self._in_force or self.lacks_text(str(provision))


def cut_corpus(sources: Sources, settings: Settings, into: CutCorpus, progress: Progress) -> None:
    """Cut every opinion into passages, and store them."""
    # Reading every row here first also finds a bad line before the slow work.
    shuffled_cases = sorted({row.case_id for row in _opinions(sources.opinions, progress)}, key=_shuffling_key)
    held_out = _held_out(sources, shuffled_cases)
    in_library = set(shuffled_cases[-_MOST_LIBRARY_CASES:])
    random = np.random.default_rng(settings.seed)
    with (
        closing(PassageStore(into.train)) as train,
        closing(PassageStore(into.dev)) as dev,
        writing(into.library, shared=False) as library,
    ):
        citable = Citable()
        inventory = {}
        for row in sources.provision_rows(progress):
            library.add(row)
            citable.add(row)
            if may_suggest(LAW, row.id):
                inventory[row.id] = inventory_line(row)
        into.inventory.write_bytes(pack_inventory(inventory.values()))

        for opinion in _opinions(sources.opinions, progress):
            if opinion.case_id not in held_out:
                cut = CutOpinion(opinion)
                passages = cut.passages(settings.context)
                negative = cut.random_sentences(random) if settings.dense_head else ""
                train.add(opinion, passages, citable, negative)
                if opinion.case_id in in_library:
                    library.add(OpinionInPassages(opinion, passages))
            elif not sources.dev:
                dev.add(opinion, CutOpinion(opinion).passages(settings.context), citable)
        for opinion in _opinions(sources.dev_opinions, progress):
            dev.add(opinion, CutOpinion(opinion).passages(settings.context), citable)
        train.finish()
        dev.finish()


def stable_hash(text: str) -> int:
    """Return a hash that is the same in every process, as Python's own is not."""
    return zlib.crc32(text.encode())


def _shuffling_key(case_id: str) -> tuple[int, str]:
    return stable_hash(case_id), case_id


def _opinions(files: Iterable[Path], progress: Progress) -> Iterator[OpinionRow]:
    for file in files:
        yield from read_rows(file, OpinionRow, progress)


def _held_out(sources: Sources, shuffled_cases: list[str]) -> set[str | None]:
    """The ids of the cases that are kept out of training."""
    if not sources.dev:
        count = min(ceil(len(shuffled_cases) / _ONE_CASE_IN), _MOST_HELD_OUT_CASES)
        return set(shuffled_cases[:count])
    cases: set[str | None] = {opinion.case_id for opinion in _opinions(sources.dev_opinions, silent)}
    for file in sources.dev_passages:
        cases.update(row.case_id for row in read_rows(file, LabelledText))
    return cases
