"""Taking the sting out of actions that nobody would choose, so that they can't set the scale.

A player's contenders are the better half of their actions by mean payoff, and at least two that
differ. An action whose mean is well below all that the contenders pay is hopeless, and how far
below stops mattering. Throughout, `own` is [a player's actions, the other's].
"""

import math

import numpy as np

from nextmove.compiling import compiled
from nextmove.games.views import at_random, expected, extremes

# Each of these is a multiple of the range of the contenders' payoffs.
_FLOOR = 0.3
"""An action is hopeless if its mean is this far below that range."""
_MARGIN = 0.5
"""How far outside that range a payoff may lie, if it needs the other to play a hopeless action."""
_CHASM = 10.0
"""No action contends across such a gap, however few that leaves."""
_FREAK = 25.0
"""The same for the best action's range alone, which is often narrow by chance."""
_FARTHEST = 3.0
"""How many times the distance between the players' payoffs may lengthen the wider one's range."""
_TIE = 1e-9

_MOST_RISK = 5.0
"""The most that a worst case lies below its action's mean, in that mean's leads on the floor."""


@compiled
def assess(own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each action is below the floor, and an even belief over those worth expecting.

    `other` is the other player's `own`.
    """
    actions, replies = own.shape
    belief = at_random(replies)
    means = expected(own, belief)
    low, high, top_low, top_high = _contenders(own, means, belief)
    # A second contender may be awful as well. That matters if the other's payoffs are vast too.
    least, most = extremes(other)
    gap = (_FREAK + _TIE) * (top_high - top_low or _range_beside_the_best(other, means))
    chasm = top_low - gap if 0 < gap < most - least else -math.inf
    depths, mix, count = np.empty(actions), np.empty(actions), 0.0
    for action in range(actions):
        depths[action] = _depth(means[action], low, high)
        mix[action] = 1.0 if depths[action] <= _TIE and means[action] >= chasm else 0.0
        count += mix[action]
    for action in range(actions):
        mix[action] /= count
    return depths, mix


@compiled
def soften(
    own: np.ndarray, depths: np.ndarray, belief: np.ndarray, others: tuple[float, float]
) -> None:
    """Bring `own` near the contenders' range, given this player's depths and the other's belief.

    An action with a disaster in it sinks as a whole: cutting off that one payoff would flatter it.
    `depths` grow where the other's hopeless actions had hidden one of this player's.
    `others` are the other's lowest and highest payoffs.
    """
    means = expected(own, belief)
    low, high, top_low, top_high = _contenders(own, means, belief)
    span = high - low
    if span == 0:  # Nothing is at stake, unless the other does what nobody would.
        for action in range(len(own)):
            for reply in range(len(belief)):
                own[action, reply] = low
        return
    # With one good action, the second contender is awful too. The other's payoffs then say how far
    # down is far enough.
    in_view = max(top_high, others[1]) - min(top_low, others[0])
    reach = min(in_view, _FARTHEST * max(top_high - top_low, others[1] - others[0]))
    floor = max(low - _FLOOR * span, top_low - reach) if reach else low - _FLOOR * span
    least = max(low, floor)
    margin = _MARGIN * (high - least)
    for action in range(len(own)):
        depths[action] = max(depths[action], _depth(means[action], low, high))
        mean = worst = means[action]
        for reply in range(len(belief)):
            worst = min(worst, own[action, reply]) if belief[reply] else worst
        shrinkage = min(_MOST_RISK * (mean - floor) / (mean - worst), 1.0) if worst < mean else 1.0
        for reply in range(len(belief)):
            payoff = own[action, reply]
            if depths[action] > _TIE or mean < floor:
                payoff = floor
            elif not belief[reply]:
                payoff = min(max(payoff, least - margin), high + margin)
            elif shrinkage < 1:
                payoff = mean + shrinkage * (payoff - mean)
            own[action, reply] = payoff


@compiled
def _contenders(
    own: np.ndarray, means: np.ndarray, belief: np.ndarray
) -> tuple[float, float, float, float]:
    """Their lowest and highest payoff, and those of the best action alone."""
    actions, taken, first, differ = len(own), 0, -1, False
    low, high, top_low, top_high, reached = math.inf, -math.inf, 0.0, 0.0, math.inf
    while taken < actions:
        level, leader = -math.inf, 0
        for action in range(actions):
            if level < means[action] < reached:
                level, leader = means[action], action
        if differ and (2 * taken >= actions or level < low - (_CHASM + _TIE) * (high - low)):
            break
        for reply in range(len(belief)):
            level -= _TIE * abs(own[leader, reply]) * belief[reply]
        for action in range(actions):
            if level <= means[action] < reached:
                taken += 1
                for reply in range(len(belief)):
                    if belief[reply]:
                        low, high = min(low, own[action, reply]), max(high, own[action, reply])
                        differ |= own[action, reply] != own[leader if first < 0 else first, reply]
        if first < 0:
            first, top_low, top_high = leader, low, high
        reached = level
    return low, high, top_low, top_high


@compiled
def _range_beside_the_best(other: np.ndarray, means: np.ndarray) -> float:
    """Of the other's payoffs, where this player takes a best action that has one payoff."""
    low, high, best = math.inf, -math.inf, extremes(means)[1]
    for action in range(len(means)):
        if means[action] == best:
            for reply in range(len(other)):
                low, high = min(low, other[reply, action]), max(high, other[reply, action])
    return high - low


@compiled
def _depth(mean: float, low: float, high: float) -> float:
    return max((low - mean) / (high - low) - _FLOOR, 0.0) if high > low else 0.0
