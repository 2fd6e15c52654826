"""Predict, word by word, whether a person would mark it. Folds never part a document."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from catboost import CatBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from pincite.attribution.marks import f1
from pincite.text.terms import Floats

FOLDS = 5


def _catboost(depth: float, seed: int) -> Any:
    quiet = {"verbose": False, "allow_writing_files": False}
    return CatBoostClassifier(
        iterations=200, depth=int(depth), learning_rate=0.08, border_count=32, random_seed=seed, **quiet
    )


LEARNERS: dict[str, tuple[Callable[[float, int], Any], tuple[float, ...]]] = {
    "logistic regression": (
        lambda c, _: make_pipeline(StandardScaler(), LogisticRegression(C=c, max_iter=300)),
        (0.01, 1),
    ),
    "XGBoost": (
        lambda depth, seed: XGBClassifier(
            n_estimators=150,
            max_depth=int(depth),
            learning_rate=0.06,
            colsample_bytree=0.5,
            max_bin=32,
            random_state=seed,
        ),
        (3, 6),
    ),
    "CatBoost": (_catboost, (4, 6)),
}
"""Each with the values of its one tuned setting."""


@dataclass(frozen=True)
class MetaModel:
    model: Any
    setting: float
    threshold: float

    def probabilities(self, features: Floats) -> Floats:
        probabilities: Floats = self.model.predict_proba(features)[:, 1]
        return probabilities


def fit_meta_model(
    learner: str,
    features: Floats,
    marked: np.ndarray,
    documents: np.ndarray,
    seed: int = 0,
    setting: float | None = None,
) -> MetaModel:
    """The setting, unless it is given, and the threshold are chosen by cross-validated F1."""
    make, settings = LEARNERS[learner]
    folds = list(GroupKFold(min(FOLDS, len(set(documents)))).split(features, groups=documents))
    tried = []
    for value in settings if setting is None else (setting,):
        predicted = np.zeros(len(marked), dtype=np.float32)
        for train, held in folds:
            predicted[held] = make(value, seed).fit(features[train], marked[train]).predict_proba(features[held])[:, 1]
        tried += [(f1(predicted >= cut, marked), value, cut) for cut in np.arange(0.15, 0.65, 0.025)]
    _, value, threshold = max(tried)
    return MetaModel(make(value, seed).fit(features, marked), value, float(threshold))
