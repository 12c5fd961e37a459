"""Memory-one play as a Markov chain: equations 3 and 4 of the short-memory paper.

Outcomes are in the order CC, CD, DC, DD, with the player's own move first.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from nextmove.errors import InvalidInputError
from nextmove.repeated.dilemma.profile import RATES
from nextmove.repeated.dilemma.strategies import COOPERATES, NEXT_STATE, STRATEGIES
from nextmove.repeated.schema import Profile

MemoryOne = Profile | Sequence[float] | np.ndarray
"""A profile, or its first five rates: P(C) in a first round, and after CC, CD, DC and DD."""

_AS_PARTNER_SEES_IT = [0, 2, 1, 3]
_COOPERATION_RATES = RATES[:5]
_DOUBLINGS = 64


def long_run_cooperation(player: MemoryOne, partner: MemoryOne | str) -> float:
    """The share of an endless match's games in which the player cooperates."""
    cc, cd, _, _ = long_run_outcomes(player, partner)
    return min(cc + cd, 1.0)


def long_run_outcomes(player: MemoryOne, partner: MemoryOne | str) -> list[float]:
    """The share of each outcome in an endless match. `partner` may name one of STRATEGIES.

    A refused round leaves the last outcome standing, so refusal rates play no part.
    """
    p = _rates(player, "player")
    if isinstance(partner, str):
        start, matrix = _chain_against(p, _strategy_number(partner))
    else:
        q = _rates(partner, "partner")
        start, matrix = _outcomes(p[0], q[0]), transition_matrix(p[1:], q[1:])
    return time_average(start, matrix).reshape(-1, 4).sum(axis=0).tolist()


def transition_matrix(p: ArrayLike, q: ArrayLike) -> np.ndarray:
    """Equation 3, from each side's chance of C after each outcome as that side sees it."""
    return _outcomes(np.asarray(p), np.asarray(q)[_AS_PARTNER_SEES_IT])


def time_average(start: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The long-run mean of equation 4, state(t + 1) = state(t) @ matrix.

    The state itself may cycle for ever, as between two tit-for-tats. A chain that stands still
    half of the time has the same mean and always converges to it.
    """
    power = (np.eye(len(matrix)) + matrix) / 2
    for _ in range(_DOUBLINGS):
        power = power @ power
        power /= power.sum(axis=1, keepdims=True)  # or rounding errors double too
    return start @ power


def _chain_against(p: np.ndarray, strategy: int) -> tuple[np.ndarray, np.ndarray]:
    """The chain over (the automaton's state, the last outcome), since T2 is not memory-one."""
    cooperates = COOPERATES[strategy]
    # [state, outcome] -> the chain's state once that outcome has happened
    arrival = 4 * NEXT_STATE[strategy][:, _AS_PARTNER_SEES_IT] + np.arange(4)
    lands = np.eye(arrival.size)[arrival]
    blocks = [transition_matrix(p[1:], [q] * 4) @ lands[s] for s, q in enumerate(cooperates)]
    return _outcomes(p[0], cooperates[0]) @ lands[0], np.vstack(blocks)


def _outcomes(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    return np.stack([p * q, p * (1 - q), (1 - p) * q, (1 - p) * (1 - q)], axis=-1)


def _strategy_number(name: str) -> int:
    if name.upper() not in STRATEGIES:
        raise InvalidInputError(f"{name!r} is not one of {', '.join(STRATEGIES)}", "partner")
    return STRATEGIES.index(name.upper())


def _rates(side: MemoryOne, field: str) -> np.ndarray:
    refusal = InvalidInputError("needs a profile, or five probabilities from 0 to 1", field)
    try:
        if isinstance(side, Mapping):
            side = [side[name]["rate"] for name in _COOPERATION_RATES]  # type: ignore[literal-required]
        rates = np.asarray(side, dtype=np.float64)
    except (KeyError, TypeError, ValueError) as error:
        raise refusal from error
    if rates.shape != (len(_COOPERATION_RATES),) or not ((rates >= 0) & (rates <= 1)).all():
        raise refusal
    return rates
