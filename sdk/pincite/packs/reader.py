"""The reader: an entailment model that says whether a text shows a statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pincite.common.arrays import softmax
from pincite.packs.runtime import Runtime, open_tokenizer
from pincite.text.terms import Floats

# Part of the pack format: a reader stores what torch made of these.
PROBE_PAIRS = (
    ("Ms. Lind never paid the March rent.", "The tenant paid the rent."),
    ("The clinic dismissed him on the day that he came back from leave.", "The employee was fired."),
    ("The parties met in the spring, and the seller later sent three crates of tiles.", "The goods were defective."),
    ("She is able to work and is seeking work.", "She is able to work."),
    ("Joyce was laid off from a cannery in October.", "The claimant has refused an offer of work."),
)
# Rounding can move a pair that the model is unsure of by a quarter. A ruined model is off by nearly 1.
LARGEST_PROBE_DIFFERENCE = 0.4


@dataclass(frozen=True)
class Reading:
    """The probabilities that a text shows a statement, and that it shows the opposite. The rest is "neither"."""

    shown: float = 0.0
    opposed: float = 0.0
    attention: tuple[float, ...] = ()
    """How hard the model looked at each sentence. It is empty for a model that does not say."""


class Reader:
    """An entailment model in ONNX Runtime. It is safe to share between threads."""

    def __init__(self, graph: Path, window: int, order: Sequence[int], runtime: Runtime) -> None:
        """`order` gives the places of entailment, contradiction and neutral among the model's outputs."""
        self.window = window
        self._session = runtime.session(graph)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._order = list(order)
        self._tokenizer = open_tokenizer(graph.parent)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def tokens(self, text: str) -> int:
        """How much of the window a text takes."""
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def read(self, sentences: Sequence[str], statement: str) -> Reading:
        """Read the sentences as one text. Too long a text shows nothing, since the part cut off could reverse it."""
        pair = self._tokenizer.encode(" ".join(sentences), statement)
        if len(pair.ids) > self.window:
            return Reading()
        # One pair a pass: int8 output would otherwise depend on its batch-mates.
        feeds = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
        logits, *attention = self._session.run(None, {name: np.array([feeds[name]], np.int64) for name in self._inputs})
        shown, opposed, _ = softmax(logits[0])[self._order].tolist()
        if not attention:
            return Reading(shown, opposed)
        in_text = np.array([side == 0 for side in pair.sequence_ids])
        in_statement = np.array([side == 1 for side in pair.sequence_ids])
        sentence_ends = np.cumsum([len(sentence) + 1 for sentence in sentences])
        sentence_of_token = np.searchsorted(sentence_ends, np.array(pair.offsets)[in_text, 1])
        received = attention[0][in_statement][:, in_text].sum(0)
        return Reading(shown, opposed, tuple(np.bincount(sentence_of_token, received, len(sentences)).tolist()))

    def difference(self, pairs: Sequence[tuple[str, str]], expected: Floats) -> float:
        """The largest gap between this model's probabilities and torch's."""
        readings = [self.read([text], statement) for text, statement in pairs]
        found = np.array([(reading.shown, reading.opposed) for reading in readings])
        return float(np.abs(found - expected[:, :2]).max())
