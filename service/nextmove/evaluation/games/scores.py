"""How close predicted distributions are to observed ones."""

from collections.abc import Sequence

import numpy as np

from nextmove.bundles.manifest import OneShotEntry
from nextmove.evaluation.metrics import Estimate, resampled, surprise
from nextmove.files.games.observations import Observation, for_each
from nextmove.games.baselines import BASELINES, solve_baselines
from nextmove.games.matrix_game import MatrixGame, stacked_payoffs
from nextmove.oneshot.blend import PlayPredictor

Predictions = list[np.ndarray]
"""For each observation, the probability of each of its role's actions."""

MODEL = "nextmove"
TITLES = {
    MODEL: "nextmove",
    "cognitive_hierarchy": "Quantal cognitive hierarchy",
    "logit_qre": "Logit QRE",
    "level_k": "Level-k",
    "nash": "Nash",
    "uniform": "Uniform",
}
METRICS = {
    "log_loss": "Log loss",
    "summed_squared_error": "Summed squared error",
    "mean_squared_error": "Mean squared error",
    "accuracy": "Accuracy",
}

_TIE = 1e-9


def predict(play: PlayPredictor, observations: Sequence[Observation]) -> Predictions:
    """The model's prediction for each observed role."""
    return for_each(observations, lambda games: play.row_player(stacked_payoffs(games)))


def predict_baselines(
    entry: OneShotEntry, observations: Sequence[Observation]
) -> dict[str, Predictions]:
    """With the entry's parameters. NaN for a game that is too costly for a baseline."""
    names = [name for name in TITLES if name in BASELINES]

    def solve(games: list[MatrixGame]) -> list[tuple[np.ndarray, ...]]:
        plays = solve_baselines(games, entry.baselines, entry.scaling)
        return list(zip(*(plays[name][0] for name in names), strict=True))

    solved = for_each(observations, solve)
    return {name: [each[place] for each in solved] for place, name in enumerate(names)}


def log_losses(predicted: Predictions, observations: Sequence[Observation]) -> np.ndarray:
    """For each observation, the mean loss of its decisions in nats."""
    observed = np.concatenate([each.frequencies for each in observations])
    losses = surprise(np.concatenate(predicted), observed)
    return np.add.reduceat(losses, np.cumsum([0, *map(len, predicted)])[:-1])


def terms(predicted: Predictions, observations: Sequence[Observation]) -> np.ndarray:
    """[observations, METRICS, 2]: each metric is the sum of numerators over that of denominators.

    Log loss is per decision, and the others per observation. Accuracy is the chance that a top
    action of the prediction is the most chosen one, if each side's ties are broken at random.
    """
    pairs = [(p, each.frequencies) for p, each in zip(predicted, observations, strict=True)]
    squares = np.array([((p - observed) ** 2).sum() for p, observed in pairs])
    hits = [_top(p) @ _top(observed) for p, observed in pairs]
    sizes, ones = np.array([each.sample_size for each in observations]), np.ones(len(pairs))
    values = [
        log_losses(predicted, observations),
        squares,
        squares / list(map(len, predicted)),
        hits,
    ]
    weights = np.array([sizes, ones, ones, ones])
    return np.array([values * weights, weights]).T


def scores(predicted: Predictions, observations: Sequence[Observation]) -> dict[str, float]:
    """Each of METRICS."""
    totals, weights = terms(predicted, observations).sum(axis=0).T
    return dict(zip(METRICS, (totals / weights).tolist(), strict=True))


def with_intervals(
    predicted: Predictions, observations: Sequence[Observation], games: np.ndarray
) -> dict[str, Estimate]:
    """Each of METRICS, with an interval from resampling whole games (see `distinct_games`)."""
    count = games.max() + 1
    totals = np.zeros((count, len(METRICS), 2))
    np.add.at(totals, games, terms(predicted, observations))
    sums = resampled(totals.reshape(count, -1)).reshape(-1, len(METRICS), 2)
    ends = np.quantile(sums[..., 0] / sums[..., 1], [0.025, 0.975], axis=0).T.tolist()
    return {
        metric: Estimate(value, *(interval if count > 1 else (None, None)))
        for (metric, value), interval in zip(
            scores(predicted, observations).items(), ends, strict=True
        )
    }


def _top(shares: np.ndarray) -> np.ndarray:
    """An even mix of the actions with the largest share."""
    is_top = shares >= shares.max() - _TIE
    return is_top / max(is_top.sum(), 1)
