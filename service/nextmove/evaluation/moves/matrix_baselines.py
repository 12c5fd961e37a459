"""The simple rules that predictions of matrix games are set beside.

Each gives [rounds, actions] for one match, every round from those before it.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from nextmove.compiling import compiled
from nextmove.evaluation.moves.matrix_replay import as_lists, logged_matches
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.replay import PlayedMatch

_CONTEXTS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 2))
"""How many of the person's last moves, and of their partner's, each n-gram looks at."""
_KEEPS = (1.0, 0.9)
_FORGIVENESS = 0.98
"""What the mix keeps, each round, of the evidence for one n-gram over another."""


def uniform(match: PlayedMatch) -> np.ndarray:
    """Every action is as likely as any other."""
    actions = len(match.table.cells)
    return np.full((len(match.own), actions), 1 / actions)


def counts(match: PlayedMatch) -> np.ndarray:
    """An online mix of the person's own n-gram counts, each by how well it has predicted them."""
    trails = [
        np.frombuffer(bytes([UNSEEN] * 2) + side, np.uint8).astype(np.int64)
        for side in (match.own, match.partner)
    ]
    lags = [[side[2 - back : len(side) - back] for back in (1, 2)] for side in trails]
    moments = []
    for own, partner in _CONTEXTS:
        key = sum(
            (lag << 8 * n for n, lag in enumerate([*lags[0][:own], *lags[1][:partner]])),
            0 * lags[0][0],
        )
        moments.append(np.unique(key, return_inverse=True)[1])
    return _mixed_counts(np.array(moments), _chosen(match), len(match.table.cells))


def win_stay_lose_shift(match: PlayedMatch) -> np.ndarray:
    """Repeat a move that paid more than the game's average, and otherwise play any other."""
    own, partner, known = _last_round(match)
    payoffs = match.table.cells[..., 0]
    same = np.eye(len(payoffs))[own]
    stays = payoffs[own, partner] > payoffs.mean() + 1e-6
    return _as_sure_as_so_far(match, np.where(stays[:, None], same, 1 - same) * known[:, None])


def fictitious_play(match: PlayedMatch) -> np.ndarray:
    """The best reply to all of the partner's moves so far."""
    payoffs = match.table.cells[..., 0].astype(np.float64)
    partner = np.frombuffer(match.partner, np.uint8)
    paid = np.where((partner != UNSEEN)[:, None], payoffs.T[partner % UNSEEN % payoffs.shape[1]], 0)
    values = paid.cumsum(axis=0) - paid + payoffs.mean(axis=1)
    return _as_sure_as_so_far(match, values >= values.max(axis=1, keepdims=True) - 1e-5)


BASELINES: dict[str, Callable[[PlayedMatch], np.ndarray]] = {
    "counts": counts,
    "win_stay_lose_shift": win_stay_lose_shift,
    "fictitious_play": fictitious_play,
    "uniform": uniform,
}
TITLES = {
    "counts": "Counts",
    "win_stay_lose_shift": "Win-stay lose-shift",
    "fictitious_play": "Fictitious play",
    "uniform": "Uniform",
}


def predict_baselines(decisions: pl.DataFrame) -> dict[str, pl.Series]:
    """For each baseline, a list of probabilities in each row of a table of matrix games."""
    matches = list(logged_matches(decisions))
    return {
        name: as_lists([baseline(match.played)[match.rounds] for match in matches])
        for name, baseline in BASELINES.items()
    }


def _chosen(match: PlayedMatch) -> np.ndarray:
    """Each move, or -1 where the person made none."""
    own = np.frombuffer(match.own, np.uint8).astype(np.int64)
    automated = np.frombuffer(match.automated.ljust(len(own), b"\0"), np.uint8)
    return np.where((own == UNSEEN) | (automated > 0), -1, own)


def _last_round(match: PlayedMatch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    own, partner = (
        np.frombuffer(bytes([UNSEEN]) + side[:-1], np.uint8) for side in (match.own, match.partner)
    )
    known = (own != UNSEEN) & (partner != UNSEEN)
    return own * known, partner * known, known


def _as_sure_as_so_far(match: PlayedMatch, pointed: np.ndarray) -> np.ndarray:
    """A rule's actions get the share of this person's earlier moves that followed the rule."""
    moves, actions, size = _chosen(match), pointed.shape[1], pointed.sum(axis=1)
    has_a_say = (size > 0) & (size < actions)
    tested = has_a_say & (moves >= 0)
    followed = tested * pointed[np.arange(len(moves)), moves]
    rate = (followed.cumsum() - followed + 4 * size / actions) / (tested.cumsum() - tested + 4)
    each = np.where(
        pointed,
        (rate / np.maximum(size, 1))[:, None],
        ((1 - rate) / np.maximum(actions - size, 1))[:, None],
    )
    return np.where(has_a_say[:, None], each, 1 / actions)


@compiled
def _mixed_counts(moments: np.ndarray, moves: np.ndarray, actions: int) -> np.ndarray:
    """`moments` [contexts, rounds] numbers the rounds that each context takes to be alike."""
    experts = len(moments) * len(_KEEPS)
    tallies = np.zeros((experts, moments.max() + 1, actions))
    trust, shares = np.ones(experts + 1), np.full((experts + 1, actions), 1 / actions)
    mixed = np.zeros((len(moves), actions))
    for played in range(len(moves)):
        total_trust = trust.sum()
        for expert in range(experts + 1):  # the last is uniform
            if expert < experts:
                tally = tallies[expert, moments[expert // len(_KEEPS), played]]
                total = tally.sum() + 0.7 * actions
                for action in range(actions):
                    shares[expert, action] = (tally[action] + 0.7) / total
            for action in range(actions):
                mixed[played, action] += trust[expert] / total_trust * shares[expert, action]
        if moves[played] >= 0:
            for expert in range(experts + 1):
                trust[expert] = (trust[expert] / total_trust) ** _FORGIVENESS * shares[
                    expert, moves[played]
                ]
            for expert in range(experts):
                tally = tallies[expert, moments[expert // len(_KEEPS), played]]
                for action in range(actions):
                    tally[action] = _KEEPS[expert % len(_KEEPS)] * tally[action] + (
                        action == moves[played]
                    )
    return mixed
