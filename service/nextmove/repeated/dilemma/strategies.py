"""Six classic strategies as automata, and how well each explains a player.

They are the set that Dal Bó and Fréchette (2011) estimate. T2 answers a defection by either
side with two rounds of defection, and then cooperates again.
"""

import numpy as np

from nextmove.compiling import compiled

STRATEGIES = ("ALLD", "ALLC", "GRIM", "TFT", "WSLS", "T2")

COOPERATES = np.array(
    [[0, 0, 0], [1, 1, 1], [1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 0, 0]],
    dtype=np.int8,
)
"""[strategy, state]: whether it cooperates. Every automaton starts in state 0."""

NEXT_STATE = np.array(
    [
        [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
        [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
        [[0, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1]],
        [[0, 1, 0, 1], [0, 1, 0, 1], [0, 1, 0, 1]],
        [[0, 1, 1, 0], [0, 1, 1, 0], [0, 1, 1, 0]],
        [[0, 1, 1, 1], [2, 2, 2, 2], [0, 0, 0, 0]],
    ],
    dtype=np.int8,
)
"""[strategy, state, outcome], with outcomes in the order CC, CD, DC, DD, own move first."""

_COOPERATES_AFTER = np.array(
    [
        [0, 0, 0, 0, 0],
        [1, 1, 1, 1, 1],
        [1, 1, 0, 0, 0],
        [1, 1, 0, 1, 0],
        [1, 1, 0, 0, 1],
        [1, 1, 0, 0, 0.5],
    ]
)
"""[strategy, situation]: the nearest memory-one rule. GRIM and T2 remember more than this."""

TREMBLE = 0.1
"""How often a follower of a strategy is taken to play the other move."""
_COST_OF_DEPARTURE = np.log((1 - TREMBLE) / TREMBLE)


def departures_from_profile(tallies: np.ndarray) -> np.ndarray:
    """The moves that departed from each strategy, as far as a profile's tallies can tell."""
    defected, cooperated = tallies[: _COOPERATES_AFTER.shape[1]].T
    return _COOPERATES_AFTER @ defected + (1 - _COOPERATES_AFTER) @ cooperated


@compiled
def write_posterior(departures: np.ndarray, posterior: np.ndarray) -> None:
    """Each strategy's probability under a uniform prior, given the moves that departed from it."""
    fewest = departures.min()
    total = 0.0
    for strategy in range(len(departures)):
        posterior[strategy] = np.exp((fewest - departures[strategy]) * _COST_OF_DEPARTURE)
        total += posterior[strategy]
    for strategy in range(len(departures)):
        posterior[strategy] /= total


@compiled
def posteriors(departures: np.ndarray) -> np.ndarray:
    """The same for [players, strategies]."""
    result = np.empty(departures.shape)
    for player in range(len(departures)):
        write_posterior(departures[player], result[player])
    return result
