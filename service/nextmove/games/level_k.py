"""Level-k (Nagel 1995)."""

from collections.abc import Sequence

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.best_response import best_replies
from nextmove.games.cognitive_hierarchy import LEVELS, level_shares
from nextmove.games.matrix_game import MatrixGame, Play, stacked_payoffs
from nextmove.games.views import at_random, copy_into, move_toward, own_payoffs

_ROUNDING = 1e-11
"""Wide enough that decimal payoffs which tie on paper tie here."""


def uniform(games: Sequence[MatrixGame]) -> Play:
    """Level 0: every action is as likely as any other."""
    rows, cols = games[0].shape
    return np.full((len(games), rows), 1 / rows), np.full((len(games), cols), 1 / cols)


def level_k(games: Sequence[MatrixGame], level_0: float, depth: float) -> Play:
    """Level 0 plays at random, and each level best responds to the one below."""
    return _play_of_each(stacked_payoffs(games), level_0, depth)


@compiled
def _play_of_each(payoffs: np.ndarray, level_0: float, depth: float) -> Play:
    games, _, rows, cols = payoffs.shape
    all_rows, all_cols = np.empty((games, rows)), np.empty((games, cols))
    shares = level_shares(level_0, depth)
    for game in range(games):
        of_row, of_col = own_payoffs(payoffs[game])
        row, col, so_far = at_random(rows), at_random(cols), level_0
        copy_into(all_rows[game], row)
        copy_into(all_cols[game], col)
        for level in range(1, LEVELS):
            row, col = best_replies(of_row, col, _ROUNDING), best_replies(of_col, row, _ROUNDING)
            so_far += shares[level]
            move_toward(all_rows[game], row, shares[level] / so_far)
            move_toward(all_cols[game], col, shares[level] / so_far)
    return all_rows, all_cols
