"""Plausibility: do the highlights match a person's? Faithfulness: does the model depend on them?"""

import numpy as np

from pincite.attribution.marks import f1
from pincite.attribution.sampling import Predict, predict_all, ranks
from pincite.suggesting.word_parts import top_share
from pincite.text.terms import Floats

_STEPS = (0.1, 0.2, 0.35, 0.5, 0.75)


def plausibility(chosen: np.ndarray, marked: np.ndarray) -> dict[str, float]:
    both = float((chosen & marked).sum())
    return {
        "precision": both / max(chosen.sum(), 1),
        "recall": both / max(marked.sum(), 1),
        "f1": f1(chosen, marked),
        "jaccard": both / max((chosen | marked).sum(), 1),
    }


def faithfulness(predict: Predict, scores: Floats, left_out: Floats) -> dict[str, float]:
    """Comprehensiveness and sufficiency are means over the top 10%, 20%, 35% and 50% of words.

    The combined figure is the mean of five, each turned so that 1 is best and 0 is worst.
    """
    tops = np.stack([np.zeros(len(scores), dtype=bool), *(top_share(scores, share) for share in _STEPS)])
    deleted, inserted = predict_all(predict, np.concatenate([~tops, tops])).reshape(2, -1)
    whole, empty, shares = deleted[0], inserted[0], (0, *_STEPS, 1)
    is_flat = not np.ptp(scores) or not np.ptp(left_out)
    figures = {
        "comprehensiveness": whole - deleted[1:5].mean(),
        "sufficiency": whole - inserted[1:5].mean(),
        "leave_one_out": 0 if is_flat else np.corrcoef(ranks(scores), ranks(left_out))[0, 1],
        "insertion_auc": np.trapezoid([*inserted, whole], shares),
        "deletion_auc": np.trapezoid([*deleted, empty], shares),
    }
    comprehensive, sufficient, correlation, insertion, deletion = figures.values()
    turned = np.clip([comprehensive, 1 - sufficient, (1 + correlation) / 2, insertion, 1 - deletion], 0, 1)
    return {name: float(value) for name, value in figures.items()} | {"combined": float(turned.mean())}
