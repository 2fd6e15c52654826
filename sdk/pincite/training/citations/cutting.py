"""Read a corpus of opinions once, a row at a time, into the files that a citation run works from."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
from pydantic import dataclasses

from pincite.common.json_lines import first_fields, read_rows
from pincite.common.paths import ASSETS
from pincite.common.progress import Progress
from pincite.datasets.passages import CutOpinion
from pincite.datasets.records import LabelledText, read_provisions
from pincite.law.body import Law
from pincite.law.cases.records import OpinionRow
from pincite.law.jurisdictions import may_suggest
from pincite.law.records import IN_FORCE
from pincite.library.records import OpinionInPassages
from pincite.library.writing import writing
from pincite.training.citations.store import PassageStore
from pincite.training.settings import STRICT, Files, Settings, SomeFiles

LAW: Law = "us"
"""The law that the citation model is trained for."""

_EVERYDAY_PATTERNS = tuple(sorted(ASSETS.glob("training/everyday/*.jsonl")))
_STARTER_PATTERNS = (
    *sorted(ASSETS.glob("training/fact-patterns/*.jsonl")),
    *sorted(ASSETS.glob("training/not-federal/*.jsonl")),
)
_ONE_CASE_IN = 10
_MOST_HELD_OUT_CASES = 600


@dataclasses.dataclass(frozen=True, config=STRICT)
class Sources:
    """The files that the citation model learns from."""

    opinions: SomeFiles
    provisions: Path
    dev: Path | None = None
    """Opinions or labelled passages to choose on. Without it, one case in ten is held out."""
    patterns: Files = _STARTER_PATTERNS
    """Labelled fact patterns. One with no labels raises no federal statute."""
    dev_patterns: Files | None = None
    """Fact patterns in the proportions that users bring them, to fit the scorer on."""

    @property
    def everyday(self) -> tuple[Path, ...]:
        """The dev patterns. Pincite's own go only with its own patterns."""
        if self.dev_patterns is not None:
            return self.dev_patterns
        return _EVERYDAY_PATTERNS if self.patterns == _STARTER_PATTERNS else ()

    @property
    def files(self) -> list[Path]:
        """All of them, for the run's record."""
        dev = [self.dev] if self.dev else []
        return [*self.opinions, self.provisions, *dev, *self.patterns, *self.everyday]

    @property
    def dev_is_labelled(self) -> bool:
        """Whether `dev` holds labelled passages, and not opinions."""
        return self.dev is not None and "labels" in first_fields(self.dev)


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
        """The Code and the training opinions, to fit the scorer that is used with a library."""
        return self.folder / "library.sqlite"


def cut_corpus(sources: Sources, settings: Settings, into: CutCorpus, progress: Progress) -> None:
    """Cut every opinion into passages, and store them."""
    is_held_out = _held_out(sources, progress)
    random = np.random.default_rng(settings.seed)
    with (
        closing(PassageStore(into.train)) as train,
        closing(PassageStore(into.dev)) as dev,
        writing(into.library, shared=False) as library,
    ):
        in_force = set()
        for row in read_provisions(sources.provisions, progress):
            library.add(row)
            if row.status == IN_FORCE and may_suggest(LAW, row.id):
                in_force.add(row.id)
        for opinion in _opinions(sources, progress):
            if not is_held_out(opinion.case_id):
                cut = CutOpinion(opinion)
                passages = cut.passages(settings.context)
                negative = cut.random_sentences(random) if settings.dense_head else ""
                train.add(opinion, passages, in_force, negative)
                library.add(OpinionInPassages(opinion, passages))
            elif not sources.dev:
                dev.add(opinion, CutOpinion(opinion).passages(settings.context), in_force)
        if sources.dev and not sources.dev_is_labelled:
            for opinion in read_rows(sources.dev, OpinionRow, progress):
                dev.add(opinion, CutOpinion(opinion).passages(settings.context), in_force)
        train.finish()
        dev.finish()


def stable_hash(text: str) -> int:
    """Return a hash that is the same in every process, as Python's own is not."""
    return zlib.crc32(text.encode())


def _opinions(sources: Sources, progress: Progress) -> Iterator[OpinionRow]:
    for file in sources.opinions:
        yield from read_rows(file, OpinionRow, progress)


def _held_out(sources: Sources, progress: Progress) -> Callable[[str], bool]:
    """Return what says, of a case's id, whether it is kept out of training."""
    # Reading every row here first also finds a bad line before the slow work.
    hashes = sorted({stable_hash(opinion.case_id) for opinion in _opinions(sources, progress)})
    if sources.dev:
        dev = read_rows(sources.dev, LabelledText) if sources.dev_is_labelled else read_rows(sources.dev, OpinionRow)
        dev_cases = {row.case_id for row in dev}
        return lambda case_id: case_id in dev_cases
    count = min(ceil(len(hashes) / _ONE_CASE_IN), _MOST_HELD_OUT_CASES + 1)
    held_out = set(hashes[:count])
    return lambda case_id: stable_hash(case_id) in held_out
