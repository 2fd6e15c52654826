"""Fit the model that gives each provision a confidence for a whole draft."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from pincite.datasets.records import LabelledText
from pincite.packs.features import Confidence
from pincite.suggesting.provisions.confidence import ConfidenceModel, DraftEvidence
from pincite.text.terms import Floats
from pincite.training.regression import logistic

_HIDDEN_SIZE = 24
_WEIGHT_DECAY = 0.02
_LEARNING_RATE = 0.003
_BATCH_SIZE = 512
_STEPS = 6000
_MOST_EPOCHS = 500
_SCOPE_PENALTY = 1e-4
# Most candidates have next to no share anywhere. A sample of those is enough.
_HOPELESS_LOGIT = -5
_HOPELESS_KEPT = 0.1


def fit_confidence(
    drafts: Sequence[tuple[DraftEvidence, LabelledText]], features: Confidence, seed: int
) -> ConfidenceModel:
    """Fit it on drafts that the prototypes have not seen. A draft with no labels raises no federal law."""
    random = np.random.default_rng(seed)
    best_share = features.candidate_traits.index("best_share")
    traits = []
    is_right = []
    for evidence, row in drafts:
        if row.labels:
            has_hope = evidence.candidate_traits[:, best_share] > _HOPELESS_LOGIT
            is_kept = has_hope | (random.random(len(has_hope)) < _HOPELESS_KEPT)
            is_kept[has_hope.argmin()] |= is_kept.sum() < 2  # so that even a tiny corpus shows a wrong candidate
            traits.append(evidence.candidate_traits[is_kept])
            is_right.append(np.isin(evidence.provisions, row.labels)[is_kept])
    parameters = _network(np.concatenate(traits), np.concatenate(is_right), seed)

    draft_traits = np.stack([evidence.draft_traits for evidence, _ in drafts])
    is_federal = np.array([bool(row.labels) for _, row in drafts])
    parameters["scope"] = logistic(draft_traits, is_federal, _SCOPE_PENALTY)
    return ConfidenceModel(features, parameters)


def _network(traits: Floats, is_right: np.ndarray, seed: int) -> dict[str, Floats]:
    """One hidden layer, under binary cross-entropy. The scaling of the inputs is folded into its weights."""
    scaler = StandardScaler().fit(traits)
    batch_size = min(_BATCH_SIZE, len(traits))
    epochs = min(_STEPS * batch_size // len(traits) + 1, _MOST_EPOCHS)
    network = MLPClassifier(
        hidden_layer_sizes=(_HIDDEN_SIZE,),
        activation="tanh",
        alpha=_WEIGHT_DECAY,
        batch_size=batch_size,
        learning_rate_init=_LEARNING_RATE,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it is meant to run for a fixed number of steps
        network.fit(scaler.transform(traits), is_right)
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    parameters = {
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - scaler.mean_ @ hidden,
        "output": network.coefs_[1][:, 0],
        "output_bias": network.intercepts_[1],
    }
    return {name: value.astype(np.float32) for name, value in parameters.items()}
