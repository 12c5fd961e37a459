"""Logit quantal response equilibrium (McKelvey and Palfrey 1995), on its principal branch.

The branch starts at random play for precision 0 and may bend back on itself, so it is followed by
arc length, with Newton's method to return to it after each step (Turocy 2005). A `point` holds
both players' logits and then the precision. Games of one shape are followed together.
"""

from collections.abc import Sequence

import numpy as np

from nextmove.games.matrix_game import MatrixGame, Play
from nextmove.games.views import unit_payoffs

_MOST_ACTIONS = 250
"""For both players together. Each Newton step costs the cube of this."""
_MOST_STEPS = 100
_CORRECTIONS = 3
_ON_THE_BRANCH = 1e-9
_MOST_DRIFT = 0.3
_RIDGE = 1e-12


def logit_qre(games: Sequence[MatrixGame], precision: float) -> Play:
    """Each game's play at `precision`, where each side's is a logit response to the other's."""
    play, rows = _follow_branches(unit_payoffs(games), precision), games[0].shape[0]
    return play[:, :rows], play[:, rows:]


def _follow_branches(payoffs: np.ndarray, precision: float) -> np.ndarray:
    """[games, rows + cols] for `payoffs` [games, 2, rows, cols]; NaN where it is too costly."""
    games, _, rows, cols = payoffs.shape
    play = np.full((games, rows + cols), np.nan)
    if rows + cols > _MOST_ACTIONS:
        return play
    points, steps = np.zeros((games, rows + cols + 1)), np.ones(games)
    tangents = np.broadcast_to(np.eye(rows + cols + 1)[-1], points.shape).copy()
    tangents = _tangents(payoffs, points, tangents)
    for _ in range(_MOST_STEPS):
        going = np.flatnonzero(np.isnan(play[:, 0]))
        if not going.size:
            break
        reached, good = _step(
            payoffs[going], points[going], tangents[going], steps[going], precision
        )
        steps[going] *= np.where(good, 1.6, 0.4)
        moved = going[good]
        points[moved] = reached[good]
        tangents[moved] = _tangents(payoffs[moved], points[moved], tangents[moved])
        arrived = moved[abs(points[moved, -1] - precision) < _ON_THE_BRANCH]
        play[arrived] = np.hstack(_choices(points[arrived], rows))
    return play


def _step(
    payoffs: np.ndarray, points: np.ndarray, tangents: np.ndarray, steps: np.ndarray, goal: float
) -> tuple[np.ndarray, np.ndarray]:
    """The next point on each branch, never past the `goal` precision, and whether it is sound."""
    remaining, rise = goal - points[:, -1], tangents[:, -1]
    lands = steps * rise >= remaining
    steps = np.divide(remaining, rise, out=steps.copy(), where=lands)
    aimed = points + steps[:, None] * tangents
    held = np.where(lands[:, None], np.eye(points.shape[1])[-1], tangents)
    reached = aimed
    for _ in range(_CORRECTIONS):
        residuals, jacobians = _linearise(payoffs, reached)
        reached = reached - _solve(jacobians, held, np.pad(residuals, ((0, 0), (0, 1))))
    settled = abs(_linearise(payoffs, reached)[0]).max(axis=1) < _ON_THE_BRANCH
    near = np.linalg.norm(reached - aimed, axis=1) <= _MOST_DRIFT * steps + _ON_THE_BRANCH
    return reached, settled & near & (reached[:, -1] < goal + _ON_THE_BRANCH)


def _tangents(payoffs: np.ndarray, points: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """Unit vectors along each branch, pointing the same way as the `previous` ones."""
    onward = np.broadcast_to(np.eye(points.shape[1])[-1], points.shape)
    tangents = _solve(_linearise(payoffs, points)[1], previous, onward)
    return tangents / np.linalg.norm(tangents, axis=1, keepdims=True)


def _linearise(payoffs: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each logit is from precision times its expected payoff, and the derivatives."""
    games, _, rows, cols = payoffs.shape
    row, col = _choices(points, rows)
    jacobians = np.tile(np.eye(rows + cols, rows + cols + 1), (games, 1, 1))
    of_row, of_col, precision = slice(rows), slice(rows, rows + cols), points[:, -1:]
    for own, belief, mine, theirs in (
        (payoffs[:, 0], col, of_row, of_col),
        (payoffs[:, 1].mT, row, of_col, of_row),
    ):
        values = own @ belief[..., None]
        jacobians[:, mine, theirs] = -precision[..., None] * (own - values) * belief[:, None]
        jacobians[:, mine, -1:] = -values
    return points[:, :-1] + precision * jacobians[:, :, -1], jacobians


def _solve(jacobians: np.ndarray, last_rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
    # The ridge keeps a step that lands exactly on a fork from making the system singular.
    systems = np.hstack([jacobians, last_rows[:, None]]) + _RIDGE * np.eye(targets.shape[1])
    return np.linalg.solve(systems, targets[..., None])[..., 0]


def _choices(points: np.ndarray, rows: int) -> list[np.ndarray]:
    logits = points[:, :rows], points[:, rows:-1]
    odds = [np.exp(each - each.max(axis=1, keepdims=True)) for each in logits]
    return [each / each.sum(axis=1, keepdims=True) for each in odds]
