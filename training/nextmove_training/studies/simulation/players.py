"""What is planted in simulated players: four types, and three effects of their circumstances."""

from dataclasses import dataclass

import numpy as np

from nextmove.repeated.dilemma.state import COOPERATE, DEFECT, FIRST, REFUSED

TYPES = {
    "cooperator": (0.95, 0.95, 0.90, 0.90, 0.85, 0.01, 0.02, 0.01, 0.02),
    "defector": (0.10, 0.20, 0.05, 0.10, 0.05, 0.01, 0.02, 0.01, 0.02),
    "leaver": (0.85, 0.95, 0.30, 0.60, 0.30, 0.02, 0.75, 0.05, 0.75),
    "tit_for_tat": (0.85, 0.95, 0.08, 0.90, 0.08, 0.01, 0.02, 0.01, 0.02),
}
"""The nine rates of each type, in a profile's order, where no effect is at work."""

_RATES = np.array(list(TYPES.values()))
_LOG_ODDS = np.log(_RATES[:, :5] / (1 - _RATES[:, :5]))
_REFUSALS = np.insert(_RATES[:, 5:], FIRST, 0, axis=1)

_USUAL_TIME, _USUAL_BALANCE, _USUAL_NEIGHBORS = 0.25, 4.0, 4


@dataclass(frozen=True)
class Effects:
    """Changes in the log odds of cooperating."""

    time: float
    """From none of the player's time to all of it."""
    balance: float
    """For each doubling of one plus the balance."""
    neighbors: float
    """For each surviving neighbour."""

    def shift(self, time: np.ndarray, balance: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
        """What these circumstances add to the log odds of C."""
        return (
            self.time * (time - _USUAL_TIME)
            + self.balance * np.log2((1 + balance) / (1 + _USUAL_BALANCE))
            + self.neighbors * (neighbors - _USUAL_NEIGHBORS)
        )


def choose_moves(
    types: np.ndarray, situations: np.ndarray, shift: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """COOPERATE, DEFECT or REFUSED for each decision. `shift` is added to the log odds of C."""
    cooperates = rng.logistic(size=shift.shape) < _LOG_ODDS[types, situations] + shift
    refuses = rng.random(shift.shape) < _REFUSALS[types, situations]
    return np.select([refuses, cooperates], [REFUSED, COOPERATE], DEFECT)
