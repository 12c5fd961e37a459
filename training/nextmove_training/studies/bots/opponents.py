"""Opponents that owe nothing to the model: classic strategies, in published shares."""

from typing import Any, NamedTuple

import numpy as np

from nextmove.repeated.dilemma.strategies import COOPERATES, NEXT_STATE, STRATEGIES

TREMBLE = 0.05
MATCHES = 10


class Treatment(NamedTuple):
    """One of the six games of Dal Bó and Fréchette (2011)."""

    continuation: float
    R: float
    S: float = 12
    T: float = 50
    P: float = 25

    @property
    def game(self) -> dict[str, Any]:
        return {
            "payoffs": {"R": self.R, "S": self.S, "T": self.T, "P": self.P},
            "continuation": self.continuation,
        }

    @property
    def payoffs(self) -> np.ndarray:
        """By outcome: CC, CD, DC and DD, with the earner's move first."""
        return np.array([self.R, self.S, self.T, self.P])

    def __str__(self) -> str:
        return f"δ {self.continuation:g}, R {self.R:g}"


PUBLISHED_MIXES = {
    Treatment(0.5, 32): (0.92, 0, 0, 0.08, 0, 0),
    Treatment(0.5, 40): (0.78, 0.08, 0.04, 0.10, 0, 0),
    Treatment(0.5, 48): (0.53, 0.07, 0, 0.38, 0.02, 0),
    Treatment(0.75, 32): (0.65, 0, 0, 0.35, 0, 0),
    Treatment(0.75, 40): (0.11, 0.30, 0.27, 0.33, 0, 0),
    Treatment(0.75, 48): (0, 0.08, 0.12, 0.56, 0, 0.24),
}
"""The share of each of STRATEGIES, from that paper's Table 7."""


class Population(NamedTuple):
    """Opponents with their luck drawn in advance, so that every contestant meets the same."""

    strategies: np.ndarray
    """[opponents]: indices into STRATEGIES."""
    lengths: np.ndarray
    """[matches, opponents]"""
    trembles: np.ndarray
    """[matches, rounds, opponents]: where an opponent plays the other move."""


def draw_population(
    treatment: Treatment, mix: tuple[float, ...], size: int, rng: np.random.Generator
) -> Population:
    strategies = rng.choice(len(STRATEGIES), size, p=np.divide(mix, sum(mix)))
    lengths = rng.geometric(1 - treatment.continuation, (MATCHES, size))
    return Population(strategies, lengths, rng.random((MATCHES, lengths.max(), size)) < TREMBLE)


class Automata:
    """Followers of STRATEGIES, part of the way through one match each."""

    def __init__(self, strategies: np.ndarray) -> None:
        self.strategies = strategies
        self.states = np.zeros_like(strategies)

    def cooperate(self) -> np.ndarray:
        return COOPERATES[self.strategies, self.states] == 1

    def observe(self, own: np.ndarray, other: np.ndarray) -> None:
        self.states = NEXT_STATE[self.strategies, self.states, outcome_of(own, other)]


def outcome_of(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """0 to 3 for CC, CD, DC and DD, from whether each side cooperated."""
    return 3 - 2 * own - other
