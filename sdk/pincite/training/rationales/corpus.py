"""Read and encode what the rationale model is trained on. The encoder stays frozen, so this is done once."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import dataclasses

from pincite.common.json_lines import read_rows
from pincite.common.paths import ASSETS
from pincite.common.progress import Progress
from pincite.datasets.judgments import read_judgments
from pincite.datasets.records import JudgmentRow, LabelledText, read_provisions
from pincite.errors import InputError
from pincite.law.body import Law
from pincite.law.draft import Draft
from pincite.law.jurisdictions import may_suggest
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.suggesting.rationales.paragraphs import Facts
from pincite.text.terms import Floats, Vocabulary, stem_ids, term_ids
from pincite.training.citations.cutting import stable_hash
from pincite.training.encoder import TunableEncoder
from pincite.training.run import Run
from pincite.training.settings import STRICT, Files, SomeFiles

LAW: Law = "echr"
"""The law that the rationale model is trained for."""

_PATTERNS = (*sorted((ASSETS / "training/convention").glob("*.jsonl")), ASSETS / "training/not-federal/not-law.jsonl")
_FEWEST_EXAMPLES = 8
_FEWEST_TEXTS_A_TERM = 4


@dataclasses.dataclass(frozen=True, config=STRICT)
class RationaleSources:
    cases: SomeFiles
    convention: Path
    dev: Path | None = None
    """Without it: the dev file of an ecthr_cases zip, or one case in six."""
    patterns: Files = _PATTERNS

    @property
    def files(self) -> list[Path]:
        return [*self.cases, self.convention, *filter(None, [self.dev]), *self.patterns]


@dataclass(frozen=True, repr=False)
class Example:
    draft: Draft
    facts: Facts
    articles: Floats
    judgment: JudgmentRow | None
    """None for a model-written text."""

    @property
    def rationales(self) -> Floats:
        silver = self.judgment.silver_rationales if self.judgment else ()
        return np.isin(np.arange(len(self.facts)), silver).astype(np.float32)


@dataclass(frozen=True, repr=False)
class Corpus:
    articles: list[ProvisionRow]
    vocabulary: Vocabulary
    train: list[Example]
    dev: list[Example]


Labelled = JudgmentRow | LabelledText


def prepare(sources: RationaleSources, encoder: TunableEncoder, run: Run) -> Corpus:
    progress = run.progress
    rows = [row for row in read_provisions(sources.convention) if may_suggest(LAW, row.id)]
    train, dev = _split(sources, progress)
    counts = Counter(article for row in train for article in _labels(row))
    articles = [row for row in rows if row.status == IN_FORCE and counts[row.id] >= _FEWEST_EXAMPLES]
    if len(articles) < 2:
        raise InputError(f"Training needs two articles of {sources.convention} with {_FEWEST_EXAMPLES} examples each.")
    drafts = []
    for row in train + dev:
        drafts.append(Draft.of_paragraphs(row.facts if isinstance(row, JudgmentRow) else [row.text]))
        progress("Reading the facts", len(drafts), len(train + dev))
    texts = [paragraph.words.text for draft in drafts for paragraph in draft.paragraphs]
    pooled = encoder.pool_distributed(texts, run, "Encoding paragraphs")
    ids = [article.id for article in articles]
    truth = np.array([[article in _labels(row) for article in ids] for row in train + dev], dtype=np.float32)
    owners = np.repeat(np.arange(len(drafts)), [len(draft.paragraphs) for draft in drafts])
    labels = [np.flatnonzero(truth[owner]).tolist() for owner in owners[owners < len(train)]]
    encoder.start_projection(pooled[: len(labels)], labels)
    run.processes.broadcast(encoder.projection.parameters())
    with torch.no_grad():
        vectors = np.split(encoder.project(pooled).cpu().numpy(), np.flatnonzero(np.diff(owners)) + 1)
    vocabulary = _vocabulary(drafts[: len(train)])
    examples = [
        Example(
            draft, Facts.of(draft, own, vocabulary.ids, ids), alleged, row if isinstance(row, JudgmentRow) else None
        )
        for draft, own, alleged, row in zip(drafts, vectors, truth, train + dev, strict=True)
    ]
    return Corpus(articles, vocabulary, examples[: len(train)], examples[len(train) :])


def _split(sources: RationaleSources, progress: Progress) -> tuple[list[Labelled], list[Labelled]]:
    cases = [case for path in sources.cases for case in read_judgments(path, "train", progress)]
    dev_files = [sources.dev] if sources.dev else [path for path in sources.cases if path.suffix.lower() == ".zip"]
    dev = [case for path in dev_files for case in read_judgments(path, "dev", progress)]
    dev = dev or [case for case in cases if _held_out(case.case_no, 6)]
    dev_numbers = {case.case_no for case in dev}
    cases = [case for case in cases if case.case_no not in dev_numbers]
    if not cases or not dev:
        raise InputError("There are too few cases: training needs some to learn from and others to choose on.")
    patterns = [row for path in sources.patterns for row in read_rows(path, LabelledText)]
    return (
        [*cases, *(row for row in patterns if not _held_out(row.text, 5))],
        [*dev, *(row for row in patterns if _held_out(row.text, 5))],
    )


def _held_out(key: str, one_in: int) -> bool:
    return stable_hash(key) % one_in == 0


def _labels(row: Labelled) -> tuple[str, ...]:
    return row.allegedly_violated_articles if isinstance(row, JudgmentRow) else row.labels


def _vocabulary(drafts: list[Draft]) -> Vocabulary:
    """Without numbers: years and sums say when and where, not what."""
    digits = str.maketrans("", "", "0123456789")
    texts = (" ".join(paragraph.words.text for paragraph in draft.paragraphs).translate(digits) for draft in drafts)
    ids, counts = np.unique(np.concatenate([np.unique(term_ids(stem_ids(text))) for text in texts]), return_counts=True)
    kept = counts >= min(_FEWEST_TEXTS_A_TERM, counts.max())
    rarity = (np.log(len(drafts) / counts[kept]) + 1) / (np.log(len(drafts)) + 1)
    return Vocabulary(ids[kept], (np.round(rarity * 255) / 255).astype(np.float32))
