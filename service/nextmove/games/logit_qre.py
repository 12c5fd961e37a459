"""Logit quantal response equilibrium (McKelvey and Palfrey 1995), on its principal branch.

The branch starts at random play for precision 0 and may bend back on itself, so it is followed by
arc length, with Newton's method to return to it after each step (Turocy 2005). A `point` holds
both players' logits and then the precision.
"""

import math
from collections.abc import Sequence

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.matrix_game import MatrixGame, Play, stacked_payoffs
from nextmove.games.pivoting import pivot
from nextmove.games.views import copy_into, expected, quantal, views_of

_MOST_ACTIONS = 250
"""For both players together. Each Newton step costs the cube of this."""
_MOST_STEPS = 200
_CORRECTIONS = 3
_ON_THE_BRANCH = 1e-9
_MOST_DRIFT = 0.3
_RIDGE = 1e-12
"""Keeps a step that lands exactly on a fork from making the system singular."""
_CORRECTION, _TANGENT = -2, -1
"""The columns of a linear system that hold its two right-hand sides, and then its solutions."""


def logit_qre(games: Sequence[MatrixGame], precision: float) -> Play:
    """Each game's play at `precision`, where each side's is a logit response to the other's."""
    rows, cols = games[0].shape
    row, col = np.full((len(games), rows), np.nan), np.full((len(games), cols), np.nan)
    if rows + cols <= _MOST_ACTIONS:
        for position, payoffs in enumerate(stacked_payoffs(games)):
            _follow_branch(payoffs, precision, row[position], col[position])
    return row, col


@compiled
def _follow_branch(payoffs: np.ndarray, goal: float, row: np.ndarray, col: np.ndarray) -> None:
    """Write the play at the `goal` precision into `row` and `col`, if the branch is short."""
    views, size, step = views_of(payoffs), len(row) + len(col) + 1, 1.0
    of_row, of_col, point = views[0][0], views[1][0], np.zeros(size)
    upward, tangent, reached = np.zeros(size), np.empty(size), np.empty(size)
    upward[-1] = 1
    system = np.empty((size, size + 2))
    _settle(system, of_row, of_col, point, upward)
    _read_tangent(system, tangent)
    for _ in range(_MOST_STEPS):
        lands = step * tangent[-1] >= goal - point[-1]
        length = (goal - point[-1]) / tangent[-1] if lands else step
        for axis in range(size):
            reached[axis] = point[axis] + length * tangent[axis]
        drift = _settle(system, of_row, of_col, reached, upward if lands else tangent)
        if drift <= _MOST_DRIFT * length + _ON_THE_BRANCH and reached[-1] < goal + _ON_THE_BRANCH:
            copy_into(point, reached)
            if point[-1] > goal - _ON_THE_BRANCH:
                copy_into(row, quantal(point[: len(row)], 1.0))
                copy_into(col, quantal(point[len(row) : -1], 1.0))
                return
            _read_tangent(system, tangent)
            step *= 1.6
        else:
            step *= 0.4


@compiled
def _settle(
    system: np.ndarray, of_row: np.ndarray, of_col: np.ndarray, point: np.ndarray, held: np.ndarray
) -> float:
    """How far Newton's method moves `point` to the branch, at right angles to `held`; or inf."""
    drift = 0.0
    for _ in range(_CORRECTIONS + 1):
        residual = _linearise(system, of_row, of_col, point, held)
        _eliminate(system)
        if residual < _ON_THE_BRANCH:
            return drift
        squares = 0.0
        for axis in range(len(point)):
            point[axis] -= system[axis, _CORRECTION]
            squares += system[axis, _CORRECTION] * system[axis, _CORRECTION]
        drift += math.sqrt(squares)
    return math.inf


@compiled
def _linearise(
    system: np.ndarray, of_row: np.ndarray, of_col: np.ndarray, point: np.ndarray, held: np.ndarray
) -> float:
    """Write Newton's system, and say how far the logits are from precision times their payoffs."""
    size, rows, precision, residual = len(point), len(of_row), point[-1], 0.0
    for equation in range(size):
        for column in range(size + 2):
            system[equation, column] = 1 + _RIDGE if equation == column else 0.0
    for own, mine, theirs in ((of_row, 0, rows), (of_col, rows, 0)):
        belief = quantal(point[theirs : theirs + own.shape[1]], 1.0)
        values = expected(own, belief)
        for action in range(len(own)):
            line, value = system[mine + action], values[action]
            for reply in range(len(belief)):
                line[theirs + reply] = precision * (value - own[action, reply]) * belief[reply]
            line[size - 1] = -value
            line[_CORRECTION] = point[mine + action] - precision * value
            residual += abs(line[_CORRECTION])
    copy_into(system[-1], held)
    system[-1, _TANGENT] = 1
    return residual


@compiled
def _eliminate(system: np.ndarray) -> None:
    for column in range(len(system)):
        largest = column
        for row in range(column + 1, len(system)):
            if abs(system[row, column]) > abs(system[largest, column]):
                largest = row
        here, there = system[column], system[largest]
        for place in range(len(here)):
            here[place], there[place] = there[place], here[place]
        pivot(system, column, column)


@compiled
def _read_tangent(system: np.ndarray, tangent: np.ndarray) -> None:
    squares = 0.0
    for axis in range(len(tangent)):
        squares += system[axis, _TANGENT] * system[axis, _TANGENT]
    for axis in range(len(tangent)):
        tangent[axis] = system[axis, _TANGENT] / math.sqrt(squares)
