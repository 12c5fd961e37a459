"""What the payoff net is told about each action, for training and serving alike.

A feature depends on the action only through its payoffs, and on the payoffs only through their
place on the bundle's scale from 0 to 1. That is what makes the model's symmetries exact.
Sums are never compared for equality, since a change of currency rounds them differently.
"""

import math

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.cognitive_hierarchy import Population, hierarchy_play
from nextmove.games.views import expected, extremes, quantal, views_of

INPUTS = ("features", "log_prior", "cells")

_OWN = ("mean", "best_case", "safety", "spread", "risk_averse_mean", "regret")
_SOCIAL = (
    *("other_mean", "other_best_case", "other_worst_case", "efficiency", "fairness"),
    *("worse_off_payoff", "envy", "equal_split"),
)
_STRATEGIC = ("equilibrium_payoff", "equilibrium_efficiency", "equilibrium_gap", "leader_payoff")
_AGAINST = (
    *("against_level_1", "against_optimist", "against_pessimist", "against_altruist"),
    *("against_level_2", "against_prior", "other_against_prior"),
)
MERITS = (*_OWN, *_SOCIAL, *_STRATEGIC, *_AGAINST)
"""The reasons that a person might have to choose an action."""

_TRAITS = (
    *("dominated", "dominant", "in_equilibrium", "best_reply", "best_for_both"),
    *("risks_the_worst", "riskless", "prior"),
)
_OF_THE_GAME = (
    *("few_actions", "few_replies", "own_stakes", "other_stakes", "symmetry", "alignment"),
    *("other_has_dominant", "equilibria"),
)
FEATURES = (
    *(f"{merit}{form}" for merit in MERITS for form in ("", "_above_average", "_near_best")),
    *_TRAITS,
    *_OF_THE_GAME,
)

_MEAN, _BEST_CASE, _SAFETY, _SPREAD, _REGRET = map(
    MERITS.index, ("mean", "best_case", "safety", "spread", "regret")
)
_OTHER_BEST_CASE, _EFFICIENCY, _EQUILIBRIUM_PAYOFF = map(
    MERITS.index, ("other_best_case", "efficiency", "equilibrium_payoff")
)
_FIRST_AGAINST, _MERITS, _FEATURES = len(MERITS) - len(_AGAINST), len(MERITS), len(FEATURES)

_TIE = 1e-9
_SHARP = 20.0
"""The precision with which an imagined opponent follows their rule."""
_NEAR = 0.05
"""The shortfall, as a share of the player's stakes, at which an action is half as near the best."""
_LEAST_STAKES = 1e-3


@compiled
def describe(
    payoffs: np.ndarray, population: Population
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The graph's INPUTS for the row player of each game in `payoffs` [games, 2, rows, cols].

    They are [games, rows, FEATURES], the log of the cognitive hierarchy's prediction
    [games, rows, 1], and both payoffs of each cell [games, rows, cols, 2].
    """
    games, _, rows, cols = payoffs.shape
    features = np.empty((games, rows, _FEATURES), np.float32)
    log_prior = np.empty((games, rows, 1), np.float32)
    cells = np.empty((games, rows, cols, 2), np.float32)
    for game in range(games):
        view, other_view = views_of(payoffs[game])
        prior, other_prior = hierarchy_play(view, other_view, population)
        _write_features(features[game], view, other_view, prior, other_prior)
        for row in range(rows):
            log_prior[game, row, 0] = math.log(prior[row])
            for col in range(cols):
                for player in range(2):
                    cells[game, row, col, player] = 4 * view[player, row, col] - 2
    return features, log_prior, cells


@compiled
def _write_features(
    out: np.ndarray,
    view: np.ndarray,
    other_view: np.ndarray,
    prior: np.ndarray,
    other_prior: np.ndarray,
) -> None:
    best, other_best = _column_maxima(view[0]), _column_maxima(other_view[0])
    merits = _appraise(view, best, other_best)
    other_merits = _appraise(other_view, other_best, best)
    _anticipate(merits, other_merits, view, other_view, other_prior)
    _write_merits(out, merits, _stakes(view[0]))
    of_the_game = _describe_game(view, best, other_best, other_merits)
    for action in range(len(prior)):
        _put(out[action, 3 * _MERITS :], _traits(action, view, best, merits, prior) + of_the_game)


@compiled
def _appraise(view: np.ndarray, best: np.ndarray, other_best: np.ndarray) -> np.ndarray:
    """[MERITS, actions], but for those that need a guess at the other's play."""
    merits = np.empty((_MERITS, view.shape[1]))
    for action in range(view.shape[1]):
        own, other = view[0, action], view[1, action]
        strategic = _strategic(own, other, best, other_best[action])
        _put(merits[:, action], _own(own, best) + _social(own, other) + strategic)
    return merits


@compiled
def _own(own: np.ndarray, best: np.ndarray) -> tuple[float, ...]:
    mean, spread = _mean_and_spread(own)
    safety, best_case = extremes(own)
    utility = regret = 0.0
    for reply in range(len(own)):
        utility += 1 - math.exp(-3 * own[reply])
        regret = max(regret, best[reply] - own[reply])
    return mean, best_case, safety, spread, utility / len(own), 1 - regret


@compiled
def _social(own: np.ndarray, other: np.ndarray) -> tuple[float, ...]:
    efficiency = fairness = worse_off = envy = equal_split = 0.0
    for reply in range(len(own)):
        mine, theirs = own[reply], other[reply]
        efficiency = max(efficiency, (mine + theirs) / 2)
        fairness = max(fairness, 1 - abs(mine - theirs))
        worse_off = max(worse_off, min(mine, theirs))
        envy += max(theirs - mine, 0.0) / len(own)
        if abs(mine - theirs) < _TIE:
            equal_split = max(equal_split, mine)
    worst, best = extremes(other)
    mean = _mean_and_spread(other)[0]
    return mean, best, worst, efficiency, fairness, worse_off, 1 - envy, equal_split


@compiled
def _strategic(
    own: np.ndarray, other: np.ndarray, best: np.ndarray, other_best: float
) -> tuple[float, ...]:
    """The action's best pure equilibrium, its distance from one, and its pay if played first."""
    payoff = efficiency = as_leader = 0.0
    gap = 2.0
    replies = quantal(other, _SHARP)
    for reply in range(len(own)):
        regrets = best[reply] - own[reply] + other_best - other[reply]
        gap = min(gap, regrets)
        as_leader += replies[reply] * own[reply]
        if regrets < _TIE:
            payoff = max(payoff, 0.2 + 0.8 * own[reply])
            efficiency = max(efficiency, 0.2 + 0.4 * (own[reply] + other[reply]))
    return payoff, efficiency, 1 - gap, as_leader


@compiled
def _anticipate(
    merits: np.ndarray,
    other_merits: np.ndarray,
    view: np.ndarray,
    other_view: np.ndarray,
    other_prior: np.ndarray,
) -> None:
    """Complete `merits` with what each action pays against each kind of opponent."""
    sharp = _SHARP / _stakes(other_view[0])
    level_1 = quantal(merits[_MEAN], _SHARP / _stakes(view[0]))
    values = (
        expected(view[0], quantal(other_merits[_MEAN], sharp)),
        expected(view[0], quantal(other_merits[_BEST_CASE], sharp)),
        expected(view[0], quantal(other_merits[_SAFETY], sharp)),
        expected(view[0], quantal(other_merits[_EFFICIENCY], _SHARP)),
        expected(view[0], quantal(expected(other_view[0], level_1), sharp)),
        expected(view[0], other_prior),
        expected(view[1], other_prior),
    )
    for kind in range(len(values)):
        for action in range(view.shape[1]):
            merits[_FIRST_AGAINST + kind, action] = values[kind][action]


@compiled
def _write_merits(out: np.ndarray, merits: np.ndarray, stakes: float) -> None:
    """Each merit in three forms, scaled to vary by about 1."""
    for merit in range(_MERITS):
        values = merits[merit]
        average, best = _mean_and_spread(values)[0], extremes(values)[1]
        for action in range(len(values)):
            value = values[action]
            out[action, 3 * merit] = 3 * value - 1.5
            out[action, 3 * merit + 1] = 5 * (value - average)
            out[action, 3 * merit + 2] = 2 / (1 + (best - value) / (_NEAR * stakes)) - 1


@compiled
def _traits(
    action: int, view: np.ndarray, best: np.ndarray, merits: np.ndarray, prior: np.ndarray
) -> tuple[float, ...]:
    own, other = view[0, action], view[1, action]
    own_top, other_top = extremes(best)[1], extremes(merits[_OTHER_BEST_CASE])[1]
    best_reply = best_for_both = False
    for reply in range(len(own)):
        best_reply |= best[reply] - own[reply] < _TIE
        best_for_both |= own_top - own[reply] + other_top - other[reply] < _TIE
    return (
        2.0 * _is_dominated(view[0], action),
        2.0 * (merits[_REGRET, action] > 1 - _TIE),
        1.0 * (merits[_EQUILIBRIUM_PAYOFF, action] > 0),
        1.0 * best_reply,
        2.0 * best_for_both,
        1.0 * (merits[_SAFETY, action] < _TIE),
        2.0 * (merits[_SPREAD, action] < _TIE),
        2 * prior[action] / extremes(prior)[1] - 1,
    )


@compiled
def _is_dominated(own: np.ndarray, action: int) -> bool:
    """Whether some other action is never worse and sometimes better."""
    for rival in range(len(own)):
        better = False
        for reply in range(own.shape[1]):
            gain = own[rival, reply] - own[action, reply]
            if gain < -_TIE:
                break
            better |= gain > _TIE
        else:
            if better:
                return True
    return False


@compiled
def _describe_game(
    view: np.ndarray, best: np.ndarray, other_best: np.ndarray, other_merits: np.ndarray
) -> tuple[float, ...]:
    _, actions, replies = view.shape
    own_mean, own_spread = _mean_and_spread(view[0])
    other_mean, other_spread = _mean_and_spread(view[1])
    covariance, equilibria = 0.0, 0
    for action in range(actions):
        for reply in range(replies):
            mine, theirs = view[0, action, reply], view[1, action, reply]
            covariance += (mine - own_mean) * (theirs - other_mean) / (actions * replies)
            equilibria += best[reply] - mine + other_best[action] - theirs < _TIE
    asymmetry = abs(own_mean - other_mean) + abs(own_spread - other_spread)
    return (
        _fewness(actions),
        _fewness(replies),
        3 * _stakes(view[0]) - 2,
        3 * _stakes(view[1]) - 2,
        2 / (1 + 200 * asymmetry),
        2 * covariance / (own_spread * other_spread + _LEAST_STAKES),
        1.0 * (extremes(other_merits[_REGRET])[1] > 1 - _TIE),
        min(equilibria, 2) - 1.0,
    )


@compiled
def _fewness(actions: int) -> float:
    """It stops changing where the data thins out, so that large games are no extrapolation."""
    return 1.0 if actions <= 2 else -1.0 if actions == 3 else -1.5


@compiled
def _stakes(own: np.ndarray) -> float:
    low, high = extremes(own)
    return high - low + _LEAST_STAKES


@compiled
def _mean_and_spread(values: np.ndarray) -> tuple[float, float]:
    total = squares = 0.0
    for value in values.flat:
        total += value
    for value in values.flat:
        squares += (value - total / values.size) ** 2
    return total / values.size, math.sqrt(squares / values.size)


@compiled
def _column_maxima(own: np.ndarray) -> np.ndarray:
    best = np.zeros(own.shape[1])
    for action in range(own.shape[0]):
        for reply in range(own.shape[1]):
            best[reply] = max(best[reply], own[action, reply])
    return best


@compiled
def _put(out: np.ndarray, values: tuple[float, ...]) -> None:
    for position, value in enumerate(values):
        out[position] = value
