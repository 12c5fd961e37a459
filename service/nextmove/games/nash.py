"""One Nash equilibrium, checked before it is given.

It is the one that the tracing procedure leads to, so in a 2×2 coordination game the risk-dominant
one. Double precision can lose the path when payoffs differ by many orders of magnitude, and slower
ways are then tried in turn.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.best_response import beats
from nextmove.games.matrix_game import MatrixGame, Play, stacked_payoffs
from nextmove.games.tracing import tableau_shape, trace
from nextmove.games.views import own_payoffs

_DUST = 1e-10
_ROUNDING = 1e-14
"""What the check allows for, times the square of the number of actions."""
_WORK, _EXACT_WORK = 20_000_000, 200_000
"""The most tableau entries that one game may update, as floats and as fractions."""
_WIDEST_REGRET = 1e3
"""As a multiple of the median one."""
_WORD_BITS = 64

_trace_quickly = compiled(trace)
_as_fractions: Any = np.frompyfunc(Fraction, 1, 1)


def nash(games: Sequence[MatrixGame]) -> Play:
    """An equilibrium of each game, or NaN where none is found at a bounded cost."""
    play = np.array([_equilibrium(payoffs) for payoffs in stacked_payoffs(games)])
    rows = games[0].shape[0]
    return play[:, :rows], play[:, rows:]


def _equilibrium(payoffs: np.ndarray) -> np.ndarray:
    """Each attempt gives both players' play in one array, which is all zeros if it gave up."""
    for attempt in (_traced, _traced_with_mild_regrets, _traced_exactly, _safest_pure):
        play = attempt(payoffs)
        if _tidy_and_check(payoffs, play):
            return play
    return np.full_like(play, np.nan)


def _traced(payoffs: np.ndarray) -> np.ndarray:
    play = np.zeros(sum(payoffs.shape[1:]))
    _trace_quickly(*own_payoffs(payoffs), np.zeros(tableau_shape(len(play))), play, _DUST, _WORK)
    return play


def _traced_with_mild_regrets(payoffs: np.ndarray) -> np.ndarray:
    """An equilibrium that stays clear of the disasters holds however bad they are."""
    regrets = _regrets(payoffs)
    typical = [np.median(each[each > 0] / _WIDEST_REGRET) if each.any() else 0 for each in regrets]
    mild = np.minimum(regrets / _WIDEST_REGRET**2, np.reshape(typical, (2, 1, 1)))
    return _traced(-mild)


def _traced_exactly(payoffs: np.ndarray) -> np.ndarray:
    play = np.zeros(sum(payoffs.shape[1:]))
    shape = tableau_shape(len(play))
    # Arithmetic on fractions costs the square of their length, which the exponents decide.
    work = int(_EXACT_WORK / max(np.ptp(np.frexp(payoffs)[1]) / _WORD_BITS, 1) ** 2)
    if work >= len(play) * math.prod(shape):
        of_row, of_col = _as_fractions(payoffs)
        trace(of_row, of_col.T, np.full(shape, Fraction()), play, 0, work)
    return play


def _safest_pure(payoffs: np.ndarray) -> np.ndarray:
    """For a path too long to follow: the pure equilibrium that does best against random play."""
    _, rows, cols = payoffs.shape
    regrets = _regrets(payoffs)
    is_stable = ~regrets.any(axis=0)
    of_row, of_col = (each / (each.max() or 1) for each in regrets)
    risks = of_row.mean(axis=1, keepdims=True) + of_col.mean(axis=0)
    row, col = divmod(np.where(is_stable, risks, np.inf).argmin(), cols)
    return np.isin(np.arange(rows + cols), (row, rows + col)).astype(float)


def _regrets(payoffs: np.ndarray) -> np.ndarray:
    """[2, rows, cols]: half of what each player would gain by changing to their best reply."""
    of_row, of_col = payoffs / 2
    return np.array([of_row.max(axis=0) - of_row, of_col.max(axis=1, keepdims=True) - of_col])


@compiled
def _tidy_and_check(payoffs: np.ndarray, play: np.ndarray) -> bool:
    """Whether `play`, once it is tidied in place, is an equilibrium."""
    of_row, of_col = own_payoffs(payoffs)
    row, col = play[: len(of_row)], play[len(of_row) :]
    rounding = _ROUNDING * len(play) * len(play)
    return (
        _share_among_twins(of_row, of_col, row)
        and _share_among_twins(of_col, of_row, col)
        and _is_best_reply(of_row, row, col, rounding)
        and _is_best_reply(of_col, col, row, rounding)
    )


@compiled
def _share_among_twins(own: np.ndarray, other: np.ndarray, mix: np.ndarray) -> bool:
    """Make `mix` add up to 1, evenly among actions with the same payoffs. False if it is empty."""
    total, pooled = 0.0, np.zeros(len(mix))
    for action in range(len(mix)):
        total += mix[action]
        twins = 0
        for twin in range(len(mix)):
            reply = 0
            while (
                reply < len(other)
                and own[twin, reply] == own[action, reply]
                and other[reply, twin] == other[reply, action]
            ):
                reply += 1
            if reply == len(other):
                twins += 1
                pooled[action] += mix[twin]
        pooled[action] /= twins
    for action in range(len(mix)):
        mix[action] = pooled[action] / total
    return total > 0


@compiled
def _is_best_reply(own: np.ndarray, mix: np.ndarray, belief: np.ndarray, rounding: float) -> bool:
    for action in range(len(mix)):
        for rival in range(len(mix)):
            if mix[action] > 0 and beats(own[rival], own[action], belief, rounding):
                return False
    return True
