"""Read a corpus of opinions once, a row at a time, into the files that a citation run works from."""

import zlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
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
_STARTER_PATTERNS = tuple(
    file for folder in ("fact-patterns", "not-federal") for file in sorted(ASSETS.glob(f"training/{folder}/*.jsonl"))
)
_MOST_HELD_OUT_CASES = 600


@dataclasses.dataclass(frozen=True, config=STRICT)
class Sources:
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
        """Pincite's own dev patterns go only with its own patterns."""
        if self.dev_patterns is None:
            return _EVERYDAY_PATTERNS if self.patterns == _STARTER_PATTERNS else ()
        return self.dev_patterns

    @property
    def files(self) -> list[Path]:
        return [*self.opinions, self.provisions, *filter(None, [self.dev]), *self.patterns, *self.everyday]

    @property
    def dev_is_labelled(self) -> bool:
        return self.dev is not None and "labels" in first_fields(self.dev)


@dataclass(frozen=True)
class CutCorpus:
    folder: Path

    @property
    def train(self) -> Path:
        return self.folder / "train.sqlite"

    @property
    def dev(self) -> Path:
        return self.folder / "dev.sqlite"

    @property
    def library(self) -> Path:
        """The Code and the training opinions, to fit the scorer that is used with a library."""
        return self.folder / "library.sqlite"


def cut_corpus(sources: Sources, settings: Settings, into: CutCorpus, progress: Progress) -> None:
    is_held_out, random = _held_out(sources, progress), np.random.default_rng(settings.seed)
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
        for file in sources.opinions:
            for opinion in read_rows(file, OpinionRow, progress):
                if not is_held_out(opinion.case_id):
                    cut = CutOpinion(opinion)
                    passages = cut.passages(settings.context)
                    train.add(opinion, passages, in_force, cut.random_sentences(random) if settings.dense_head else "")
                    library.add(OpinionInPassages(opinion, passages))
                elif not sources.dev:
                    dev.add(opinion, CutOpinion(opinion).passages(settings.context), in_force)
        if sources.dev and not sources.dev_is_labelled:
            for opinion in read_rows(sources.dev, OpinionRow, progress):
                dev.add(opinion, CutOpinion(opinion).passages(settings.context), in_force)
        train.finish()
        dev.finish()


def _held_out(sources: Sources, progress: Progress) -> Callable[[str], bool]:
    """Reading every row here first also finds a bad line before the slow work."""
    rows = (row for file in sources.opinions for row in read_rows(file, OpinionRow, progress))
    hashes = np.unique(np.fromiter((stable_hash(row.case_id) for row in rows), np.uint32))
    if sources.dev:
        dev = read_rows(sources.dev, LabelledText) if sources.dev_is_labelled else read_rows(sources.dev, OpinionRow)
        return {row.case_id for row in dev}.__contains__
    last = hashes[min((len(hashes) - 1) // 10, _MOST_HELD_OUT_CASES)] if len(hashes) else 0
    return lambda case_id: bool(stable_hash(case_id) <= last)


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode())
