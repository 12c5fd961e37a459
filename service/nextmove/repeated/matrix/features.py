"""What the model sees of one decision. Training, requests, logs and the bot all come here."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from nextmove.compiling import compiled_in_place
from nextmove.repeated.matrix.career import RATE_COUNT, RATES, excess_rate, match_tally
from nextmove.repeated.matrix.counts import (
    EARNED,
    FIRST_COUNT,
    LAST_EARNED,
    OWN_TOTAL,
    PARTNER_TOTAL,
    UNSEEN,
    WEIGHT,
)
from nextmove.repeated.matrix.cues import ALWAYS, BOTH_1, BOTH_2, CUES, LATELY
from nextmove.repeated.matrix.state import (
    CUE_COUNT,
    OPENING,
    SITUATION_COUNT,
    UNCLEAR,
    lag,
    mixed_share,
    weigh_cues,
)
from nextmove.repeated.matrix.table import OF_THE_GAME, PAYOFF_TRAITS, GameTable

PROFILE = (*RATES, "profile_evidence")
FEATURES = (
    *PROFILE,
    *("first_round", "earliness", "evidence", "long_evidence", "career_evidence"),
    *("after_win", "after_tie", "after_loss", "own_streak", "partner_streak", "outcome_streak"),
    *("last_payoff", "last_partner_payoff", "last_partner_regret", "last_best_for_both"),
    *("recent_payoff", "recent_partner_payoff", "met_both_1", "met_both_2"),
    *("own_run", "partner_run", "both_run", "random_matching", "last_round", "nearness"),
    *OF_THE_GAME,
)
RECORDS = (
    *("match", "sureness", "after_result", "after_situation", "fast", "medium", "slow"),
    *("career", "career_after_result"),
)
"""Each cue's mean hit: in this match, at moments like this one, lately, and in earlier matches."""
TRAITS = (
    *("log_mixed_share", "log_share", "unplayed", "mean_earned", "last_earned"),
    *("against_last", "partner_against_last", "against_always", "against_lately", "against_here"),
    *PAYOFF_TRAITS,
)

_PROFILE_WIDTH, _FROM_PLAY = len(PROFILE), len(TRAITS) - len(PAYOFF_TRAITS)
_BELIEFS = (ALWAYS, LATELY, BOTH_1)


class Inputs(NamedTuple):
    """The graph's inputs, for decisions among the same number of actions."""

    features: np.ndarray
    """[decisions, FEATURES]"""
    records: np.ndarray
    """[decisions, RECORDS, CUES]"""
    cues: np.ndarray
    """[decisions, actions, CUES]: how far each cue points at each action."""
    traits: np.ndarray
    """[decisions, actions, TRAITS]"""


def blank_inputs(decisions: int, actions: int) -> Inputs:
    """For the replay to fill."""
    return Inputs(
        np.empty((decisions, len(FEATURES)), np.float32),
        np.empty((decisions, len(RECORDS), len(CUES)), np.float32),
        np.empty((decisions, actions, len(CUES)), np.float32),
        np.empty((decisions, actions, len(TRAITS)), np.float32),
    )


@compiled_in_place
def write_inputs(
    inputs: Inputs,
    at: int,
    career: np.record,
    match: np.record,
    rows: np.ndarray,
    table: GameTable,
    is_random: bool,
    last_round: float,
) -> None:
    """Fill row `at` with the decision that the person now faces. `last_round` may be infinite."""
    _write_profile(inputs.features[at], career, match, len(table.cells))
    _write_moment(inputs.features[at], career, match, rows, table, is_random, last_round)
    _write_records(inputs.records[at], career, match)
    for action in range(len(table.cells)):
        weigh_cues(match, rows, table.pointing, action)
        for cue in range(CUE_COUNT):
            inputs.cues[at, action, cue] = match.hit[cue]
        _write_traits(inputs.traits[at, action], action, match, rows, table)


@compiled_in_place
def _write_profile(out: np.ndarray, career: np.record, match: np.record, actions: int) -> None:
    for rate in range(RATE_COUNT):
        moves, followed, by_chance = match_tally(match, actions, rate)
        moves += career.profile[rate, 0]
        followed += career.profile[rate, 1]
        out[rate] = excess_rate(moves, followed, by_chance + career.profile[rate, 2])
        out[RATE_COUNT] = profile_evidence(moves)  # the last rate is counted after every round


@register_jitable
def profile_evidence(moves: Any) -> Any:
    """How much a profile of this many moves says, from 0 toward 1."""
    return moves / (moves + 15)


@compiled_in_place
def _write_moment(
    out: np.ndarray,
    career: np.record,
    match: np.record,
    rows: np.ndarray,
    table: GameTable,
    is_random: bool,
    last_round: float,
) -> None:
    situation, chosen = match.situation, rows[match.rows[ALWAYS], OWN_TOTAL]
    known = 1.0 * (situation < OPENING)
    cell = (
        table.cells[lag(match.own_trail, 0), lag(match.partner_trail, 0)]
        if known
        else table.cells[0, 0]
    )
    left = last_round - match.played - 1
    values = (
        1.0 * (situation == OPENING),
        1 - _saturate(match.played, 3),
        _saturate(chosen, 15),
        _saturate(chosen, 100),
        _saturate(career.choices[0] + career.choices[1] + career.choices[2], 20),
        1.0 * (situation // 2 == 0),
        1.0 * (situation // 2 == 1),
        1.0 * (situation // 2 == 2),
        known * _saturate(match.own_streak - 1.0 + (1 - known), 3),
        known * _saturate(match.partner_streak - 1.0 + (1 - known), 3),
        known * _saturate(min(match.own_streak, match.partner_streak) - known, 6),
        known * (2 * cell[0] - 1),
        known * (2 * cell[1] - 1),
        known * cell[3],
        known * cell[4],
        2.0 * match.recent_payoffs[0],
        2.0 * match.recent_payoffs[1],
        _met(rows, match.rows[BOTH_1]),
        _met(rows, match.rows[BOTH_2]),
        known * (1 - match.run_depths[0] / 3),
        known * (1 - match.run_depths[1] / 2),
        known * (1 - match.run_depths[2] / 2),
        1.0 * is_random,
        1.0 * (left == 0),
        1 / (1 + max(left, 0.0) / 2),
    )
    for index in range(len(values)):
        out[_PROFILE_WIDTH + index] = values[index]
    for index in range(len(table.summary)):
        out[_PROFILE_WIDTH + len(values) + index] = table.summary[index]


@compiled_in_place
def _write_records(out: np.ndarray, career: np.record, match: np.record) -> None:
    here = match.situation
    twin = here ^ 1 if here < OPENING else UNCLEAR
    chosen = remembered = np.float32(0)
    for cue in range(CUE_COUNT):
        out[0, cue] = out[7, cue] = 0
    for situation in range(SITUATION_COUNT):
        chosen += match.choices[situation]
        for cue in range(CUE_COUNT):
            out[0, cue] += match.hits[situation, cue]
    for group in range(len(career.choices)):
        remembered += career.choices[group]
        for cue in range(CUE_COUNT):
            out[7, cue] += career.hits[group, cue]
    group, noise = here // 2, np.float32(3 * math.sqrt(chosen + 1))
    after_result = match.choices[here] + match.choices[twin] + np.float32(4)
    for cue in range(CUE_COUNT):
        out[1, cue] = out[0, cue] / (abs(out[0, cue]) + noise)
        out[0, cue] /= chosen + np.float32(4)
        out[2, cue] = (match.hits[here, cue] + match.hits[twin, cue]) / after_result
        out[3, cue] = match.hits[here, cue] / (match.choices[here] + np.float32(4))
        for speed in range(3):
            out[4 + speed, cue] = match.recent_hits[speed, cue]
        out[7, cue] /= remembered + np.float32(6)
        out[8, cue] = career.hits[group, cue] / (career.choices[group] + np.float32(2))


@compiled_in_place
def _write_traits(
    out: np.ndarray, action: int, match: np.record, rows: np.ndarray, table: GameTable
) -> None:
    actions, replies, _ = table.cells.shape
    times, partner = rows[match.rows[ALWAYS], FIRST_COUNT + action], lag(match.partner_trail, 0)
    out[0] = math.log(actions * mixed_share(match))
    out[1] = max(math.log(actions * match.shares[ALWAYS]), -4) / 2
    out[2] = _saturate(match.played, 10) * (times == 0)
    out[3] = 2 * rows[EARNED, FIRST_COUNT + action] / (times + 1)
    out[4] = 2 * rows[LAST_EARNED, FIRST_COUNT + action]
    for side in range(2):
        out[5 + side] = 0 if partner == UNSEEN else 2 * table.cells[action, partner, side] - 1
    for index in range(len(_BELIEFS)):
        row, paid = match.rows[_BELIEFS[index]], 0.0
        for reply in range(replies):
            paid += rows[row, FIRST_COUNT + actions + reply] * (table.cells[action, reply, 0] - 0.5)
        out[7 + index] = 3 * paid / (rows[row, PARTNER_TOTAL] + max(rows[row, WEIGHT], 1))
    for trait in range(table.traits.shape[1]):
        out[_FROM_PLAY + trait] = table.traits[action, trait]


@compiled_in_place
def _met(rows: np.ndarray, row: int) -> float:
    return _saturate(rows[row, OWN_TOTAL] / max(rows[row, WEIGHT], 1), 3)


@compiled_in_place
def _saturate(count: float, half_way: float) -> float:
    return count / (count + half_way)
