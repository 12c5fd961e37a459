"""The planner's two kernels: the features of every future, and the value of each first move."""

import numpy as np

from nextmove.repeated.compiling import compiled
from nextmove.repeated.features import blank_features, write_features
from nextmove.repeated.game import CONDITIONS
from nextmove.repeated.state import MATCH, RECORD, UNKNOWN, earnings, observe

OBJECTIVES = ("own_payoff", "joint_payoff", "cooperation")
_OWN, _JOINT, _COOPERATION = range(len(OBJECTIVES))

_MOST_SWEEPS = 48
_NEGLIGIBLE = 1e-3
"""A round that is reached less often than this is extrapolated, not solved."""


@compiled
def expand(
    records: np.ndarray,
    matches: np.ndarray,
    conditions: np.ndarray,
    parent: np.ndarray,
    outcome: np.ndarray,
    depth: np.ndarray,
) -> np.ndarray:
    """[players × nodes, WIDTH]: the features of each player's decision at each node.

    The rows of the nodes that lie past a known last round stay blank.
    """
    nodes = len(parent)
    features, rows = blank_features(len(matches) * nodes)
    record_at, match_at = np.empty(nodes, RECORD), np.empty(nodes, MATCH)
    then = np.empty(1, CONDITIONS)
    for player in range(len(matches)):
        now, present = conditions[player], matches[player]
        record_at[0], match_at[0], then[0] = records[player], present, now
        balance = now.accumulated_payoff - earnings(present.played, present.outcomes, now)
        for node in range(nodes):
            if present.played + depth[node] >= now.rounds:
                break
            record, match = record_at[node], match_at[node]
            if node:
                record_at[node], match_at[node] = record_at[parent[node]], match_at[parent[node]]
                human, bot = 1.0 - outcome[node] // 2, 1.0 - outcome[node] % 2
                observe(record, match, human, bot, UNKNOWN, False)
            then[0].accumulated_payoff = balance + earnings(match.played, match.outcomes, now)
            write_features(rows[player * nodes + node], record, match, then[0])
    return features


@compiled
def first_move_values(
    p_cooperate: np.ndarray,
    p_refuse: np.ndarray,
    matches: np.ndarray,
    conditions: np.ndarray,
    objectives: np.ndarray,
    successor: np.ndarray,
) -> np.ndarray:
    """[players, 2]: the values of C and of D, from [players, nodes] probabilities."""
    values = np.empty((len(matches), 2))
    for player, rules in enumerate(conditions):
        noise = 0.0 if np.isnan(rules.noise) else rules.noise
        rewards, upkeep = _rewards(rules, noise, objectives[player])
        known_end = not np.isnan(rules.rounds)
        left = rules.rounds - matches[player].played if known_end else np.inf
        discount = 1.0 if known_end else rules.continuation
        values[player] = _solve(
            p_cooperate[player], p_refuse[player], successor, rewards, noise, discount, left
        )
        values[player] -= upkeep * _expected_rounds(discount, left)
    return values


@compiled
def _rewards(rules: np.record, noise: float, objective: int) -> tuple[np.ndarray, float]:
    """The reward of each outcome, by the human's choice, and the cost of any round at all."""
    if objective == _COOPERATION:
        return np.array([1.0, 1.0, 0.0, 0.0]), 0.0
    paid, upkeep = np.array([rules.R, rules.T, rules.S, rules.P]), rules.living_cost
    if objective == _JOINT:
        paid, upkeep = paid + np.array([rules.R, rules.S, rules.T, rules.P]), 2 * upkeep
    return (1 - noise) * paid + noise * np.roll(paid, 2), upkeep


@compiled
def _solve(
    p_cooperate: np.ndarray,
    p_refuse: np.ndarray,
    successor: np.ndarray,
    rewards: np.ndarray,
    noise: float,
    discount: float,
    left: float,
) -> tuple[float, float]:
    """Backward induction. Rounds past the last sweep earn what the later sweeps' rounds did."""
    sweeps = _sweeps(discount, left)
    later, value = np.zeros(len(successor)), np.empty(len(successor))
    cooperating = defecting = half_way = 0.0
    for sweep in range(1, sweeps + 1):
        for node in range(len(successor) - 1, -1, -1):  # the present comes last
            p, refusal, following = p_cooperate[node], p_refuse[node], successor[node]
            seen_c = p * (rewards[0] + discount * later[following[0]])
            seen_c += (1 - p) * (rewards[2] + discount * later[following[2]])
            seen_d = p * (rewards[1] + discount * later[following[1]])
            seen_d += (1 - p) * (rewards[3] + discount * later[following[3]])
            idle = refusal * discount * later[node]  # no game, and the last outcome stands
            cooperating = idle + (1 - refusal) * (seen_c + noise * (seen_d - seen_c))
            defecting = idle + (1 - refusal) * (seen_d + noise * (seen_c - seen_d))
            value[node] = max(cooperating, defecting)
        later, value = value, later
        if sweep == sweeps // 2:
            half_way = later[0]
    solved = _expected_rounds(discount, sweeps)
    pace = (later[0] - half_way) / (solved - _expected_rounds(discount, sweeps // 2))
    rest = pace * (_expected_rounds(discount, left) - solved)
    return cooperating + rest, defecting + rest


@compiled
def _sweeps(discount: float, left: float) -> int:
    sweeps, reached = 1, discount
    while sweeps < min(left, _MOST_SWEEPS) and reached > _NEGLIGIBLE:
        sweeps, reached = sweeps + 1, reached * discount
    return sweeps


@compiled
def _expected_rounds(discount: float, most: float) -> float:
    return float(most) if discount == 1 else (1 - discount**most) / (1 - discount)
