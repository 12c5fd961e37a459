"""Fitting the textbook models by maximum likelihood, on a grid.

A baseline's loss on a game does not depend on the other games, so one pass over the grid serves
every fold and every weighting.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from nextmove.evaluation.metrics import surprise
from nextmove.files.games.observations import Observation
from nextmove.games.baselines import BASELINES, games_for
from nextmove.games.matrix_game import runs_of_one_shape
from nextmove.games.scaling import Scaling
from nextmove.oneshot.blend import TEXTBOOK_MODEL
from nextmove_training.fitting.progress import with_progress

SCALING: Scaling = "stakes"
"""That of every new model."""

Parameters = dict[str, dict[str, float]]

_LEVELS = {
    "level_0": np.array([0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7]),
    "depth": np.geomspace(0.2, 4, 10),
}
_AXES: dict[str, dict[str, np.ndarray]] = {
    "uniform": {},
    "nash": {},
    "level_k": _LEVELS,
    "logit_qre": {"precision": np.geomspace(1, 20, 14)},
    "cognitive_hierarchy": {**_LEVELS, "precision": np.geomspace(2, 50, 20)},
}
_GRID = [
    (name, {axis: round(float(value), 3) for axis, value in zip(axes, values, strict=True)})
    for name, axes in _AXES.items()
    for values in product(*axes.values())
]


class BaselineFitter:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self._positions = {each: position for position, each in enumerate(observations)}
        self._losses = np.empty((len(_GRID), len(observations)), np.float32)
        runs = list(runs_of_one_shape(each.game.shape for each in observations))
        for run in with_progress(runs, "Textbook models"):
            self._losses[:, run] = _losses_on_grid([observations[position] for position in run])

    def fit(self, observations: Sequence[Observation], *, by_study: bool = False) -> Parameters:
        """The best parameters for some of the observations that this fitter was made with.

        `by_study` gives each study an equal say, where otherwise each decision has one.
        """
        weights = np.array([each.sample_size for each in observations], np.float64)
        if by_study:
            totals: Counter[str] = Counter()
            for each in observations:
                totals.update({each.source: each.sample_size})
            weights /= [totals[each.source] for each in observations]
        losses = self._losses[:, [self._positions[each] for each in observations]]
        return {name: _best(name, losses, weights) for name in _AXES}


class Textbook(NamedTuple):
    baselines: Parameters
    """Fitted for a study not yet seen, so the model also falls back on these."""
    prior: dict[str, float]
    """The cognitive hierarchy that best fits the decisions at hand, for the net to correct."""

    @classmethod
    def fitted(cls, fitter: BaselineFitter, observations: Sequence[Observation]) -> Self:
        """The textbook models that suit `observations`, which `fitter` must have been made with."""
        return cls(
            fitter.fit(observations, by_study=True), fitter.fit(observations)[TEXTBOOK_MODEL]
        )


def _losses_on_grid(alike: Sequence[Observation]) -> list[np.ndarray]:
    games = games_for([each.game for each in alike], SCALING)
    observed = np.array([each.frequencies for each in alike])
    plays = (BASELINES[name](games[name], **point)[0] for name, point in _GRID)
    return [surprise(play, observed).sum(axis=1) for play in plays]


def _best(name: str, losses: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    points = [position for position, (each, _) in enumerate(_GRID) if each == name]
    solved = np.isfinite(losses[points]).all(axis=0)
    return _GRID[points[np.argmin(losses[points][:, solved] @ weights[solved])]][1]
