"""What a training run learns from: passages, fact patterns and provision text."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pincite.citations import take_citations
from pincite.citations.citation import section_number
from pincite.corpus.passages import CutOpinion, Passage
from pincite.corpus.reading import first_fields, read_rows
from pincite.corpus.records import IN_FORCE, KIND_ORDER, Case, LabelledText, OpinionRow, ProvisionRow
from pincite.errors import InputError
from pincite.places import ASSETS
from pincite.progress import Progress
from pincite.text.cleaning import clean
from pincite.training.settings import Settings

_EVERYDAY_PATTERNS = tuple(sorted(ASSETS.glob("training/everyday/*.jsonl")))
_STARTER_PATTERNS = tuple(
    file for folder in ("fact-patterns", "not-federal") for file in sorted(ASSETS.glob(f"training/{folder}/*.jsonl"))
)


@dataclass(frozen=True)
class Sources:
    opinions: Sequence[Path]
    provisions: Path
    dev: Path | None = None
    """Opinions or labelled passages to choose on. Without it, one case in ten is held out."""
    patterns: Sequence[Path] = _STARTER_PATTERNS
    """Labelled fact patterns. One with no labels raises no federal statute."""
    dev_patterns: Sequence[Path] = _EVERYDAY_PATTERNS
    """Fact patterns in the proportions that users bring them, to fit the scorer on."""


@dataclass(frozen=True)
class Cited:
    case: Case
    passage: Passage


@dataclass(frozen=True)
class Examples:
    """Every text here has had its citations taken out."""

    code: list[str]
    """The id of every section of the Code, in force or not."""
    sections: list[ProvisionRow]
    cited: list[Cited]
    encoded: list[Cited]
    """The part of `cited` that the encoder reads."""
    patterns: list[LabelledText]
    negatives: list[LabelledText]
    """For the dense head: sentences from opinions that cite none of its labels."""
    dev: list[LabelledText]
    dev_patterns: list[LabelledText]

    def numbered(self, labels: Iterable[Iterable[str]]) -> list[list[int]]:
        numbers = {section.id: number for number, section in enumerate(self.sections)}
        return [[numbers[label] for label in row if label in numbers] for row in labels]

    def with_all_patterns(self) -> "Examples":
        return replace(self, patterns=self.patterns + self.dev_patterns, dev_patterns=[])


def gather(sources: Sources, settings: Settings, progress: Progress) -> Examples:
    code = {row.id: row for row in read_rows(sources.provisions, ProvisionRow, progress) if section_number(row.id)}
    in_force = {provision: row for provision, row in code.items() if row.status == IN_FORCE}
    patterns = [stripped(row) for path in sources.patterns for row in read_rows(path, LabelledText)]
    everyday = [stripped(row) for path in sources.dev_patterns for row in read_rows(path, LabelledText)]
    random = np.random.default_rng(settings.seed) if settings.dense_head else None
    cited, samples = _cut(sources.opinions, random, progress)
    cited, dev = _split(cited, sources.dev, set(in_force), progress)

    counts = Counter(label for item in cited for label in item.passage.labels if label in in_force)
    if settings.dense_head:
        labels = set(settings.labels) & set(counts) or {label for label, _ in counts.most_common(settings.top_labels)}
        patterns = everyday = []
        dev = [row for row in dev if labels.intersection(row.labels)]
    else:
        labels = set(counts) | {label for row in patterns for label in row.labels if label in in_force}
        patterns, everyday = (
            [row for row in rows if not row.labels or labels.intersection(row.labels)] for rows in (patterns, everyday)
        )
    cited = [item for item in cited if labels.intersection(item.passage.labels)]
    if not cited or not any(labels.intersection(row.labels) for row in dev):
        raise InputError(
            "Too little to train on: both the training and the dev passages must cite sections "
            f"that are in force in {sources.provisions}."
        )
    encoded = representatives(cited, labels, settings.cases_a_section)
    used_cases = {item.case.case_id for item in cited} | {row.case_id for row in dev}
    negatives = [row for row in samples if row.case_id not in used_cases][: len(encoded) // 10]
    return Examples(
        code=sorted(code),
        sections=[in_force[label] for label in sorted(labels)],
        cited=cited,
        encoded=encoded,
        patterns=[row for row in patterns if not _is_held_out(row)],
        negatives=negatives,
        dev=dev,
        dev_patterns=[row for row in patterns if _is_held_out(row)] + everyday,
    )


def stripped(row: LabelledText) -> LabelledText:
    return row.model_copy(update={"text": take_citations(clean(row.text))[1].text})


def representatives(cited: Iterable[Cited], labels: set[str], cases_a_section: int) -> list[Cited]:
    """For each section, the best passage of each case that cites it: the encoder has no time for them all."""
    by_section: dict[str, dict[str, list[Cited]]] = defaultdict(lambda: defaultdict(list))
    for item in cited:
        for label in item.passage.labels:
            if label in labels:
                by_section[label][item.case.case_id].append(item)
    chosen = {}
    for by_case in by_section.values():
        # A case that returns to a section again and again is about that section.
        for items in sorted(by_case.values(), key=len, reverse=True)[:cases_a_section]:
            best = min(items, key=lambda i: (KIND_ORDER[i.passage.kind], not i.passage.in_full))
            chosen[best.case.id, best.passage.start] = best
    return list(chosen.values())


def _cut(
    paths: Iterable[Path], random: np.random.Generator | None, progress: Progress
) -> tuple[list[Cited], list[LabelledText]]:
    cited, samples = [], []
    for path in paths:
        for opinion in read_rows(path, OpinionRow, progress):
            cut = CutOpinion(opinion)
            cited += [Cited(opinion.case(passage.kind), passage) for passage in cut.passages()]
            if random and (text := cut.random_sentences(random)):
                samples.append(LabelledText(text=text, labels=(), case_id=opinion.case_id))
    return cited, samples


def _split(
    cited: list[Cited], dev_file: Path | None, in_force: set[str], progress: Progress
) -> tuple[list[Cited], list[LabelledText]]:
    if dev_file and "labels" in first_fields(dev_file):
        dev = [stripped(row) for row in read_rows(dev_file, LabelledText)]
    else:
        cases = sorted({item.case.case_id for item in cited}, key=_hash)
        held = set(cases[::10])
        held_out = _cut([dev_file], None, progress)[0] if dev_file else [i for i in cited if i.case.case_id in held]
        dev = [
            LabelledText.model_construct(text=i.passage.text, labels=i.passage.labels, case_id=i.case.case_id)
            for i in representatives(held_out, in_force, len(held_out))
        ]
    dev_cases = {row.case_id for row in dev}
    return [item for item in cited if item.case.case_id not in dev_cases], dev


def _is_held_out(pattern: LabelledText) -> bool:
    """Some sections lose all their patterns, so that the scorer also meets claims that nobody wrote one for."""
    if not pattern.labels:
        return _hash(pattern.text) % 3 == 0
    return _hash(pattern.text) % 6 == 0 or _hash(pattern.labels[0]) % 25 == 0


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())
