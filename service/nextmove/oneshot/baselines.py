"""The textbook models of one-shot play.

Each takes `payoffs` [games, 2, rows, cols] and its fitted parameters, and gives `row` [games, rows]
and `col` [games, cols], which are NaN for a game that is too costly to solve. A precision applies
to payoffs that run from 0 to 1, so no baseline depends on the currency.
"""

from collections.abc import Callable

import numpy as np

from nextmove.compiling import compiled
from nextmove.oneshot import hierarchy
from nextmove.oneshot.hierarchy import LEVELS, level_shares, views_of
from nextmove.oneshot.logit import logit_equilibria
from nextmove.oneshot.nash import traced_equilibrium

Play = tuple[np.ndarray, np.ndarray]

_TIE = 1e-9


def uniform(payoffs: np.ndarray) -> Play:
    games, _, rows, cols = payoffs.shape
    return np.full((games, rows), 1 / rows), np.full((games, cols), 1 / cols)


def nash(payoffs: np.ndarray) -> Play:
    play = np.array([traced_equilibrium(game) for game in _on_unit_scale(payoffs)])
    return _by_role(play, payoffs)


def level_k(payoffs: np.ndarray, level_0: float, depth: float) -> Play:
    """Level 0 plays at random, and each level best responds to the one below (Nagel 1995)."""
    unit = _on_unit_scale(payoffs)
    levels = [uniform(payoffs)]
    for _ in range(1, LEVELS):
        row, col = levels[-1]
        levels.append((_best_replies(unit[:, 0], col), _best_replies(unit[:, 1].mT, row)))
    rows, cols = zip(*levels, strict=True)
    shares = level_shares(level_0, depth)
    return np.average(rows, axis=0, weights=shares), np.average(cols, axis=0, weights=shares)


def logit_qre(payoffs: np.ndarray, precision: float) -> Play:
    return _by_role(logit_equilibria(_on_unit_scale(payoffs), precision), payoffs)


@compiled
def cognitive_hierarchy(
    payoffs: np.ndarray, level_0: float, depth: float, precision: float
) -> Play:
    games, _, rows, cols = payoffs.shape
    row, col = np.empty((games, rows)), np.empty((games, cols))
    for game in range(games):
        of_row, of_col = views_of(payoffs[game])
        play = hierarchy.cognitive_hierarchy(of_row, of_col, (level_0, depth, precision))
        for role, out in enumerate((row, col)):
            for action, probability in enumerate(play[role]):
                out[game, action] = probability
    return row, col


BASELINES: dict[str, Callable[..., Play]] = {
    "uniform": uniform,
    "nash": nash,
    "level_k": level_k,
    "logit_qre": logit_qre,
    "cognitive_hierarchy": cognitive_hierarchy,
}


def _on_unit_scale(payoffs: np.ndarray) -> np.ndarray:
    return np.array([views_of(game)[0] for game in payoffs])


def _best_replies(own: np.ndarray, belief: np.ndarray) -> np.ndarray:
    values = np.einsum("gar,gr->ga", own, belief)
    best = values > values.max(axis=1, keepdims=True) - _TIE
    return best / best.sum(axis=1, keepdims=True)


def _by_role(play: np.ndarray, payoffs: np.ndarray) -> Play:
    rows = payoffs.shape[2]
    return play[:, :rows], play[:, rows:]
