"""What the entailment model learns from."""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from pincite.common.json_lines import Required, Row, read_rows
from pincite.datasets.problems import read_problems
from pincite.reasoning.sentences import read_sentences
from pincite.text.terms import COMMON_WORDS, WORD, stem_id
from pincite.training.reader import echoes

SHOWN, OPPOSED, OPEN = range(3)
Pair = tuple[str, str, int]
"""A sentence, a statement, and what the one shows of the other."""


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
        return zlib.crc32((self.document or self.condition).encode()) % (7 if self.document else 20) == 0


def read_judged(path: Path, left_out: Collection[str]) -> Iterator[Judged]:
    if path.suffix.lower() != ".json":
        yield from read_rows(path, Judged)
        return
    sentences_of = cache(read_sentences)
    for problem in read_problems(path):
        if problem.claim not in left_out:
            sentences = sentences_of(problem.rule or "")
            marked = [s.words for s in sentences if any(a < s.span[1] and s.span[0] < b for a, b in problem.evidence)]
            yield Judged(
                condition=problem.claim,
                met=tuple(marked) * (problem.verdict == "supported"),
                not_met=tuple(marked) * (problem.verdict == "contradicted"),
                silent=tuple(sentence.words for sentence in sentences if sentence.words not in marked),
                document=problem.rule or "",
            )


def training_pairs(rows: Sequence[Judged], random: np.random.Generator) -> Iterator[Pair]:
    """Drawn afresh for each epoch. Of an agreement, only the sentences most like the claim are used."""
    for place, row in enumerate(rows):
        groups = [row.met, row.not_met, row.silent]
        if row.document:
            groups = [
                _likeliest(row.condition, own, count, random) for own, count in zip(groups, (2, 2, 3), strict=True)
            ]
        yield from ((sentence, row.condition, label) for label, own in enumerate(groups) for sentence in own)
        if not row.document and len(row.silent) > 1 and row.met:
            # The reasoner also reads two sentences together, and sentences about something else.
            label, sentence = [(SHOWN, row.met[0]), (OPEN, row.silent[0])][random.integers(2)]
            joined = " ".join(random.permutation([sentence, row.silent[1]]))
            stranger = _strangers(rows, place, random, 1)
            yield (
                (stranger[0], row.condition, OPEN)
                if stranger and random.random() < 0.5
                else (joined, row.condition, label)
            )


def with_echoes(rows: Sequence[Judged], random: np.random.Generator) -> Iterator[Pair]:
    """About half of the usual pairs, with echoes of each condition and more sentences that are about something else."""
    yield from (pair for pair in training_pairs(rows, random) if random.random() < 0.45)
    for place, row in enumerate(rows):
        if row.document:
            continue
        condition, own = row.condition, echoes.parted(row.condition)
        others = [other for other in _neighbours(rows, place, random, 8, 6) if other.condition != condition]
        for other in others[: 1 + (random.random() < 0.5)]:
            yield str(random.choice(other.met + other.not_met + other.silent)), condition, OPEN
        predicates = [parts[1] for other in others if (parts := echoes.parted(other.condition))]
        if own:
            beside = predicates[0] if predicates else None
            yield echoes.told(*own, beside, random), condition, SHOWN
            if random.random() < 0.5 and not re.search(r"\b(?:or|and|only)\b|\d", own[1]):
                yield echoes.told(own[0], echoes.negated(own[1]), beside, random), condition, OPPOSED
            elif beside:
                yield (
                    echoes.told(own[0], random.choice([beside, echoes.negated(beside)]), None, random),
                    condition,
                    OPEN,
                )
            if row.met and random.random() < 0.25:
                yield row.met[0], f"{'A person' if re.search('(?:er|or|ee|nt)$', own[0]) else 'It'} {own[1]}.", SHOWN


def _likeliest(statement: str, texts: tuple[str, ...], count: int, random: np.random.Generator) -> tuple[str, ...]:
    likeness = np.array([_shared_words(statement, text) for text in texts])
    order = np.argsort(-likeness - random.gumbel(size=len(texts)) / 12)
    return tuple(texts[place] for place in order[:count])


def _shared_words(statement: str, text: str) -> float:
    """The share of the statement's words that the text has too."""
    return len(_stems(statement) & _stems(text)) / (len(_stems(statement)) + 1)


@cache
def _stems(text: str) -> frozenset[int]:
    return frozenset(stem_id(word) for word in WORD.findall(text.lower()) if word not in COMMON_WORDS)


def _strangers(rows: Sequence[Judged], place: int, random: np.random.Generator, count: int) -> list[str]:
    pools = [pool for row in _neighbours(rows, place, random, 2 * count, 25) if (pool := row.met + row.not_met)]
    return [] if rows[place].document else [pool[random.integers(len(pool))] for pool in pools[:count]]


def _neighbours(
    rows: Sequence[Judged], place: int, random: np.random.Generator, tries: int, reach: int
) -> list[Judged]:
    """Rows that stand near, and so are on a like subject, but are about another condition."""
    condition = rows[place].condition
    others = [rows[(place + step) % len(rows)] for step in random.integers(-reach, reach, tries)]
    return [row for row in others if not row.document and _shared_words(condition, row.condition) < 0.3]
