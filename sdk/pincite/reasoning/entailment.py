"""The entailment model, and the word associations that choose which sentences it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pincite.odds import softmax
from pincite.pack.runtime import Runtime, open_tokenizer
from pincite.text.terms import COMMON_WORDS, WORD, Floats, TermIds, stem_id

# Part of the format: a reasoner stores what torch made of these.
PROBE_PAIRS = (
    ("Ms. Lind never paid the March rent.", "The tenant paid the rent."),
    ("The clinic dismissed him on the day that he came back from leave.", "The employee was fired."),
    ("The parties met in the spring, and the seller later sent three crates of tiles.", "The goods were defective."),
    ("She is able to work and is seeking work.", "She is able to work."),
    ("Joyce was laid off from a cannery in October.", "The claimant has refused an offer of work."),
)
LARGEST_PROBE_DIFFERENCE = 0.25
ASSOCIATIONS = 1 << 19
SHARED_WEIGHT = 2.0
COSINE_WEIGHT = 6.0


class Odds(NamedTuple):
    """That a sentence shows a statement, shows its opposite, or leaves it open."""

    shown: float
    opposed: float
    open: float


class Entailment:
    def __init__(self, graph: Path, window: int, order: Sequence[int], runtime: Runtime) -> None:
        """`order` gives the places of entailment, contradiction and neutral among the model's outputs."""
        self._session = runtime.session(graph)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._order = list(order)
        self._tokenizer = open_tokenizer(graph.parent)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._window = window

    def judge(self, sentence: str, statement: str) -> Odds:
        # One pair a pass: int8 output would otherwise depend on its batch-mates.
        pair = self._tokenizer.encode(sentence, statement)
        if len(pair.ids) > self._window:  # what was cut off could reverse the answer
            return Odds(0, 0, 1)
        feeds = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
        logits = self._session.run(None, {name: np.array([feeds[name]], dtype=np.int64) for name in self._inputs})[0]
        return Odds(*softmax(logits[0])[self._order].tolist())

    def difference(self, probes: Floats) -> float:
        """The largest gap between this model's probabilities and torch's."""
        return float(np.abs(np.array([self.judge(*pair) for pair in PROBE_PAIRS]) - probes).max())


def word_ids(text: str) -> TermIds:
    words = {word for word in WORD.findall(text.lower()) if word not in COMMON_WORDS and word.isalpha()}
    return np.unique(np.array([stem_id(word[:7]) for word in words], dtype=np.uint32))


def association_places(statement: TermIds, sentence: TermIds) -> tuple[np.ndarray, float]:
    """A place for each pair of a statement's word and a sentence's, and what each counts for."""
    places = (statement[:, None] * np.uint32(0x9E3779B1) + sentence).ravel() % ASSOCIATIONS
    return places, float((len(statement) + 1) * (len(sentence) + 4)) ** -0.5


def shared_words(statement: TermIds, sentence: TermIds) -> float:
    return len(np.intersect1d(statement, sentence, assume_unique=True)) / (len(statement) + 1)


@dataclass(frozen=True)
class Finder:
    associations: Floats
    """How far one word of a statement calls for another in a sentence."""

    def bearing(self, statement: TermIds, sentences: Sequence[TermIds], cosines: Floats) -> Floats:
        learnt = []
        for sentence in sentences:
            places, worth = association_places(statement, sentence)
            learnt.append(self.associations[places].sum() * worth + SHARED_WEIGHT * shared_words(statement, sentence))
        bearings: Floats = np.array(learnt, dtype=np.float32) + COSINE_WEIGHT * cosines
        return bearings
