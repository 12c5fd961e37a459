"""Which values of the state matter: the paper's six measures, and two checks on them."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from nextmove.errors import InvalidInputError
from nextmove.evaluation.metrics import log_losses
from nextmove_training.studies.paper.classifiers import Examples, fit
from nextmove_training.studies.paper.model import move_examples, require_enough
from nextmove_training.studies.paper.observations import OUTCOME, STATE, Observations

METHODS = ("ET", "LR", "RF")
PAYOFF = "accumulated_payoff"
LAST_OUTCOME = "last_outcome"
IMPORTANCE_ROWS = 3500
"""About the size of the paper's data, since impurity importance depends on the size."""

_PERMUTATION_FOLDS = 5


@dataclass(frozen=True)
class Importance:
    features: list[str]
    """The values of the state that vary in the log."""
    weights: np.ndarray
    """[features, METHODS], each column adding up to 1."""
    elimination_ranks: np.ndarray
    """[features, METHODS], from 1 for the last that recursive elimination keeps."""
    permutation: dict[str, float]
    """The rise in held-out log loss when a feature is shuffled, or all of LAST_OUTCOME together."""
    shuffled_payoff_weight: float | None
    """RF's weight for a payoff column that was shuffled before training, and so means nothing."""

    @property
    def mean_ranks(self) -> np.ndarray:
        return np.hstack([rankdata(-self.weights, axis=0), self.elimination_ranks]).mean(axis=1)

    @property
    def payoff_standing(self) -> str:
        """By mean rank."""
        best = list(compress(self.features, self.mean_ranks == self.mean_ranks.min()))
        return "not first" if PAYOFF not in best else "joint first" if len(best) > 1 else "first"

    @property
    def payoff_leads_held_out(self) -> bool:
        return max(self.permutation, key=self.permutation.__getitem__) == PAYOFF


def measure_importance(played: Observations, seed: int) -> Importance:
    moves = move_examples(played, played.usual_state)
    sample = moves.at_most(IMPORTANCE_ROWS, seed)
    require_enough(sample, seed)
    features = list(compress(STATE, sample.varies))
    if len(features) < 2:
        raise InvalidInputError("fewer than two values of the state vary, so none can be ranked")
    state = scale(sample.state[:, sample.varies].astype(np.float64))
    models = [
        ExtraTreesClassifier(random_state=seed),
        LogisticRegression(),
        forest := RandomForestClassifier(random_state=seed),
    ]
    eliminations = [fit(RFE(each, n_features_to_select=1), state, sample.target) for each in models]
    weights = np.column_stack([_weights(each, state, sample.target) for each in models])
    control = None
    if PAYOFF in features:
        shuffled = _shuffled(state, [features.index(PAYOFF)], np.random.default_rng(seed))
        control = _weights(forest, shuffled, sample.target)[features.index(PAYOFF)].item()
    return Importance(
        features=features,
        weights=weights,
        elimination_ranks=np.column_stack([each.ranking_ for each in eliminations]),
        permutation=_permutation(moves, played.folds(_PERMUTATION_FOLDS, seed), features, seed),
        shuffled_payoff_weight=control,
    )


def _weights(model: BaseEstimator, state: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Impurity importances, or for a linear model the paper's equation 12."""
    fitted = fit(model, state, target)
    linear = isinstance(model, LogisticRegression)
    weights = np.abs(fitted.coef_[0]) if linear else fitted.feature_importances_
    return weights / weights.sum()


def _permutation(
    moves: Examples, folds: list[np.ndarray], features: list[str], seed: int
) -> dict[str, float]:
    groups = {name: [STATE.index(name)] for name in features}
    groups[LAST_OUTCOME] = [STATE.index(name) for name in OUTCOME]
    rises, rng = dict.fromkeys(groups, 0.0), np.random.default_rng(seed)
    boosting = HistGradientBoostingClassifier(max_depth=3, early_stopping=False, random_state=seed)
    for held_out in folds:
        training, test = moves.take(~held_out), moves.take(held_out)
        require_enough(training, seed)
        model = fit(boosting, training.state, training.target)
        intact = _total_loss(model, test.state, test.target)
        for name, columns in groups.items():
            loss = _total_loss(model, _shuffled(test.state, columns, rng), test.target)
            rises[name] += (loss - intact) / len(moves.target)
    return rises


def _shuffled(state: np.ndarray, columns: list[int], rng: np.random.Generator) -> np.ndarray:
    shuffled = state.copy()
    shuffled[:, columns] = rng.permutation(state[:, columns])
    return shuffled


def _total_loss(model: BaseEstimator, state: np.ndarray, target: np.ndarray) -> float:
    return float(log_losses(model.predict_proba(state)[:, 1], target).sum())
