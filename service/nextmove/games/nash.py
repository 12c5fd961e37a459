"""One Nash equilibrium, chosen by Harsanyi's linear tracing procedure from uniform beliefs.

Each player starts at their best reply to random play, and gives more and more weight to what the
other really does. In a 2×2 coordination game this ends at the risk-dominant equilibrium. The path
is that of Lemke's algorithm (von Stengel, van den Elzen and Talman 2002).
"""

from collections.abc import Sequence

import numpy as np

from nextmove.games.matrix_game import MatrixGame, Play
from nextmove.games.views import unit_payoffs

_ZERO = 1e-10
_REGRET = 1e-7
_PIVOTS_AN_ACTION = 20
_WORK = 20_000_000
"""The most tableau entries that one game may update."""


def nash(games: Sequence[MatrixGame]) -> Play:
    """The traced equilibrium of each game."""
    play, rows = (
        np.array([_traced_equilibrium(each) for each in unit_payoffs(games)]),
        games[0].shape[0],
    )
    return play[:, :rows], play[:, rows:]


def _traced_equilibrium(payoffs: np.ndarray) -> np.ndarray:
    """[rows + cols] for `payoffs` [2, rows, cols]; NaN if it is too costly."""
    _, rows, cols = payoffs.shape
    stakes = np.ptp(payoffs, axis=(1, 2), keepdims=True)
    losses = payoffs.max(axis=(1, 2), keepdims=True) - payoffs
    costs = 1 + losses / np.where(stakes > 0, stakes, 1)
    solution = _lemke(_tableau(costs), _PIVOTS_AN_ACTION * (rows + cols))
    if solution is not None:
        play = _shared_equally(solution[:-2], costs)
        row, col = play[:rows], play[rows:]
        if max(_regret(costs[0], row, col), _regret(costs[1].T, col, row)) < _REGRET:
            return play
    return _pure_equilibrium(costs)


def _pure_equilibrium(costs: np.ndarray) -> np.ndarray:
    """For a path too long to follow: the pure equilibrium that does best against random play."""
    _, rows, cols = costs.shape
    is_stable = (costs[0] == costs[0].min(axis=0)) & (costs[1] == costs[1].min(axis=1)[:, None])
    if not is_stable.any():
        return np.full(rows + cols, np.nan)
    risks = costs[0].mean(axis=1)[:, None] + costs[1].mean(axis=0)
    row, col = divmod(np.where(is_stable, risks, np.inf).argmin(), cols)
    return _shared_equally(np.isin(np.arange(rows + cols), (row, rows + col)), costs)


def _tableau(costs: np.ndarray) -> np.ndarray:
    """[q | I | -M | -d] for the problem w = q + Mz + dt, with w and z complementary.

    z is both players' probabilities and then their expected costs, and t weighs the first beliefs.
    """
    _, rows, cols = costs.shape
    size = rows + cols + 2
    row, col = slice(rows), slice(rows, -2)
    matrix = np.zeros((size, size))
    matrix[row, col], matrix[col, row] = costs[0], costs[1].T
    matrix[row, -2] = matrix[col, -1] = -1
    matrix[-2, row] = matrix[-1, col] = 1
    constant = np.concatenate([np.zeros(rows + cols), [-1, -1]])
    covering = np.concatenate([costs[0].mean(axis=1), costs[1].mean(axis=0), [1, 1]])
    return np.column_stack([constant, np.eye(size), -matrix, -covering])


def _lemke(tableau: np.ndarray, most_pivots: int) -> np.ndarray | None:
    size = len(tableau)
    basis = np.arange(1, size + 1)
    entering = artificial = 2 * size + 1
    for _ in range(min(most_pivots, _WORK // tableau.size)):
        column = tableau[:, entering]
        row = _blocking_row(tableau, -column if entering == artificial else column)
        if row is None:
            return None
        pivot_row = tableau[row] / column[row]
        tableau -= np.outer(column, pivot_row)
        tableau[row] = pivot_row
        leaving, basis[row] = basis[row], entering
        if leaving == artificial:
            return np.bincount(basis, tableau[:, 0], artificial)[size + 1 :]
        entering = leaving + size if leaving <= size else leaving - size
    return None


def _blocking_row(tableau: np.ndarray, column: np.ndarray) -> int | None:
    """The minimum-ratio test. Ties break lexicographically, so a degenerate game can't cycle."""
    rows = np.flatnonzero(column > _ZERO)
    for criterion in range(len(tableau) + 1):
        if len(rows) < 2:
            break
        ratios = tableau[rows, criterion] / column[rows]
        rows = rows[ratios <= ratios.min() + _ZERO]
    return rows[0] if len(rows) else None


def _shared_equally(play: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """`play` without rounding dust, and even among a player's actions that have the same costs."""
    rows = costs.shape[1]
    first: dict[tuple[bool, bytes], int] = {}
    actions = enumerate([*costs.swapaxes(0, 1), *costs.transpose(2, 0, 1)])
    kinds = [first.setdefault((i < rows, each.tobytes()), len(first)) for i, each in actions]
    shares = (np.bincount(kinds, np.where(play > _ZERO, play, 0)) / np.bincount(kinds))[kinds]
    return np.concatenate([role / role.sum() for role in (shares[:rows], shares[rows:])])


def _regret(costs: np.ndarray, play: np.ndarray, other: np.ndarray) -> float:
    expected = costs @ other
    return play @ expected - expected.min()
