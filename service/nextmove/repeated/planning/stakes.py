"""What a game offers the bot, worked out once for all who play it.

Arrays are [the human's actions, the bot's].
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nextmove.games.matrix_game import MatrixGame
from nextmove.games.nash import nash
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.matrix.table import unit_scale

_MOST_OUTCOMES = 64
"""In a game with more, the human is expected to go on as they are about to."""


class Stakes(NamedTuple):
    rewards: np.ndarray
    """The objective's reward for each outcome, divided by `size` so that no sum overflows."""
    size: float
    unit: np.ndarray
    """The same from 0 to 1."""
    span: float
    """What 1 on that scale is in `rewards`."""
    answered: np.ndarray
    """For each of the bot's actions, its unit reward once the human best replies to it."""
    safe_play: np.ndarray
    """The mix that the human can hurt least."""
    safe_reward: float
    sensible: list[bool]
    """Whether no other action is always better for both players."""
    outcomes: bytes
    """The pairs of moves after which to ask what the human would do."""


@lru_cache(maxsize=64)
def stakes_of(seat: Seat, objective: str) -> Stakes:
    """`seat` is the human's."""
    human, bot = seat.game.payoffs
    rewards = {
        "own_payoff": bot,
        "joint_payoff": human / 2 + bot / 2,
        "cooperation": np.eye(len(bot), 1).repeat(bot.shape[1], axis=1),
    }[objective]
    size = float(abs(rewards).max()) or 1.0
    rewards, unit = rewards / size, np.ascontiguousarray(unit_scale(rewards.T).T)
    span = (
        float(np.ptp(rewards[unit > 0]) / np.ptp(unit[unit > 0]))
        if np.unique(unit).size > 2
        else np.ptp(rewards)
    )
    replies = human == human.max(axis=0)
    safe_play = _safest_mix(unit)
    is_worse = [
        (seat.game.payoffs[:, :, [move]] < seat.game.payoffs).all(axis=(0, 1)).any()
        for move in range(bot.shape[1])
    ]
    return Stakes(
        rewards * (2 if objective == "joint_payoff" else 1),
        size,
        unit,
        float(span or 1) * (2 if objective == "joint_payoff" else 1),
        (unit * replies).sum(axis=0) / replies.sum(axis=0),
        safe_play,
        float((unit @ safe_play).min()),
        [not each for each in is_worse],
        bytes(np.argwhere(np.ones(bot.shape)).astype(np.uint8))
        if bot.size <= _MOST_OUTCOMES
        else b"",
    )


def _safest_mix(unit: np.ndarray) -> np.ndarray:
    """The maximin mix or, in a game too costly to solve, the better of two plain ones."""
    [mix] = nash([MatrixGame(np.array([1 - unit, unit]))])[1]
    if not np.isnan(mix[0]):
        return mix
    worst = unit.min(axis=0)
    candidates = [np.ones(len(worst)), worst == worst.max()]
    return max((each / each.sum() for each in candidates), key=lambda each: (unit @ each).min())
