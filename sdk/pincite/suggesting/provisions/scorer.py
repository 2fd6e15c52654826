"""One small scorer for all sections. A score is a sum of parts: each kind of evidence times a weight, and a prior.

The weights depend on how well a section is known and on the passage as a whole, never on the candidate's own
evidence, and they are positive. So more evidence always means a higher score.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from pincite.common.arrays import expit, logit, softmax
from pincite.suggesting.provisions.evidence import Evidence
from pincite.text.terms import Floats

ABSTAIN_BELOW = 0.15
# No finite amount of dev data can justify more.
_MOST_CONFIDENT = 0.99
# No non-federal dev text is this close to a clause of the Code. One that is, is federal, however unlike the training.
_FOLLOWS_THE_CODE = 0.25


def weigh(parameters: Mapping[str, Any], section: Any, passage: Any, arrays: ModuleType) -> tuple[Any, Any, Any]:
    """The weights, the priors and the score of "none of these". Training passes torch as `arrays`."""
    hidden = arrays.tanh(section @ parameters["section"] + (passage @ parameters["passage"])[..., None, :])
    weights = arrays.exp(hidden @ parameters["weights"] + parameters["base_weights"])
    priors = hidden @ parameters["priors"] + section @ parameters["section_priors"]
    return weights, priors, passage @ parameters["none"] + parameters["base_none"]


@dataclass(frozen=True, repr=False)
class Scored:
    evidence: Evidence
    weights: Floats
    priors: Floats
    scores: Floats
    confidences: Floats


@dataclass(frozen=True)
class Scorer:
    parameters: Mapping[str, Floats]

    def score(self, evidence: Evidence) -> Scored:
        weights, priors, none = weigh(self.parameters, evidence.section_traits, evidence.passage_traits, np)
        scores = (weights * evidence.values).sum(1) + priors
        shares = softmax(np.append(scores, none).astype(np.float64))[:-1]
        slope, shift = self.parameters["calibration"]
        federal = expit(np.append(evidence.scope_traits, 1) @ self.parameters["scope"])
        if evidence.best("clause_words") > _FOLLOWS_THE_CODE:
            federal = 1
        confidences = federal * np.minimum(expit(slope * logit(shares) + shift), _MOST_CONFIDENT)
        return Scored(evidence, weights, priors, scores, confidences)
