"""The share of players who follow each classic strategy, by maximum likelihood.

This is the estimate of Dal Bó and Fréchette (2011): each player keeps to one strategy, and plays
the other move with a probability, the tremble, that everyone shares.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import softmax, xlogy

from nextmove.files.logs.columns import PLAYER
from nextmove.repeated.dilemma.strategies import COOPERATES, NEXT_STATE, STRATEGIES, TREMBLE

_MOST_STEPS = 20_000
_SETTLED = 1e-10


class Mixture(NamedTuple):
    shares: np.ndarray
    """In the order of STRATEGIES."""
    tremble: float


def fit_strategy_shares(decisions: pl.DataFrame) -> Mixture:
    """By expectation-maximisation. `decisions` holds whole matches of C and D."""
    players = decisions.partition_by(PLAYER)
    departures = np.array([sum(map(_departures, each.partition_by("match"))) for each in players])
    moves = np.array([[len(each)] for each in players])
    shares, tremble = np.full(len(STRATEGIES), 1 / len(STRATEGIES)), TREMBLE
    for _ in range(_MOST_STEPS):
        fit = xlogy(departures, tremble) + xlogy(moves - departures, 1 - tremble)
        posterior = softmax(fit + xlogy(1, shares), axis=1)
        before, shares = shares, posterior.mean(axis=0)
        tremble = float((posterior * departures).sum() / moves.sum())
        if np.abs(shares - before).max() < _SETTLED:
            break
    return Mixture(shares, tremble)


def _departures(match: pl.DataFrame) -> np.ndarray:
    """How many of the match's moves each strategy would have made differently."""
    each = np.arange(len(STRATEGIES))
    states, departures = np.zeros_like(each), np.zeros_like(each)
    for move, partner in match.select("move", "partner_move").iter_rows():
        departures += COOPERATES[each, states] != (move == "C")
        states = NEXT_STATE[each, states, 2 * (move == "D") + (partner == "D")]
    return departures
