"""What a citation run learns from: passages, fact patterns and provision text."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pincite.common.json_lines import read_rows
from pincite.datasets.records import LabelledText, read_provisions
from pincite.errors import InputError
from pincite.law.finding import provision_id, take_citations
from pincite.law.jurisdictions import may_suggest
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.text.cleaning import clean
from pincite.training.citations.cutting import LAW, Sources, stable_hash
from pincite.training.citations.store import Cited, PassageStore
from pincite.training.settings import Settings

_MOST_DEV_PASSAGES = 2000


@dataclass(frozen=True)
class Examples:
    """Every text here has had its citations taken out."""

    code: list[str]
    """The id of every section of the Code, in force or not."""
    sections: list[ProvisionRow]
    store: PassageStore
    passages: int
    precedents: list[Cited]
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
        return {section.id: number for number, section in enumerate(self.sections)}

    def numbered(self, labels: Iterable[Iterable[str]]) -> list[list[int]]:
        return [[self.numbers[label] for label in row if label in self.numbers] for row in labels]

    def with_all_patterns(self) -> "Examples":
        return replace(self, patterns=self.patterns + self.dev_patterns, dev_patterns=[])


def gather(sources: Sources, train: PassageStore, held_out: PassageStore, settings: Settings) -> Examples:
    counts = train.passage_counts()
    patterns, everyday = (
        [stripped(row) for path in paths if not settings.dense_head for row in read_rows(path, LabelledText)]
        for paths in (sources.patterns, sources.everyday)
    )
    wanted = set(counts) | {label for row in patterns for label in row.labels}
    if settings.labels:
        wanted &= set(map(provision_id, settings.labels))
    elif settings.top_labels:
        wanted = {label for label, _ in counts.most_common(settings.top_labels)}
    code, sections = set(), {}
    for row in read_provisions(sources.provisions):
        if may_suggest(LAW, row.id):
            code.add(row.id)
            if row.id in wanted and row.status == IN_FORCE:
                sections[row.id] = row
    labels = set(sections)
    patterns, everyday = (
        [row for row in rows if not row.labels or labels.intersection(row.labels)] for rows in (patterns, everyday)
    )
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
        negatives=train.negatives(labels, len(precedents) // 10),
        dev=dev,
        dev_patterns=[row for row in patterns if _is_held_out(row)] + everyday,
    )


def stripped(row: LabelledText) -> LabelledText:
    return row.model_copy(update={"text": take_citations(clean(row.text))[1].text})


def labelled(store: PassageStore, passages: Iterable[int]) -> list[LabelledText]:
    return [
        LabelledText.model_construct(text=item.text, labels=item.labels, case_id=item.case.case_id)
        for item in store.cited(passages)
    ]


def _dev(sources: Sources, held_out: PassageStore, only: set[str] | None, cases_a_section: int) -> list[LabelledText]:
    if sources.dev and sources.dev_is_labelled:
        rows = read_rows(sources.dev, LabelledText)
        return [stripped(row) for row in rows if only is None or only.intersection(row.labels)]
    passages = held_out.representatives(only or held_out.passage_counts(), cases_a_section)
    # Evenly, so that common sections keep their share: confidence is calibrated on these.
    return labelled(held_out, passages[:: len(passages) // _MOST_DEV_PASSAGES + 1])


def _is_held_out(pattern: LabelledText) -> bool:
    """Some sections lose all their patterns, so that the scorer also meets claims that nobody wrote one for."""
    if not pattern.labels:
        return stable_hash(pattern.text) % 3 == 0
    return stable_hash(pattern.text) % 6 == 0 or stable_hash(pattern.labels[0]) % 25 == 0
