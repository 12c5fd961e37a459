"""The planner's two kernels: the features of every future, and the value of each first move."""

from typing import get_args

import numpy as np

from nextmove.compiling import compiled
from nextmove.repeated.dilemma.features import blank_features, write_features
from nextmove.repeated.dilemma.rules import CONDITIONS
from nextmove.repeated.dilemma.state import MATCH, RECORD, UNKNOWN, earnings, observe
from nextmove.repeated.planning.dilemma_tree import (
    FULL_DEPTH,
    HORIZON,
    LAST_OUTCOME,
    OUTCOMES,
    PARENT,
    RUN,
    SUCCESSOR,
)
from nextmove.repeated.planning.horizon import rounds_ahead
from nextmove.repeated.planning.schema import Objective

OBJECTIVES = get_args(Objective)
_JOINT, _COOPERATION = OBJECTIVES.index("joint_payoff"), OBJECTIVES.index("cooperation")

ByOutcome = tuple[float, float, float, float]
Chances = tuple[float, float, float]
"""Of the human's C, of their refusal, and of a slip by the bot."""

_UNLIKELY = 0.01
"""Rounds that are reached less often than this are extrapolated, not solved."""


@compiled
def expand(records: np.ndarray, matches: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """[players × nodes, WIDTH]: the features of each player's decision at each node.

    The tree is cut where the longest match no longer needs it. A shorter one leaves blank rows.
    """
    nodes = 0
    for player, rules in enumerate(conditions):
        nodes = max(nodes, _nodes_within(_horizon(rules, matches[player])))
    features, rows = blank_features(len(matches) * nodes)
    record_at, match_at = np.empty(nodes, RECORD), np.empty(nodes, MATCH)
    for player, rules in enumerate(conditions):
        record_at[0], match_at[0] = records[player], matches[player]
        _write_futures(rows[player * nodes :], record_at, match_at, rules)
    return features


@compiled
def _write_futures(
    rows: np.ndarray, record_at: np.ndarray, match_at: np.ndarray, now: np.record
) -> None:
    """Grow one player's states from node 0, and write the features of each."""
    then = np.empty(1, CONDITIONS)
    then[0] = now
    opening = now.accumulated_payoff - earnings(match_at[0].played, match_at[0].outcomes, now)
    for node in range(_nodes_within(_horizon(now, match_at[0]))):
        record, match = record_at[node], match_at[node]
        if node:
            record_at[node], match_at[node] = record_at[PARENT[node]], match_at[PARENT[node]]
            human, bot = 1.0 - LAST_OUTCOME[node] // 2, 1.0 - LAST_OUTCOME[node] % 2
            observe(record, match, human, bot, UNKNOWN, False)
        then[0].accumulated_payoff = opening + earnings(match.played, match.outcomes, now)
        write_features(rows[node], record, match, then[0])


@compiled
def first_move_values(
    p_cooperate: np.ndarray,
    p_refuse: np.ndarray,
    matches: np.ndarray,
    conditions: np.ndarray,
    objectives: np.ndarray,
) -> np.ndarray:
    """[players, 2]: the values of C and of D, from [players, nodes] probabilities."""
    values = np.empty((len(matches), 2))
    for player, rules in enumerate(conditions):
        noise = 0.0 if np.isnan(rules.noise) else rules.noise
        rewards, upkeep = _rewards(rules, noise, objectives[player])
        discount, left = _outlook(rules, matches[player])
        horizon = _horizon(rules, matches[player])
        problem = (p_cooperate[player], p_refuse[player], rewards, noise, discount)
        cooperating, defecting = _solve(*problem, horizon)
        solved, whole = rounds_ahead(discount, horizon), rounds_ahead(discount, left)
        rest = -upkeep * whole
        if whole > solved:  # the rest of the match earns what the later half of the search did
            later = max(cooperating, defecting) - max(_solve(*problem, horizon // 2))
            pace = later / (solved - rounds_ahead(discount, horizon // 2))
            rest += pace * (whole - solved)
        values[player, 0], values[player, 1] = cooperating + rest, defecting + rest
    return values


@compiled
def _rewards(rules: np.record, noise: float, objective: int) -> tuple[ByOutcome, float]:
    """The reward of each outcome, before noise flips the human's choice, and a round's cost."""
    if objective == _COOPERATION:
        return (1.0, 1.0, 0.0, 0.0), 0.0
    cc, cd, dc, dd, upkeep = rules.R, rules.T, rules.S, rules.P, rules.living_cost
    if objective == _JOINT:
        cc, cd, dc, dd, upkeep = 2 * cc, cd + dc, cd + dc, 2 * dd, 2 * upkeep
    on_c, on_d = noise * (dc - cc), noise * (dd - cd)
    return (cc + on_c, cd + on_d, dc - on_c, dd - on_d), upkeep


@compiled
def _solve(
    p_cooperate: np.ndarray,
    p_refuse: np.ndarray,
    rewards: ByOutcome,
    noise: float,
    discount: float,
    rounds: int,
) -> tuple[float, float]:
    """The values of C and of D now, over `rounds` rounds, by backward induction."""
    later, value = np.zeros(len(SUCCESSOR)), np.zeros(len(SUCCESSOR))
    cooling, on_run = np.empty(OUTCOMES), np.zeros(OUTCOMES)
    cooperating = defecting = 0.0
    for ahead in range(rounds - 1, -1, -1):
        _write_cooling(cooling, p_cooperate, ahead)
        reachable = _nodes_within(min(ahead, FULL_DEPTH) + 1)
        for node in range(reachable - 1, -1, -1):
            odds = _odds(p_cooperate[node]) * cooling[LAST_OUTCOME[node]]
            chances = (odds / (1 + odds), p_refuse[node], noise)
            cooperating, defecting = _move_values(
                chances, rewards, _after(later, node), later[node]
            )
            value[node] = discount * max(cooperating, defecting)
        for outcome in range(OUTCOMES if ahead >= FULL_DEPTH else 0):
            node, leaf = RUN[ahead, outcome], RUN[FULL_DEPTH, outcome]
            chances = (p_cooperate[node], p_refuse[node], noise)
            on_run[outcome] = discount * _run_value(chances, rewards, later, on_run[outcome], leaf)
            if ahead == FULL_DEPTH:
                value[leaf] = on_run[outcome]
        later, value = value, later
    return cooperating, defecting


@compiled
def _run_value(
    chances: Chances, rewards: ByOutcome, later: np.ndarray, going_on: float, leaf: int
) -> float:
    """The value of a run's node. Its own outcome leads along it, and any other back to a leaf.

    Along a run the model keeps what it has learned, so this is where finding out can pay.
    """
    wandering, later[leaf] = later[leaf], going_on
    after = _after(later, leaf)
    later[leaf] = wandering
    return max(_move_values(chances, rewards, after, going_on))


@compiled
def _after(later: np.ndarray, node: int) -> ByOutcome:
    cc, cd, dc, dd = SUCCESSOR[node, 0], SUCCESSOR[node, 1], SUCCESSOR[node, 2], SUCCESSOR[node, 3]
    return later[cc], later[cd], later[dc], later[dd]


@compiled
def _move_values(
    chances: Chances, rewards: ByOutcome, after: ByOutcome, after_refusal: float
) -> tuple[float, float]:
    """The values of C and of D in one round, given the value of what follows each outcome."""
    p, refuses, noise = chances
    seen_c = p * (rewards[0] + after[0]) + (1 - p) * (rewards[2] + after[2])
    seen_d = p * (rewards[1] + after[1]) + (1 - p) * (rewards[3] + after[3])
    idle, plays, slip = refuses * after_refusal, 1 - refuses, noise * (seen_d - seen_c)
    return idle + plays * (seen_c + slip), idle + plays * (seen_d - slip)


@compiled
def _write_cooling(cooling: np.ndarray, p_cooperate: np.ndarray, ahead: int) -> None:
    """By last outcome, the factor on the odds of C in a round that lies past the leaves.

    A leaf alone would give a defector the same chance to come round for ever, and miss the
    endgame. The runs show both. They also show trust growing, which a course that has wandered
    has not earned, so its odds only ever fall.
    """
    for outcome in range(OUTCOMES):
        then = p_cooperate[RUN[ahead, outcome]]
        at_leaf = p_cooperate[RUN[min(ahead, FULL_DEPTH), outcome]]
        cooling[outcome] = min(_odds(then) / _odds(at_leaf), 1)


@compiled
def _outlook(rules: np.record, match: np.record) -> tuple[float, float]:
    """The chance of each next round, and the most rounds that are left."""
    if np.isnan(rules.rounds):
        return rules.continuation, np.inf
    return 1.0, rules.rounds - match.played


@compiled
def _horizon(rules: np.record, match: np.record) -> int:
    discount, left = _outlook(rules, match)
    rounds, reached = 1, discount
    while rounds < min(left, HORIZON) and reached > _UNLIKELY:
        rounds, reached = rounds + 1, reached * discount
    return rounds


@compiled
def _nodes_within(rounds: int) -> int:
    return RUN[rounds - 1, -1] + 1  # the run of DD is the last node of its depth


@compiled
def _odds(p: float) -> float:
    return p / (1 - p)
