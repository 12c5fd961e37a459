"""The bot's kernels for a matrix game: what each move is worth, and how the match has gone."""

import math

import numpy as np

from nextmove.compiling import compiled
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.planning.horizon import rounds_ahead

_HORIZON = 12
"""The rounds that are solved one by one. Each later one earns what the last few of those did."""
_KEEP = 0.997


@compiled
def move_values(
    chances: np.ndarray, rewards: np.ndarray, discount: float, left: float
) -> np.ndarray:
    """The expected total reward after each of the bot's moves, over at most `left` rounds.

    `chances` holds the human's play now, and then after each outcome. That they would play so
    whenever that outcome came up makes the future a small Markov decision process.
    """
    actions, moves = rewards.shape
    solved = int(min(left, _HORIZON))
    later, now = np.zeros(len(chances)), np.zeros(len(chances))
    values, totals = np.zeros(moves), np.zeros(solved + 1)
    for rounds in range(1, solved + 1):
        for state in range(len(chances) - 1, -1, -1):
            now[state] = -math.inf
            for move in range(moves):
                values[move] = 0
                for action in range(actions):
                    after = later[1 + action * moves + move if len(chances) > 1 else 0]
                    values[move] += chances[state, action] * (
                        rewards[action, move] + discount * after
                    )
                now[state] = max(now[state], values[move])
        later, now = now, later
        totals[rounds] = later[0]
    if left > solved and discount > 0:
        recent = rounds_ahead(discount, solved) - rounds_ahead(discount, solved // 2)
        rest = rounds_ahead(discount, left) - rounds_ahead(discount, solved)
        for move in range(moves):
            values[move] += (totals[solved] - totals[solved // 2]) * (
                rest / recent if recent > 0 else 0.0
            )
    return values


@compiled
def track_record(
    human: bytes, bot: bytes, unit: np.ndarray, cells: np.ndarray, safe_reward: float
) -> tuple[float, np.ndarray]:
    """How far the bot has lately done better than safe play, in standard errors.

    Also [the bot's actions, 2]: how often the human then missed, and played, the reply to it.
    """
    gain = squares = 0.0
    followed = np.zeros((unit.shape[1], 2))
    for played in range(len(human)):
        action, move = human[played], bot[played]
        if action != UNSEEN and move != UNSEEN:
            excess = unit[action, move] - safe_reward
            gain, squares = _KEEP * gain + excess, _KEEP * _KEEP * squares + excess * excess
            if played and bot[played - 1] != UNSEEN:
                followed[bot[played - 1], int(cells[action, bot[played - 1], 2] == 0)] += 1
    return gain / math.sqrt(squares + 0.5), followed
