"""Plausibility: do the highlights match a person's? Faithfulness: does the model depend on them?"""

import numpy as np

from pincite.attribution.marks import f1
from pincite.attribution.sampling import Predict, predict_all, ranks
from pincite.suggesting.word_parts import top_share
from pincite.text.terms import Floats

_TOP_SHARES = (0.1, 0.2, 0.35, 0.5, 0.75)
# The points of a curve at the first four of those. Its point 0 is for no word.
_AVERAGED = slice(1, 5)


def plausibility(chosen: np.ndarray, marked: np.ndarray) -> dict[str, float]:
    """How well the chosen words agree with the marked ones. Both are masks."""
    both = float((chosen & marked).sum())
    return {
        "precision": both / max(chosen.sum(), 1),
        "recall": both / max(marked.sum(), 1),
        "f1": f1(chosen, marked),
        "jaccard": both / max((chosen | marked).sum(), 1),
    }


def faithfulness(predict: Predict, scores: Floats, left_out: Floats) -> dict[str, float]:
    """How far the model depends on the best-scoring words. `left_out` has each word's leave-one-out score.

    Comprehensiveness and sufficiency are means over the top 10%, 20%, 35% and 50% of words. The combined figure is
    the mean of five, each turned so that 1 is best and 0 is worst.
    """
    no_words = np.zeros(len(scores), dtype=bool)
    tops = np.stack([no_words, *(top_share(scores, share) for share in _TOP_SHARES)])
    deleted, inserted = predict_all(predict, np.concatenate([~tops, tops])).reshape(2, -1)
    on_all = deleted[0]
    on_none = inserted[0]
    shares = (0, *_TOP_SHARES, 1)

    comprehensiveness = on_all - deleted[_AVERAGED].mean()
    sufficiency = on_all - inserted[_AVERAGED].mean()
    correlation = _rank_correlation(scores, left_out)
    insertion_auc = np.trapezoid([*inserted, on_all], shares)
    deletion_auc = np.trapezoid([*deleted, on_none], shares)
    turned = [comprehensiveness, 1 - sufficiency, (1 + correlation) / 2, insertion_auc, 1 - deletion_auc]
    return {
        "comprehensiveness": float(comprehensiveness),
        "sufficiency": float(sufficiency),
        "leave_one_out": correlation,
        "insertion_auc": float(insertion_auc),
        "deletion_auc": float(deletion_auc),
        "combined": float(np.clip(turned, 0, 1).mean()),
    }


def _rank_correlation(first: Floats, second: Floats) -> float:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    return float(np.corrcoef(ranks(first), ranks(second))[0, 1])
