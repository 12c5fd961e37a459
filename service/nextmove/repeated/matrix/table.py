"""Everything that the model needs of a game, worked out once for all who play it.

It depends on the payoffs only through each player's own unit scale, and on an action only through
its payoffs. That is what makes the model's symmetries exact.
"""

from typing import NamedTuple

import numpy as np

from nextmove.games.matrix_game import MatrixGame

WIN, TIE, LOSS = range(3)
"""A move's result: it was a best reply to the partner's, it was a worst one, or it lay between."""

CELL = ("own_payoff", "partner_payoff", "result", "partner_regret", "best_for_both")
PAYOFF_TRAITS = (
    *("mean", "safety", "best_case", "efficiency", "fairness", "leader_payoff", "kindness"),
    *("against_average", "against_optimist", "spread", "partner_best_case"),
    *("dominated", "dominant", "in_equilibrium", "best_for_both", "obvious"),
)
OF_THE_GAME = ("fewness", "alignment", "has_equilibrium")

STEPS = 5

_SAME = 1e-9
_DEEPEST_LOSS = 4
"""In multiples of the distance from the safe payoff to the best. Any worse counts as this bad."""
_PULLING_TRAITS = 8


class GameTable(NamedTuple):
    """The person's actions are on the first axis of each array but the last."""

    pointing: np.ndarray
    """[actions, pointers]: 1 for the one action that is pointed at, and 0 on average.

    The pointers come in blocks of STEPS. First is one that points nowhere. Each own action has its
    three steps, and each of the partner's has three, the worst reply and the best reply for both.
    The payoffs' pulls are last.
    """
    cells: np.ndarray
    """[actions, replies, CELL]"""
    traits: np.ndarray
    """[actions, PAYOFF_TRAITS]"""
    summary: np.ndarray
    """[OF_THE_GAME]"""


def table_of(game: MatrixGame) -> GameTable:
    """The table of the person who plays the rows."""
    own, other = unit_scale(game.payoffs[0]), unit_scale(game.payoffs[1].T).T
    reply, their_reply = _best(game.payoffs[0], 0, 0), _best(game.payoffs[1].T, 0, 0)
    is_ideal = (game.payoffs == game.payoffs.max(axis=(1, 2), keepdims=True)).all(axis=0)
    is_stable = (reply > 0) & (their_reply.T > 0)
    traits = _traits(game, own, other, their_reply, is_stable, is_ideal)
    worst = _best(-game.payoffs[0], 0, 0)
    result = np.select([reply > 0, worst > 0], [WIN, LOSS], TIE)
    cells = np.dstack([own, other, result, other.max(axis=1, keepdims=True) - other, is_ideal])
    pointing = _pointing(reply, their_reply, worst, _best(own + other, 0), traits)
    summary = [2 / len(own), _correlation(own, other), is_stable.any()]
    parts = (pointing, cells, traits, summary)
    return GameTable(*(np.ascontiguousarray(part, np.float32) for part in parts))


def unit_scale(payoffs: np.ndarray) -> np.ndarray:
    """One player's [actions, replies] from 0 to 1, so that a ruinous action flattens no other."""
    # Divided first, so that the span of the largest finite payoffs is finite too.
    payoffs = payoffs / (abs(payoffs).max() or 1)
    shortfalls = payoffs.max() - payoffs
    if not shortfalls.any():
        return shortfalls
    safe = shortfalls.max(axis=1).min() or shortfalls[shortfalls > 0].min()
    shortfalls = np.minimum(shortfalls, (1 + _DEEPEST_LOSS) * safe)
    return 1 - shortfalls / shortfalls.max()


def _best(values: np.ndarray, axis: int, tolerance: float = _SAME) -> np.ndarray:
    """Along `axis`, equal shares for the greatest values."""
    is_best = values >= values.max(axis, keepdims=True) - tolerance
    return is_best / is_best.sum(axis, keepdims=True)


def _pointing(
    reply: np.ndarray,
    their_reply: np.ndarray,
    worst: np.ndarray,
    joint: np.ndarray,
    traits: np.ndarray,
) -> np.ndarray:
    actions = len(reply)
    outguess = reply @ their_reply
    twice, nowhere = outguess @ outguess, np.full((actions, actions), 1 / actions)
    shares = np.hstack(
        [
            nowhere[:, :1].repeat(STEPS, axis=1),
            np.dstack([np.eye(actions), outguess, twice, nowhere, nowhere]).reshape(actions, -1),
            np.dstack([reply, outguess @ reply, twice @ reply, worst, joint]).reshape(actions, -1),
            _best(traits[:, :_PULLING_TRAITS], 0),
        ]
    )
    return (actions * shares - 1) / max(actions - 1, 1)


def _traits(
    game: MatrixGame,
    own: np.ndarray,
    other: np.ndarray,
    their_reply: np.ndarray,
    is_stable: np.ndarray,
    is_ideal: np.ndarray,
) -> np.ndarray:
    """Each trait less its mean over the actions."""
    payoffs = game.payoffs[0]
    never_worse = np.array([(action >= payoffs).all(axis=1) for action in payoffs])
    is_strictly_best = (payoffs == payoffs.max(axis=0)).sum(axis=0).max() == 1
    dominant = never_worse.all(axis=1)
    merits = np.column_stack(
        [
            *(own.mean(axis=1), own.min(axis=1), own.max(axis=1), (own + other).max(axis=1) / 2),
            *(np.minimum(own, other).max(axis=1), (own * their_reply.T).sum(axis=1)),
            *(other.mean(axis=1), own @ _best(other.mean(axis=0), 0)),
            *(own @ _best(other.max(axis=0), 0), own.std(axis=1), other.max(axis=1)),
        ]
    )
    flags = np.column_stack(
        [
            (never_worse & ~never_worse.T).any(axis=0),
            dominant,
            is_stable.any(axis=1),
            is_ideal.any(axis=1),
            dominant & is_strictly_best & is_ideal.any(axis=1),
        ]
    )
    return np.hstack([2 * (merits - merits.mean(axis=0)), flags - flags.mean(axis=0)])


def _correlation(own: np.ndarray, other: np.ndarray) -> float:
    spread = own.std() * other.std()
    return float(((own - own.mean()) * other).mean() / spread) if spread else 0.0
