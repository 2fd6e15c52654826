"""What the reader learns from."""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pincite.common.json_lines import Required, Row, read_rows
from pincite.datasets.problems import Problem, read_problems
from pincite.reasoning.sentences import Sentence, read_sentences
from pincite.text.terms import COMMON_WORDS, WORD, stem_id
from pincite.training.reader import echoes

ENTAILMENT = 0
CONTRADICTION = 1
NEUTRAL = 2

_HOLD_OUT_ONE_AGREEMENT_IN = 7
_HOLD_OUT_ONE_CONDITION_IN = 20
_SENTENCES_OF_AN_AGREEMENT = {ENTAILMENT: 2, CONTRADICTION: 2, NEUTRAL: 3}
_OVERLAP_TO_NOISE = 12
# Two conditions that share more of their words than this may mean the same.
_MOST_OVERLAP = 0.3
_SHARE_KEPT_BESIDE_ECHOES = 0.45
_EVEN_CHANCE = 0.5
_GENERAL_SUBJECT_CHANCE = 0.25

_HAS_NO_PLAIN_OPPOSITE = re.compile(r"\b(?:or|and|only)\b|\d")
_NAMES_A_PERSON = re.compile(r"(?:er|or|ee|nt)$")


class Pair(NamedTuple):
    """A sentence, a statement, and what the one shows of the other."""

    premise: str
    hypothesis: str
    label: int


class Judged(Row):
    """A condition, with sentences that show it, show its opposite, or leave it open."""

    condition: Required
    met: tuple[Required, ...] = ()
    not_met: tuple[Required, ...] = ()
    silent: tuple[Required, ...] = ()
    document: str = ""
    """Set when the sentences are all of one agreement's."""

    @property
    def is_held_out(self) -> bool:
        """Whether it is kept for the dev set. An agreement's rows are all on one side."""
        if self.document:
            return zlib.crc32(self.document.encode()) % _HOLD_OUT_ONE_AGREEMENT_IN == 0
        return zlib.crc32(self.condition.encode()) % _HOLD_OUT_ONE_CONDITION_IN == 0


def read_judged(path: Path, left_out: Collection[str]) -> Iterator[Judged]:
    """Read judged conditions, or a ContractNLI file without the hypotheses that are `left_out`."""
    if path.suffix.lower() != ".json":
        yield from read_rows(path, Judged)
        return
    sentences_of = cache(read_sentences)
    for problem in read_problems(path):
        if problem.claim not in left_out:
            yield _judged_agreement(problem, sentences_of(problem.rule or ""))


def training_pairs(rows: Sequence[Judged], random: np.random.Generator) -> Iterator[Pair]:
    """Drawn afresh for each epoch. Of an agreement, only the sentences most like the claim are used."""
    for index, row in enumerate(rows):
        by_label = {ENTAILMENT: row.met, CONTRADICTION: row.not_met, NEUTRAL: row.silent}
        if row.document:
            for label, count in _SENTENCES_OF_AN_AGREEMENT.items():
                by_label[label] = _most_similar(row.condition, by_label[label], count, random)
        for label, sentences in by_label.items():
            for sentence in sentences:
                yield Pair(sentence, row.condition, label)
        if not row.document and len(row.silent) > 1 and row.met:
            yield _distracting_pair(rows, index, random)


def with_echoes(rows: Sequence[Judged], random: np.random.Generator) -> Iterator[Pair]:
    """About half of the usual pairs, with echoes of each condition and more sentences that are about something else."""
    for pair in training_pairs(rows, random):
        if random.random() < _SHARE_KEPT_BESIDE_ECHOES:
            yield pair
    for index, row in enumerate(rows):
        if row.document:
            continue
        neighbours = _neighbours(rows, index, random, tries=8, reach=6)
        others = [other for other in neighbours if other.condition != row.condition]
        unrelated_count = 2 if random.random() < _EVEN_CHANCE else 1
        for other in others[:unrelated_count]:
            sentence = str(random.choice(other.met + other.not_met + other.silent))
            yield Pair(sentence, row.condition, NEUTRAL)
        yield from _echo_pairs(row, _first_predicate(others), random)


def _judged_agreement(problem: Problem, sentences: Sequence[Sentence]) -> Judged:
    def is_evidence(sentence: Sentence) -> bool:
        start, end = sentence.span
        return any(marked_start < end and start < marked_end for marked_start, marked_end in problem.evidence)

    evidence = tuple(sentence.words for sentence in sentences if is_evidence(sentence))
    return Judged(
        condition=problem.claim,
        met=evidence if problem.verdict == "supported" else (),
        not_met=evidence if problem.verdict == "contradicted" else (),
        silent=tuple(sentence.words for sentence in sentences if sentence.words not in evidence),
        document=problem.rule or "",
    )


def _distracting_pair(rows: Sequence[Judged], index: int, random: np.random.Generator) -> Pair:
    """The reader is also given two sentences together, and sentences about something else."""
    row = rows[index]
    choices = [(ENTAILMENT, row.met[0]), (NEUTRAL, row.silent[0])]
    label, sentence = choices[random.integers(len(choices))]
    joined = " ".join(random.permutation([sentence, row.silent[1]]))
    unrelated = _unrelated_sentence(rows, index, random)
    if unrelated and random.random() < _EVEN_CHANCE:
        return Pair(unrelated, row.condition, NEUTRAL)
    return Pair(joined, row.condition, label)


def _echo_pairs(row: Judged, other_predicate: str | None, random: np.random.Generator) -> Iterator[Pair]:
    """Pairs made from the condition's words: one that shows it, and one that opposes it or leaves it open."""
    parts = echoes.split_condition(row.condition)
    if parts is None:
        return
    subject, predicate = parts
    yield Pair(echoes.as_fact(subject, predicate, other_predicate, random), row.condition, ENTAILMENT)

    if random.random() < _EVEN_CHANCE and not _HAS_NO_PLAIN_OPPOSITE.search(predicate):
        opposite = echoes.as_fact(subject, echoes.negated(predicate), other_predicate, random)
        yield Pair(opposite, row.condition, CONTRADICTION)
    elif other_predicate:
        unrelated = random.choice([other_predicate, echoes.negated(other_predicate)])
        yield Pair(echoes.as_fact(subject, unrelated, None, random), row.condition, NEUTRAL)

    if row.met and random.random() < _GENERAL_SUBJECT_CHANCE:
        general_subject = "A person" if _NAMES_A_PERSON.search(subject) else "It"
        yield Pair(row.met[0], f"{general_subject} {predicate}.", ENTAILMENT)


def _first_predicate(rows: Sequence[Judged]) -> str | None:
    for row in rows:
        if parts := echoes.split_condition(row.condition):
            return parts[1]
    return None


def _most_similar(statement: str, texts: tuple[str, ...], count: int, random: np.random.Generator) -> tuple[str, ...]:
    """Those that share most words with the statement, with some noise so that each epoch sees others."""
    overlaps = np.array([_overlap(statement, text) for text in texts])
    noise = random.gumbel(size=len(texts)) / _OVERLAP_TO_NOISE
    best = np.argsort(-overlaps - noise)[:count]
    return tuple(texts[index] for index in best)


def _overlap(statement: str, text: str) -> float:
    """The share of the statement's words that the text has too."""
    shared = _stems(statement) & _stems(text)
    return len(shared) / (len(_stems(statement)) + 1)


@cache
def _stems(text: str) -> frozenset[int]:
    return frozenset(stem_id(word) for word in WORD.findall(text.lower()) if word not in COMMON_WORDS)


def _unrelated_sentence(rows: Sequence[Judged], index: int, random: np.random.Generator) -> str | None:
    for row in _neighbours(rows, index, random, tries=2, reach=25):
        if sentences := row.met + row.not_met:
            return sentences[random.integers(len(sentences))]
    return None


def _neighbours(
    rows: Sequence[Judged], index: int, random: np.random.Generator, tries: int, reach: int
) -> list[Judged]:
    """Rows that stand near, and so are on a like subject, but are about another condition."""
    condition = rows[index].condition
    offsets = random.integers(-reach, reach, tries)
    nearby = [rows[(index + offset) % len(rows)] for offset in offsets]
    return [row for row in nearby if not row.document and _overlap(condition, row.condition) < _MOST_OVERLAP]
