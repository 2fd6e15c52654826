"""What a citation run learns from: passages, fact patterns and provision text."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from pincite.common.json_lines import read_rows
from pincite.datasets.records import LabelledText, read_provisions
from pincite.errors import InputError
from pincite.law.finding import provision_id, take_citations
from pincite.law.jurisdictions import may_suggest
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.text.cleaning import clean
from pincite.training.citations.cutting import LAW, Sources, stable_hash
from pincite.training.citations.store import CitingPassage, PassageStore
from pincite.training.settings import Settings

_MOST_DEV_PASSAGES = 2000
_PRECEDENTS_A_NEGATIVE = 10
# One in this many of each is held out to fit the scorer on.
_ONE_OUTSIDE_TEXT_IN = 3
_ONE_PATTERN_IN = 6
_ONE_SECTION_IN = 25


@dataclass(frozen=True)
class Examples:
    """All that a run learns from. Every text here has had its citations taken out."""

    code: list[str]
    """The id of every section of the Code, in force or not."""
    sections: list[ProvisionRow]
    """The labels. A section's number is its place here."""
    store: PassageStore
    passages: int
    """How many the store holds."""
    precedents: list[CitingPassage]
    """The passages that may become prototypes."""
    streamed: np.ndarray
    """The ids of further passages for the encoder to learn from."""
    patterns: list[LabelledText]
    negatives: list[LabelledText]
    """For the dense head: sentences from opinions that cite none of its labels."""
    dev: list[LabelledText]
    dev_patterns: list[LabelledText]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each section's number, by its id."""
        return {section.id: number for number, section in enumerate(self.sections)}

    def numbered(self, labels: Iterable[Iterable[str]]) -> list[list[int]]:
        """Turn each text's labels into numbers, leaving out any that is not among the sections."""
        rows = []
        for row in labels:
            rows.append([self.numbers[label] for label in row if label in self.numbers])
        return rows

    def with_all_patterns(self) -> "Examples":
        """Return a copy in which no pattern is held out."""
        return replace(self, patterns=self.patterns + self.dev_patterns, dev_patterns=[])


def gather(sources: Sources, train: PassageStore, held_out: PassageStore, settings: Settings) -> Examples:
    """Choose the labels, and the texts to learn each from.

    Raises:
        InputError: The training or the dev passages cite none of the labels.
    """
    patterns = _read_patterns(sources.patterns, settings)
    everyday = _read_patterns(sources.everyday, settings)
    wanted = _wanted_labels(train, patterns, settings)
    code = set()
    sections = {}
    for row in read_provisions(sources.provisions):
        if may_suggest(LAW, row.id):
            code.add(row.id)
            if row.id in wanted and row.status == IN_FORCE:
                sections[row.id] = row
    labels = set(sections)
    patterns = _usable(patterns, labels)

    dev = _dev(sources, held_out, labels if settings.dense_head else None, settings.cases_a_section)
    passages = train.representatives(labels, settings.cases_a_section)
    if not len(passages) or not any(labels.intersection(row.labels) for row in dev):
        raise InputError(
            "Too little to train on: both the training and the dev passages must cite "
            f"{'the chosen' if settings.dense_head else 'some'} sections that are in force in {sources.provisions}."
        )
    precedents = train.cited(passages[: settings.most_precedents])
    return Examples(
        code=sorted(code),
        sections=[sections[label] for label in sorted(labels)],
        store=train,
        passages=len(train),
        precedents=precedents,
        streamed=passages[settings.most_precedents :],
        patterns=[row for row in patterns if not _is_held_out(row)],
        negatives=train.negatives(labels, len(precedents) // _PRECEDENTS_A_NEGATIVE),
        dev=dev,
        dev_patterns=[row for row in patterns if _is_held_out(row)] + _usable(everyday, labels),
    )


def labelled(store: PassageStore, passages: Iterable[int]) -> list[LabelledText]:
    """Return the stored passages with these ids, as labelled texts."""
    return [
        LabelledText.model_construct(text=item.text, labels=item.labels, case_id=item.case.case_id)
        for item in store.cited(passages)
    ]


def _stripped(row: LabelledText) -> LabelledText:
    _, stripped = take_citations(clean(row.text))
    return row.model_copy(update={"text": stripped.text})


def _read_patterns(files: Iterable[Path], settings: Settings) -> list[LabelledText]:
    if settings.dense_head:  # the paper's model learns from opinions alone
        return []
    patterns: list[LabelledText] = []
    for file in files:
        patterns += map(_stripped, read_rows(file, LabelledText))
    return patterns


def _wanted_labels(train: PassageStore, patterns: list[LabelledText], settings: Settings) -> set[str]:
    counts = train.passage_counts()
    if settings.labels:
        return set(counts).intersection(map(provision_id, settings.labels))
    if settings.top_labels:
        return {label for label, _ in counts.most_common(settings.top_labels)}
    return set(counts).union(*(row.labels for row in patterns))


def _usable(patterns: list[LabelledText], labels: set[str]) -> list[LabelledText]:
    """Those that have one of the labels, and those that are meant to have none."""
    return [row for row in patterns if not row.labels or labels.intersection(row.labels)]


def _dev(sources: Sources, held_out: PassageStore, only: set[str] | None, cases_a_section: int) -> list[LabelledText]:
    if sources.dev and sources.dev_is_labelled:
        rows = read_rows(sources.dev, LabelledText)
        return [_stripped(row) for row in rows if only is None or only.intersection(row.labels)]
    passages = held_out.representatives(only or held_out.passage_counts(), cases_a_section)
    # Evenly, so that common sections keep their share: confidence is calibrated on these.
    step = len(passages) // _MOST_DEV_PASSAGES + 1
    return labelled(held_out, passages[::step])


def _is_held_out(pattern: LabelledText) -> bool:
    """Some sections lose all their patterns, so that the scorer also meets claims that nobody wrote one for."""
    if not pattern.labels:
        return stable_hash(pattern.text) % _ONE_OUTSIDE_TEXT_IN == 0
    return stable_hash(pattern.text) % _ONE_PATTERN_IN == 0 or stable_hash(pattern.labels[0]) % _ONE_SECTION_IN == 0
