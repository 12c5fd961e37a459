"""Harsanyi's linear tracing procedure from uniform beliefs.

Each player starts at their best reply to random play, and gives more and more weight to what the
other really does. The path is that of Lemke's algorithm (von Stengel, van den Elzen and Talman
2002). `trace` can be compiled for floats, and as it stands it is exact on arrays of fractions.
"""

import numpy as np
from numba.extending import register_jitable

from nextmove.games.pivoting import pivot

_PIVOTS_AN_ACTION = 20


def tableau_shape(actions: int) -> tuple[int, int]:
    """For a game in which the two players have that many `actions` between them."""
    return actions + 2, 2 * actions + 6


def trace(
    of_row: np.ndarray,
    of_col: np.ndarray,
    tableau: np.ndarray,
    play: np.ndarray,
    dust: float,
    work: int,
) -> None:
    """Write the path's end into `play` [rows + cols], or nothing if it is not reached.

    `tableau` and `play` start as zeros. Amounts up to `dust` count as zero, and no more than `work`
    entries are updated.
    """
    size = len(tableau)
    _write_problem(tableau, of_row, of_col)
    basis = np.empty(size, np.int64)
    for row in range(size):
        basis[row] = row + 1
    entering = artificial = 2 * size + 1
    for _ in range(min(_PIVOTS_AN_ACTION * len(play), work // tableau.size)):
        row = _blocking_row(tableau, entering, -1 if entering == artificial else 1, dust)
        if row < 0:
            return
        pivot(tableau, row, entering)
        leaving, basis[row] = basis[row], entering
        if leaving == artificial:
            for row in range(size):
                if size < basis[row] <= size + len(play) and tableau[row, 0] > dust:
                    play[basis[row] - size - 1] = tableau[row, 0]
            return
        entering = leaving + size if leaving <= size else leaving - size


@register_jitable(error_model="numpy")
def _write_problem(tableau: np.ndarray, of_row: np.ndarray, of_col: np.ndarray) -> None:
    """[q | I | -M | -d] for the problem w = q + Mz + dt, with w and z complementary.

    z is both players' probabilities and then their expected costs, and t weighs the first beliefs.
    Whole numbers are added and not assigned, so that a fraction stays one.
    """
    size, rows = len(tableau), len(of_row)
    z = size + 1
    for row in range(size):
        tableau[row, row + 1] += 1
    for own, mine, theirs, total in ((of_row, 0, rows, size - 2), (of_col, rows, 0, size - 1)):
        _write_costs(tableau, own, mine, z + theirs)
        tableau[total, 0] -= 1
        tableau[total, -1] -= 1
        for action in range(mine, mine + len(own)):
            tableau[action, z + total] += 1
            tableau[total, z + action] -= 1


@register_jitable(error_model="numpy")
def _write_costs(tableau: np.ndarray, own: np.ndarray, top: int, left: int) -> None:
    """An action's cost is 1 and its regret, as a share of the largest regret."""
    actions, replies = own.shape
    largest = tableau[top, left]
    for reply in range(replies):
        best = own[0, reply]
        for action in range(actions):
            best = max(best, own[action, reply])
        for action in range(actions):
            tableau[top + action, left + reply] = best - own[action, reply]
            largest = max(largest, best - own[action, reply])
    for row in range(top, top + actions):
        for column in range(left, left + replies):
            regret = tableau[row, column]
            tableau[row, column] = -1 - (regret / largest if largest > 0 else regret)
            tableau[row, -1] += tableau[row, column] / replies


@register_jitable(error_model="numpy")
def _blocking_row(tableau: np.ndarray, column: int, sign: int, dust: float) -> int:
    """The minimum-ratio test, or -1. Ties break lexicographically, so that no game can cycle."""
    best = -1
    for row in range(len(tableau)):
        if sign * tableau[row, column] <= dust:
            continue
        if best < 0:
            best = row
            continue
        for criterion in range(len(tableau) + 1):
            ratio = tableau[row, criterion] / tableau[row, column]
            lead = sign * (tableau[best, criterion] / tableau[best, column] - ratio)
            if abs(lead) > dust:
                best = row if lead > 0 else best
                break
    return best
