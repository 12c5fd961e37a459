"""What the models see of one decision. Training, requests and batches all come through here.

Every feature is bounded, and most lie within -1 to 1, so that no scaler is needed, and a round
or a count far past the training data looks like a merely large one. Unknown is 0.
"""

from typing import Any

import numpy as np

from nextmove.compiling import compiled
from nextmove.repeated.dilemma.endings import ending_opinion
from nextmove.repeated.dilemma.patterns import pattern_opinion
from nextmove.repeated.dilemma.profile import RATES, TYPICAL_RATES, shrunk_rate
from nextmove.repeated.dilemma.state import (
    CC,
    CUE_KINDS,
    DD,
    DECAYS,
    FIRST,
    LAGS,
    NO_CUE,
    OWN,
    PARTNER,
    UNCLEAR,
    cues,
    earnings,
    is_calm,
    mean_lean,
)
from nextmove.repeated.dilemma.strategies import COOPERATES, STRATEGIES, write_posterior

_SIDES = ("own", "partner")
_SITUATIONS = ("first", "cc", "cd", "dc", "dd")
_SPEEDS = ("fast", "medium", "slow")
_CUES = ("outcome", "two_outcomes", "streak", "calm_round")


def _each(*parts: tuple[str, ...]) -> tuple[str, ...]:
    first, *rest = parts
    return tuple(f"{a}_{b}" for a in first for b in _each(*rest)) if rest else first


GROUPS: dict[str, tuple[str, ...]] = {
    "rates": RATES,
    "evidence": _each(("evidence",), _SITUATIONS),
    "last_outcome": _each(("last",), _SITUATIONS[1:]),
    "time": ("time_resource", "time_known"),
    "balance": ("accumulated_payoff",),
    "network": ("neighbors", "neighbors_known", "in_network"),
    "stage": ("first_round", "second_round", "third_round", "earliness"),
    "lags": _each(_SIDES, tuple(f"lag_{lag + 1}" for lag in range(LAGS))),
    "sides": _each(_SIDES, ("streak", "match_lean", "opening", "has_defected")),
    "course": ("outcome_streak", "defected_first", "reply_to_d", "reply_to_c"),
    "slips": ("slipped_to_d", "slipped_to_c", "slipped_before"),
    "refusals": _each(_SIDES, ("refused",)),
    "cues": _each(_CUES, ("odds", "evidence", "recent_odds")),
    "here": ("match_odds", "match_evidence", *_each(("here",), _SPEEDS)),
    "habits": (*_each(("recent",), _SITUATIONS), *_each(_SIDES, _SPEEDS), "switching"),
    "strategies": (*_each(("like",), STRATEGIES), "strategies_say", "recent_strategies_say"),
    "past": ("past_known", "newcomer", "experience", "matches_seen"),
    "openings": (*_each(("partner_opening",), (*_SPEEDS, "lean")), "opening_fast", "opening_slow"),
    "last_match": _each(("last",), ("opening", "mean", "closing"), _SIDES),
    "lessons": ("last_length", "usual_length", "opening_d_paid", "opening_c_paid"),
    "unravelling": _each(("past",), (*_SIDES, "either"), ("last_break", "usual_break")),
    "payoffs": ("payoffs_known", "gain", "loss"),
    "horizon": ("horizon_known", "continuation", "end_in_sight", "last_round", "nearness"),
    "basin": ("basin_of_defection",),
    "noise": ("noise",),
    "opinions": _each(("pattern", "ending"), ("trust", "for_c")),
}
FEATURES = tuple(name for names in GROUPS.values() for name in names)
WIDTH = len(FEATURES)
PROFILE_WIDTH = len(GROUPS["rates"]) + len(GROUPS["evidence"])
"""The leading columns, which are all that the cluster assigner reads."""
NETWORK_WIDTH = WIDTH - len(GROUPS["opinions"])
"""The columns that the network reads. The rest are opinions, which are blended with its answer."""

KNOWN_IF = {
    "time_resource": "time_known",
    "accumulated_payoff": "payoffs_known",
    "neighbors": "neighbors_known",
}
"""The features of `context`, and the feature that says whether each was given."""

ODDS_SCALE = 3
"""Log odds are divided by this."""

ROW = np.dtype([(group, "f4", (len(names),)) for group, names in GROUPS.items()])


@compiled
def blank_features(count: int) -> tuple[np.ndarray, np.ndarray]:
    """A [count, WIDTH] matrix, and a view of its rows for `write_features` to fill."""
    matrix = np.zeros((count, WIDTH), np.float32)
    return matrix, np.frombuffer(matrix, ROW)


@compiled
def write_features(
    row: np.record, record: np.record, match: np.record, conditions: np.record
) -> None:
    """Fill a blank row with the features of the decision that the player now faces."""
    _write_profile(row, record.profile)
    _write_context(row, record, match, conditions)
    _write_match(row, match)
    _write_responses(row, record, match)
    _write_habits(row, record, match)
    _write_past(row, record, conditions)
    _write_game(row, conditions)
    _write_opinions(row, record, match, conditions)
    if not np.isnan(conditions.rounds):
        _write_endgame(row, record, match, conditions.rounds - match.played - 1)


@compiled
def profile_features(tallies: np.ndarray) -> np.ndarray:
    """Features with only the profile's columns filled, from [n, 9, 2] tallies."""
    features, rows = blank_features(len(tallies))
    for index in range(len(tallies)):
        _write_profile(rows[index], tallies[index])
    return features


@compiled
def _write_profile(row: np.record, tallies: np.ndarray) -> None:
    for rate in range(len(RATES)):
        row.rates[rate] = shrunk_rate(tallies[rate], TYPICAL_RATES[rate])
    for situation in range(len(_SITUATIONS)):
        row.evidence[situation] = _evidence(tallies[situation])


@compiled
def _write_context(
    row: np.record, record: np.record, match: np.record, conditions: np.record
) -> None:
    if not np.isnan(conditions.time_resource):
        row.time[0] = 4 * conditions.time_resource - 1.5
        row.time[1] = 1
    if not np.isnan(conditions.neighbors):
        row.network[0] = _saturate(conditions.neighbors, 8)
        row.network[1] = 1
    row.network[2] = match.in_network
    balance = conditions.accumulated_payoff
    if np.isnan(balance):
        balance = conditions.endowment + record.settled
        balance += earnings(record.unsettled[0], record.unsettled[1:], conditions)
        balance += earnings(match.played, match.outcomes, conditions)
    _, span = _payoff_scale(conditions)
    if span > 0:
        row.balance[0] = _clip(np.arcsinh(balance / span), -9, 9)


@compiled
def _write_match(row: np.record, match: np.record) -> None:
    if CC <= match.outlook <= DD:
        row.last_outcome[match.outlook - CC] = 1
    row.stage[0] = match.outlook == FIRST
    row.stage[1] = match.played == 1
    row.stage[2] = match.played == 2
    row.stage[3] = 1 - _saturate(min(match.played, 20), 4)
    for side in (OWN, PARTNER):
        for lag in range(LAGS):
            row.lags[side * LAGS + lag] = match.lags[side, lag]
        row.sides[4 * side] = match.stance[side] * _saturate(match.streak[side], 4)
        row.sides[4 * side + 1] = mean_lean(match.tallies[side])
        row.sides[4 * side + 2] = match.opening[side]
        row.sides[4 * side + 3] = match.first_defection[side] > 0
        row.refusals[side] = match.refused[side]
    own, partner = match.first_defection[OWN], match.first_defection[PARTNER]
    row.course[0] = _saturate(match.outlook_streak, 4)
    row.course[1] = np.sign(partner - own) if own and partner else np.sign(own - partner)
    row.course[2] = mean_lean(match.replies[0])
    row.course[3] = mean_lean(match.replies[1])
    row.slips[0] = max(-match.slips[0], 0)
    row.slips[1] = max(match.slips[0], 0)
    row.slips[2] = match.slips[1]


@compiled
def _write_responses(row: np.record, record: np.record, match: np.record) -> None:
    """What this player did at earlier moments like this one."""
    if match.outlook == UNCLEAR:
        return
    typical = TYPICAL_RATES[match.outlook]
    expected = shrunk_rate(record.cues[match.outlook, 0], typical)
    present = cues(record, match)
    for kind in range(CUE_KINDS):
        if present[kind] != NO_CUE:
            plain, recent = record.cues[present[kind], 0], record.cues[present[kind], 1]
            rate = shrunk_rate(plain, expected if kind else typical)
            row.cues[3 * kind] = _odds(rate)
            row.cues[3 * kind + 1] = _evidence(plain)
            row.cues[3 * kind + 2] = _odds(shrunk_rate(recent, rate))
    in_this_match = match.situation_tallies[match.outlook]
    row.here[0] = _odds(shrunk_rate(in_this_match, expected))
    row.here[1] = _evidence(in_this_match)
    for speed in range(len(DECAYS)):
        row.here[2 + speed] = record.situation_leans[match.outlook, speed]


@compiled
def _write_habits(row: np.record, record: np.record, match: np.record) -> None:
    for situation in range(len(_SITUATIONS)):
        row.habits[situation] = record.situation_leans[situation, 1]
    for speed in range(len(DECAYS)):
        row.habits[5 + speed] = record.own_leans[speed]
        row.habits[8 + speed] = record.partner_leans[speed]
    row.habits[11] = 2 * shrunk_rate(record.switches, 0.2)
    count = len(STRATEGIES)
    for recent in range(2):  # the recent posterior comes last, and stays in the row
        write_posterior(record.departures[recent], row.strategies)
        for strategy in range(count):
            says = 2 * COOPERATES[strategy, match.strategy_states[strategy]] - 1
            row.strategies[count + recent] += says * row.strategies[strategy]


@compiled
def _write_past(row: np.record, record: np.record, conditions: np.record) -> None:
    row.past[0] = record.past_known
    row.past[1] = record.past_known and record.experience == 0
    row.past[2] = _saturate(record.experience, 15)
    row.past[3] = _saturate(record.matches, 3)
    if record.matches == 0:
        return
    for speed in range(len(DECAYS)):
        row.openings[speed] = record.partner_opening_leans[speed]
    row.openings[3] = mean_lean(record.partner_openings)
    row.openings[4] = record.situation_leans[FIRST, 0]
    row.openings[5] = record.situation_leans[FIRST, 2]
    for part in range(3):
        for side in (OWN, PARTNER):
            row.last_match[2 * part + side] = record.last_match[part, side]
    for index in range(2):
        row.lessons[index] = 2 * _saturate(record.length[index], 4) - 1
        row.lessons[2 + index] = _worth(record.outcomes_by_opening[index], conditions)


@compiled
def _worth(outcomes: np.ndarray, conditions: np.record) -> float:
    """The mean payoff of `outcomes`, from -1 (the worst) to 1. Unknown payoffs are 3, 0, 5, 1."""
    worst, span = _payoff_scale(conditions)
    rounds = outcomes.sum()
    if span > 0:
        paid = (earnings(0, outcomes, conditions) - worst * rounds) / span
    else:
        paid = (3 * outcomes[0] + 5 * outcomes[2] + outcomes[3]) / 5
    return _clip((2 * paid - rounds) / (rounds + 1), -1, 1)


@compiled
def _write_game(row: np.record, conditions: np.record) -> None:
    if not np.isnan(conditions.noise):
        row.noise[0] = 8 * min(conditions.noise, 0.2)
    continuation = conditions.continuation
    if not np.isnan(conditions.rounds):
        continuation = 1 - 1 / conditions.rounds  # the same expected length
    if not np.isnan(continuation):
        continuation = _clip(continuation, 0.25, 0.93)
        row.horizon[0] = 1
        row.horizon[1] = 4 * (continuation - 0.75)
    _, span = _payoff_scale(conditions)
    if not span > 0:
        return
    # Gain from defecting on a cooperator and loss from being the sucker, in units of R - P.
    unit = max((conditions.R - conditions.P) / span, 0.001)
    gain = _clip((conditions.T - conditions.R) / span / unit, 0, 6)
    loss = _clip((conditions.P - conditions.S) / span / unit, 0, 6)
    row.payoffs[0] = 1
    row.payoffs[1] = 4 * _saturate(gain, 1) - 2
    row.payoffs[2] = 4 * _saturate(loss, 1) - 2
    if not np.isnan(continuation):
        # The belief in a grim-trigger partner that it takes to make cooperating worthwhile.
        margin = continuation / (1 - continuation) - gain
        row.basin[0] = 2 * loss / (loss + margin) - 1 if margin > 0 else 1


@compiled
def _write_endgame(row: np.record, record: np.record, match: np.record, left: float) -> None:
    """How near a known last round is, with `left` more to come after this one."""
    row.horizon[2] = _clip(2 - left / 10, 0, 1)  # a distant end is no end
    row.horizon[3] = left == 0
    row.horizon[4] = row.horizon[2] * (1 - _saturate(left, 2))
    if record.matches > 0 and is_calm(match):
        for whose in range(3):
            for index in range(2):
                overdue = record.calm_end[whose, index] - left
                row.unravelling[2 * whose + index] = _clip((overdue + 2) / 3, 0, 1.5)


@compiled
def _write_opinions(row: np.record, record: np.record, match: np.record, rules: np.record) -> None:
    if match.outlook != FIRST:
        own, partner = match.stance[OWN], match.stance[PARTNER]
        row.opinions[0], row.opinions[1] = pattern_opinion(record, match)
        row.opinions[2], row.opinions[3] = ending_opinion(record, match, rules, own, partner)


@compiled
def _payoff_scale(conditions: Any) -> tuple[float, float]:
    """The worst payoff, and the distance to the best. NaN where they are unknown."""
    payoffs = (conditions.R, conditions.S, conditions.T, conditions.P)
    return min(payoffs), max(payoffs) - min(payoffs)


@compiled
def _evidence(tally: np.ndarray) -> float:
    return _saturate(tally[0] + tally[1], 5)


@compiled
def _odds(rate: float) -> float:
    rate = _clip(rate, 0.002, 0.998)
    return np.log(np.float32(rate / (1 - rate))) / ODDS_SCALE


@compiled
def _saturate(count: float, half_way: float) -> float:
    return count / (count + half_way)


@compiled
def _clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
