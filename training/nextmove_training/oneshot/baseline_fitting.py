"""Fitting the textbook models by maximum likelihood, on a grid.

A baseline's loss on a game does not depend on the other games, so one pass over the grid serves
every fold and every weighting.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from nextmove_training.oneshot.observations import Observation
from nextmove_training.oneshot.scores import log_losses, predict_baseline
from nextmove_training.progress import with_progress

Parameters = dict[str, dict[str, float]]

_MEAN_LEVELS = np.geomspace(0.25, 5, 22)
_AXES: dict[str, dict[str, np.ndarray]] = {
    "uniform": {},
    "nash": {},
    "level_k": {"mean_level": _MEAN_LEVELS, "error": np.linspace(0, 0.6, 7)},
    "logit_qre": {"precision": np.geomspace(0.5, 24, 24)},
    "cognitive_hierarchy": {"mean_level": _MEAN_LEVELS, "precision": np.geomspace(1.5, 60, 22)},
}
_GRID = [
    (name, {axis: round(float(value), 3) for axis, value in zip(axes, values, strict=True)})
    for name, axes in _AXES.items()
    for values in product(*axes.values())
]


class BaselineFitter:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self._positions = {each: position for position, each in enumerate(observations)}
        self._losses = np.array(
            [
                log_losses(predict_baseline(name, point, observations), observations)
                for name, point in with_progress(_GRID, "Textbook models")
            ]
        )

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


def _best(name: str, losses: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    points = [position for position, (each, _) in enumerate(_GRID) if each == name]
    solved = np.isfinite(losses[points]).all(axis=0)
    return _GRID[points[np.argmin(losses[points][:, solved] @ weights[solved])]][1]
