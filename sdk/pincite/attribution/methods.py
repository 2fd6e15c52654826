"""Every attribution method behind one name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from pincite.attribution import sampling
from pincite.common.progress import Progress, silent
from pincite.errors import InputError
from pincite.suggesting.word_parts import top_share
from pincite.text.terms import Floats

MEMBERS = ("lime", "shap", "integrated-gradients", "deeplift")
METHODS = (*MEMBERS, "attention", "leave-one-out", "ensemble", "weighted-ensemble", "random")


@dataclass(repr=False)
class Attributor:
    """One text and one class. A method's scores are kept, since the ensembles use them again."""

    count: int
    predict: sampling.Predict
    from_inside: Callable[[str], Floats]
    """Integrated Gradients, DeepLIFT or attention."""
    samples: int = sampling.SAMPLES
    seed: int = 0
    progress: Progress = silent
    _kept: dict[str, Floats] = field(default_factory=dict)

    def scores(self, method: str) -> Floats:
        """Each word's score by one of the `METHODS`. Raises `InputError` for any other name."""
        if method not in METHODS:
            raise InputError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
        if method not in self._kept:
            self._kept[method] = self._compute(method)
        return self._kept[method]

    def _compute(self, method: str) -> Floats:
        if method in ("lime", "shap"):
            sampled = sampling.lime if method == "lime" else sampling.shap
            return sampled(self.predict, self.count, self.samples, self.seed, self.progress)
        if method == "leave-one-out":
            return sampling.leave_one_out(self.predict, self.count, self.progress)
        if method == "random":
            return np.random.default_rng(self.seed).random(self.count, dtype=np.float32)
        if method.endswith("ensemble"):
            members = {name: self.scores(name) for name in MEMBERS}
            weights = self._ensemble_weights(members) if method == "weighted-ensemble" else None
            return sampling.ensemble(members, weights)
        self.progress(method, 0, 1)
        return self.from_inside(method)

    def _ensemble_weights(self, members: Mapping[str, Floats]) -> dict[str, float]:
        """Each method counts by how far deleting its top words lowers the probability, on this very text."""
        all_words = np.ones(self.count, dtype=bool)
        without_top_words = [~top_share(scores) for scores in members.values()]
        on_all, *on_the_rest = self.predict(np.stack([all_words, *without_top_words]))
        return {name: float(on_all - lowered) for name, lowered in zip(members, on_the_rest, strict=True)}
