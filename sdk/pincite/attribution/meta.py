"""Predict, word by word, whether a person would mark it. Folds never part a document."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from catboost import CatBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from pincite.attribution.marks import f1
from pincite.text.terms import Floats

FOLDS = 5

_THRESHOLDS = np.arange(0.15, 0.65, 0.025)


class Estimator(NamedTuple):
    """A kind of classifier, and the values that are tried for its one tuned setting."""

    make: Callable[[float, int], Any]
    """From the setting and a seed to a classifier that is not yet fitted."""
    settings: tuple[float, ...]


def _logistic_regression(c: float, seed: int) -> Any:
    return make_pipeline(StandardScaler(), LogisticRegression(C=c, max_iter=300))


def _xgboost_classifier(depth: float, seed: int) -> Any:
    return XGBClassifier(
        n_estimators=150, max_depth=int(depth), learning_rate=0.06, colsample_bytree=0.5, max_bin=32, random_state=seed
    )


def catboost_classifier(depth: float, seed: int) -> Any:
    """A CatBoost classifier that prints nothing and writes no files."""
    return CatBoostClassifier(
        iterations=200,
        depth=int(depth),
        learning_rate=0.08,
        border_count=32,
        random_seed=seed,
        verbose=False,
        allow_writing_files=False,
    )


LEARNERS = {
    "logistic regression": Estimator(_logistic_regression, (0.01, 1)),
    "XGBoost": Estimator(_xgboost_classifier, (3, 6)),
    "CatBoost": Estimator(catboost_classifier, (4, 6)),
}


@dataclass(frozen=True)
class MetaModel:
    """A fitted classifier, with its setting and the probability from which a word counts as marked."""

    model: Any
    setting: float
    threshold: float

    def probabilities(self, features: Floats) -> Floats:
        """How likely each word is to be marked."""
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
    """Fit one of the `LEARNERS`. Its threshold, and its setting unless that is given, are chosen by cross-validated F1.

    `features`, `marked` and `documents` have a row for each word. The last says which document it is in.
    """
    estimator = LEARNERS[learner]
    candidates = estimator.settings if setting is None else (setting,)
    folds = GroupKFold(min(FOLDS, len(set(documents))))
    trials = []
    for candidate in candidates:
        model = estimator.make(candidate, seed)
        probabilities = cross_val_predict(model, features, marked, groups=documents, cv=folds, method="predict_proba")
        for threshold in _THRESHOLDS:
            score = f1(probabilities[:, 1] >= threshold, marked)
            trials.append((score, candidate, float(threshold)))
    _, best_setting, best_threshold = max(trials)
    model = estimator.make(best_setting, seed).fit(features, marked)
    return MetaModel(model, best_setting, best_threshold)
