"""The paper's five classifiers, each trained on classes that SMOTE has balanced."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from nextmove_training.studies.paper.observations import STATE, deal, sample_rows

FEWEST_DECISIONS = 100
SEARCH_ROWS = 2000
DOUBT = 0.01
"""A tree can be certain; its probability is pulled this far in before it becomes log odds."""

_INNER_FOLDS = 3
_SMOTE_NEEDS = 6  # a sample and its five neighbours


@dataclass(frozen=True)
class Kind:
    make: Callable[..., BaseEstimator]
    """With the settings that the paper states."""
    grid: Mapping[str, Sequence[Any]]
    """What the paper leaves at its default, which comes first."""
    most_rows: int
    scaled: bool = False
    """Trees need no scaler, and after export one would move values across their thresholds."""


CLASSIFIERS = {
    "dt": Kind(DecisionTreeClassifier, {"max_depth": [None, 8, 4]}, 200_000),
    "gbdt": Kind(
        partial(GradientBoostingClassifier, n_estimators=100), {"max_depth": [3, 2, 5]}, 50_000
    ),
    "rf": Kind(
        partial(RandomForestClassifier, n_estimators=100), {"max_depth": [None, 8, 4]}, 20_000
    ),
    "svm": Kind(
        partial(SVC, kernel="rbf", gamma=1 / len(STATE)), {"C": [1.0, 0.1, 10.0]}, 3000, scaled=True
    ),
    "mlp": Kind(
        partial(MLPClassifier, hidden_layer_sizes=(13, 13, 13)),
        {"alpha": [1e-4, 1e-2, 1.0]},
        10_000,
        scaled=True,
    ),
}


class Examples(NamedTuple):
    state: np.ndarray
    target: np.ndarray
    player: np.ndarray

    @property
    def varies(self) -> np.ndarray:
        """Whether each value of the state has more than one value here."""
        return np.ptp(self.state, axis=0) > 0

    def take(self, rows: np.ndarray) -> Examples:
        return Examples(*(column[rows] for column in self))

    def at_most(self, most: int, seed: int) -> Examples:
        """These examples, or a seeded sample of `most` of them."""
        return self.take(sample_rows(len(self.target), most, seed))

    def splits(self, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """Training and held-out rows, with no player in both."""
        held_out = deal(self.player, _INNER_FOLDS, seed)
        return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held_out]

    def suffice(self, seed: int) -> bool:
        """Whether there are enough, with enough of each class in each training split for SMOTE."""
        return len(self.target) >= FEWEST_DECISIONS and all(
            np.bincount(self.target[rows], minlength=2).min() >= _SMOTE_NEEDS
            for rows, _ in self.splits(seed)
        )


@dataclass(frozen=True)
class Calibrated:
    """A fitted pipeline, and the line that turns its scores into honest log odds."""

    pipeline: Pipeline | None
    """None for a constant probability."""
    slope: float
    intercept: float

    def probability(self, state: np.ndarray) -> np.ndarray:
        scores = np.zeros(len(state)) if self.pipeline is None else score(self.pipeline, state)
        return expit(self.slope * scores + self.intercept)


def make_pipeline(classifier: str, seed: int) -> Pipeline:
    kind = CLASSIFIERS[classifier]
    scaling = [("scale", StandardScaler())] if kind.scaled else []
    balancing = ("smote", SMOTE(random_state=seed))
    return Pipeline([*scaling, balancing, ("classify", kind.make(random_state=seed))])


def fit(estimator: BaseEstimator, state: np.ndarray, target: np.ndarray) -> Any:
    """A fitted copy. Networks stop at their limit of epochs whether or not they have settled."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return clone(estimator).fit(state, target)


def score(pipeline: Pipeline, state: np.ndarray) -> np.ndarray:
    """Higher for the positive class: an SVM's margin, or the log odds of the others."""
    if isinstance(pipeline[-1], SVC):
        return pipeline.decision_function(state)
    return logit(DOUBT + (1 - 2 * DOUBT) * pipeline.predict_proba(state)[:, 1].astype(np.float64))


def grid_search(classifier: str, examples: Examples, seed: int) -> GridSearchCV | None:
    """Each setting's area under the ROC curve on held-out players; None for too few examples.

    The area is the measure because neither SMOTE's skew nor the later calibration changes it.
    """
    examples = examples.at_most(SEARCH_ROWS, seed)
    if not examples.suffice(seed):
        return None
    splits = [split for split in examples.splits(seed) if examples.target[split[1]].std() > 0]
    if not splits:
        return None
    grid = {f"classify__{name}": values for name, values in CLASSIFIERS[classifier].grid.items()}
    search = GridSearchCV(
        make_pipeline(classifier, seed), grid, scoring="roc_auc", cv=splits, refit=False
    )
    return fit(search, examples.state, examples.target)


def tuned_pipeline(classifier: str, examples: Examples, seed: int) -> Pipeline:
    """An unfitted pipeline with the settings that the grid search finds best."""
    search = grid_search(classifier, examples, seed)
    return make_pipeline(classifier, seed).set_params(**search.best_params_ if search else {})


def fit_calibrated(pipeline: Pipeline, examples: Examples, seed: int) -> Calibrated:
    """Platt's scaling, fitted to real moves by players whom the scoring model had not seen."""
    state, target, _ = examples
    scores = np.empty(len(target))
    for seen, unseen in examples.splits(seed):
        scores[unseen] = score(fit(pipeline, state[seen], target[seen]), state[unseen])
    line = LogisticRegression().fit(scores[:, None], target)
    if line.coef_.item() <= 0:  # what it learned does not carry over to other players
        return constant(target)
    return Calibrated(fit(pipeline, state, target), line.coef_.item(), line.intercept_.item())


def constant(target: np.ndarray) -> Calibrated:
    """The classifier that always gives the share of `target`, by Laplace's rule."""
    return Calibrated(None, 0.0, float(logit((target.sum() + 1) / (len(target) + 2))))
