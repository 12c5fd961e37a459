"""Six classic strategies as automata, and how well each explains a player.

They are the set that Dal Bó and Fréchette (2011) estimate. T2 answers a defection by either
side with two rounds of defection, and then cooperates again.
"""

import numpy as np

from nextmove.compiling import compiled

STRATEGIES = ("ALLD", "ALLC", "GRIM", "TFT", "WSLS", "T2")
EXPLANATIONS = (*STRATEGIES, "other")
"""`other` is any player with a chance of C of their own in each situation, such as a coin."""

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
_LOG_RATES = np.log(np.linspace(TREMBLE, 1 - TREMBLE, 9) / (1 - TREMBLE))
"""The chances that `other` may have, against a strategy's of keeping to its move. It trembles no
less than they do, or it would take every player who never errs."""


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
def posteriors(departures: np.ndarray, tallies: np.ndarray) -> np.ndarray:
    """[players, EXPLANATIONS], from each one's departures and the tallies of their profile."""
    result = np.empty((len(departures), len(EXPLANATIONS)))
    costs = np.empty(len(EXPLANATIONS))
    for player in range(len(departures)):
        for strategy in range(len(STRATEGIES)):
            costs[strategy] = departures[player, strategy]
        costs[-1] = _departures_of_other(tallies[player])
        write_posterior(costs, result[player])
    return result


@compiled
def _departures_of_other(tallies: np.ndarray) -> float:
    """The departures that would leave a strategy as likely as `other`, over all its rates."""
    log_ratio = 0.0
    for situation in range(_COOPERATES_AFTER.shape[1]):
        defected, cooperated = tallies[situation, 0], tallies[situation, 1]
        best, total = -np.inf, 0.0
        for rate in range(len(_LOG_RATES)):
            best = max(best, cooperated * _LOG_RATES[rate] + defected * _LOG_RATES[-1 - rate])
        for rate in range(len(_LOG_RATES)):
            total += np.exp(cooperated * _LOG_RATES[rate] + defected * _LOG_RATES[-1 - rate] - best)
        log_ratio += best + np.log(total / len(_LOG_RATES))
    return -log_ratio / _COST_OF_DEPARTURE
