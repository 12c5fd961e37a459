"""Level-k (Nagel 1995)."""

from collections.abc import Sequence

import numpy as np

from nextmove.games.cognitive_hierarchy import LEVELS, level_shares
from nextmove.games.matrix_game import MatrixGame, Play
from nextmove.games.views import unit_payoffs

_TIE = 1e-9


def uniform(games: Sequence[MatrixGame]) -> Play:
    """Level 0: every action is as likely as any other."""
    rows, cols = games[0].shape
    return np.full((len(games), rows), 1 / rows), np.full((len(games), cols), 1 / cols)


def level_k(games: Sequence[MatrixGame], level_0: float, depth: float) -> Play:
    """Level 0 plays at random, and each level best responds to the one below."""
    unit = unit_payoffs(games)
    levels = [uniform(games)]
    for _ in range(1, LEVELS):
        row, col = levels[-1]
        levels.append((_best_replies(unit[:, 0], col), _best_replies(unit[:, 1].mT, row)))
    rows, cols = zip(*levels, strict=True)
    shares = level_shares(level_0, depth)
    return np.average(rows, axis=0, weights=shares), np.average(cols, axis=0, weights=shares)


def _best_replies(own: np.ndarray, belief: np.ndarray) -> np.ndarray:
    values = np.einsum("gar,gr->ga", own, belief)
    best = values > values.max(axis=1, keepdims=True) - _TIE
    return best / best.sum(axis=1, keepdims=True)
