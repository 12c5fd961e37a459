"""What is known of a player, in two records of fixed size, and how a round changes it.

A tally is a pair of counts, [no, yes]. A lean runs from -1 (defects) through 0 (unknown) to 1
(cooperates). A move is the share of cooperation, 0 to 1, or REFUSED or UNKNOWN.
"""

import numpy as np

from nextmove.compiling import compiled
from nextmove.repeated.dilemma.endings import ENDING_ROUNDS, learn_ending, note_choice
from nextmove.repeated.dilemma.patterns import extend_course, learn_patterns
from nextmove.repeated.dilemma.profile import TYPICAL_RATES
from nextmove.repeated.dilemma.strategies import COOPERATES, NEXT_STATE, STRATEGIES
from nextmove.repeated.memory.layouts import DILEMMA_RECORD

DEFECT, COOPERATE, REFUSED, UNKNOWN = 0.0, 1.0, -1.0, -2.0
MOVE_OF_LETTER = {"D": DEFECT, "C": COOPERATE, "X": REFUSED, "?": UNKNOWN}

FIRST, CC, CD, DC, DD, UNCLEAR = range(6)
"""Situations: a first round, the last outcome with the player's own move first, or neither."""

LAGS = 4
DECAYS = (0.5, 0.8, 0.95)
"""What recent leans keep of their past at each step: fast, medium and slow."""
CUE_DECAY = 0.75
STRATEGY_DECAY = 0.9
_CROWD_WEIGHT = 4
"""The imagined observations at a typical rate, in the rates that a pattern has to beat."""

_STREAKS, _CALM_ROUNDS = 3, 12
_PAIR_CUES = 6
_STREAK_CUES = _PAIR_CUES + 5 * 5
_CALM_CUES = _STREAK_CUES + 4 * _STREAKS
NO_CUE = _CALM_CUES + _CALM_ROUNDS
CUE_KINDS = 4


RECORD = DILEMMA_RECORD
"""A player across matches. It is stored in `memory`, whose layouts list its fields."""

MATCH = np.dtype(
    [
        ("played", "i8"),
        ("situation", "i8"),  # by what happened
        ("outlook", "i8"),  # by the last moves that are known to be chosen; what features read
        ("outlook_before", "i8"),
        ("outlook_streak", "i8"),
        ("first_defection", "i8", (2,)),  # the round, or 0: own, partner's
        ("strategy_states", "i8", (len(STRATEGIES),)),
        ("outcomes", "f8", (4,)),
        ("lags", "f8", (2, LAGS)),  # leans, latest first: own, partner's
        ("stance", "f8", (2,)),  # the last known lean of each side
        ("streak", "f8", (2,)),
        ("opening", "f8", (2,)),
        ("tallies", "f8", (2, 2)),
        ("slips", "f8", (2,)),  # what noise or a stand-in added to the last two moves
        ("refused", "f8", (2,)),
        ("situation_tallies", "f8", (6, 2)),
        ("replies", "f8", (2, 2)),  # the partner's tally after the player's D, and C
        ("in_network", "f8"),
        ("course", "i8"),  # the last few stances, for `patterns`
        ("course_rounds", "i8"),  # how many of them are known
        ("closing", "i1", (ENDING_ROUNDS, 2)),  # the latest choices, for `endings`
    ]
)
"""The match in progress. All zeros is a match that has not begun."""
OWN, PARTNER = 0, 1

BLANK_MATCH = np.zeros(1, MATCH)
BLANK_RECORD = np.zeros(1, RECORD)


@compiled
def cues(record: np.record, match: np.record) -> tuple[int, int, int, int]:
    """Four ways to describe this moment, each an index into the record's tallies, or NO_CUE.

    They are the last outcome; the last two (in a first round, how the last match opened); the
    last outcome and how long it has lasted; and the round, while nobody has defected.
    """
    outlook = match.outlook
    if outlook == UNCLEAR:
        return NO_CUE, NO_CUE, NO_CUE, NO_CUE
    if outlook == FIRST:
        opened = _situation(record.last_match[0, OWN], record.last_match[0, PARTNER])
        return FIRST, _PAIR_CUES + opened % UNCLEAR, NO_CUE, NO_CUE
    pair = _PAIR_CUES + 5 * outlook + match.outlook_before % UNCLEAR
    streak = _STREAK_CUES + _STREAKS * (outlook - CC) + min(match.outlook_streak, _STREAKS) - 1
    calm = _CALM_CUES + min(match.played, _CALM_ROUNDS) - 1 if is_calm(match) else NO_CUE
    return outlook, pair, streak, calm


def memory_one_situations(situations: np.ndarray) -> np.ndarray:
    """Rows of the memory-one table. A round after one that was not recorded counts as a first."""
    return np.where(situations == UNCLEAR, FIRST, situations)


@compiled
def is_calm(match: np.record) -> bool:
    """Whether neither side has defected yet."""
    return match.first_defection[OWN] == 0 and match.first_defection[PARTNER] == 0


@compiled
def has_refused(record: np.record, match: np.record) -> bool:
    """Whether the player has ever refused to play, or either side did in the last round."""
    refusals = match.refused[OWN] + match.refused[PARTNER]
    for situation in range(CC, DD + 1):
        refusals += record.profile[4 + situation, 1]
    return refusals > 0


@compiled
def observe(
    record: np.record,
    match: np.record,
    move: float,
    partner: float,
    realized: float,
    automated: bool,
) -> None:
    """Take in one round. `realized` is what noise made of `move`, or UNKNOWN."""
    if not automated and move != UNKNOWN:
        _learn_from_choice(record, match, move)
    note_choice(match, 0.0 if automated else lean(move), match.stance[OWN], match.stance[PARTNER])
    happened = move if realized == UNKNOWN else realized
    match.played += 1
    match.refused[OWN] = move == REFUSED
    match.refused[PARTNER] = partner == REFUSED
    if move == REFUSED or partner == REFUSED:
        return  # no game took place, so the last outcome stands
    if partner >= 0:
        _learn_from_partner(record, match, partner)
    _note_move(match, OWN, UNKNOWN if automated else move)
    _note_move(match, PARTNER, partner)
    match.slips[1] = match.slips[0]
    match.slips[0] = (lean(happened) - match.stance[OWN]) / 2 if happened >= 0 else 0.0
    if happened >= 0 and partner >= 0:
        match.outcomes[0] += happened * partner
        match.outcomes[1] += happened * (1 - partner)
        match.outcomes[2] += (1 - happened) * partner
        match.outcomes[3] += (1 - happened) * (1 - partner)
    _move_on(match, _situation(lean(move), _side(partner)))


@compiled
def finish_match(record: np.record, match: np.record, rules: np.record) -> None:
    """Fold `match` into `record`. Payoffs of NaN leave it to be valued by a later game's."""
    record.past_known = 1
    record.experience += 1
    if match.played == 0:
        return
    if np.isnan(rules.R):
        record.unsettled[0] += match.played
        for outcome in range(4):
            record.unsettled[1 + outcome] += match.outcomes[outcome]
    else:
        record.settled += earnings(match.played, match.outcomes, rules)
    record.matches += 1
    learn_ending(record, match)
    step = max(1 / record.matches, 1 - CUE_DECAY)
    _remember(record.length, match.played, step)
    for side in (OWN, PARTNER):
        began = match.first_defection[side]
        _remember(record.calm_end[side], match.played + 1 - began if began else 0, step)
        record.last_match[0, side] = match.opening[side]
        record.last_match[1, side] = mean_lean(match.tallies[side])
        record.last_match[2, side] = match.stance[side]
    _remember(record.calm_end[2], max(record.calm_end[OWN, 0], record.calm_end[PARTNER, 0]), step)
    if match.opening[OWN] != 0:
        outcomes = record.outcomes_by_opening[int(match.opening[OWN] > 0)]
        for outcome in range(4):
            outcomes[outcome] = CUE_DECAY * outcomes[outcome] + match.outcomes[outcome]


@compiled
def earnings(rounds: float, outcomes: np.ndarray, rules: np.record) -> float:
    """What `outcomes`, counts of CC, CD, DC and DD, paid, less the cost of living."""
    paid = outcomes[0] * rules.R + outcomes[1] * rules.S + outcomes[2] * rules.T
    return paid + outcomes[3] * rules.P - rounds * rules.living_cost


@compiled
def lean(move: float) -> float:
    """A move on the scale from -1 (defects) to 1, and 0 if it is refused or unknown."""
    return 2 * move - 1 if move >= 0 else 0.0


@compiled
def mean_lean(tally: np.ndarray) -> float:
    """The tally's lean, shrunk toward 0 by one imagined observation."""
    return (tally[1] - tally[0]) / (tally[1] + tally[0] + 1)


@compiled
def _side(move: float) -> float:
    """A network's share as one move: the majority's, and a tie counts as cooperation."""
    return 0.0 if move < 0 else 1.0 if move >= 0.5 else -1.0


@compiled
def _situation(own_lean: float, partner_lean: float) -> int:
    if own_lean == 0 or partner_lean == 0:
        return UNCLEAR
    return CC + 2 * (own_lean < 0) + (partner_lean < 0)


@compiled
def _learn_from_choice(record: np.record, match: np.record, move: float) -> None:
    if CC <= match.situation <= DD:
        record.profile[4 + match.situation, int(move == REFUSED)] += 1
    if move == REFUSED:
        return
    chosen = int(move)
    if match.outlook != FIRST:
        learn_patterns(record, match, lean(move), _usual_rate(record, match))
    if match.situation != UNCLEAR:
        record.profile[match.situation, chosen] += 1
        _follow(record.situation_leans[match.situation], move)
    match.situation_tallies[match.outlook, chosen] += 1
    _follow(record.own_leans, move)
    if match.stance[OWN] != 0:
        record.switches[int(match.stance[OWN] != lean(move))] += 1
    for cue in cues(record, match):
        if cue != NO_CUE:
            record.cues[cue, 0, chosen] += 1
            record.cues[cue, 1, chosen] = CUE_DECAY * record.cues[cue, 1, chosen] + 1
            record.cues[cue, 1, 1 - chosen] *= CUE_DECAY
    if match.situation != UNCLEAR:
        for strategy in range(len(STRATEGIES)):
            departed = COOPERATES[strategy, match.strategy_states[strategy]] != chosen
            record.departures[0, strategy] += departed
            record.departures[1, strategy] *= STRATEGY_DECAY
            record.departures[1, strategy] += departed


@compiled
def _usual_rate(record: np.record, match: np.record) -> float:
    if match.outlook == UNCLEAR:  # the network has no rates here, so even a steady move is news
        return 0.5 + 0.3 * mean_lean(match.situation_tallies[UNCLEAR])
    no, yes = record.cues[match.outlook, 0, 0], record.cues[match.outlook, 0, 1]
    return (yes + _CROWD_WEIGHT * TYPICAL_RATES[match.outlook]) / (no + yes + _CROWD_WEIGHT)


@compiled
def _learn_from_partner(record: np.record, match: np.record, partner: float) -> None:
    _follow(record.partner_leans, partner)
    if match.outlook == FIRST:
        _count(record.partner_openings, partner)
        _follow(record.partner_opening_leans, partner)
    if match.stance[OWN] != 0:
        _count(match.replies[int(match.stance[OWN] > 0)], partner)
    if 0 < partner < 1:
        match.in_network = 1


@compiled
def _note_move(match: np.record, side: int, move: float) -> None:
    for lag in range(LAGS - 1, 0, -1):
        match.lags[side, lag] = match.lags[side, lag - 1]
    match.lags[side, 0] = lean(move)
    if move < 0:
        return
    stance = _side(move)
    _count(match.tallies[side], move)
    match.streak[side] = match.streak[side] + 1 if stance == match.stance[side] else 1
    match.stance[side] = stance
    if match.outlook == FIRST:
        match.opening[side] = stance
    if stance < 0 and match.first_defection[side] == 0:
        match.first_defection[side] = match.played


@compiled
def _move_on(match: np.record, situation: int) -> None:
    outlook = _situation(match.stance[OWN], match.stance[PARTNER])
    match.outlook_streak = match.outlook_streak + 1 if outlook == match.outlook else 1
    match.outlook_before = match.outlook
    match.outlook = outlook
    match.situation = situation
    extend_course(match, match.stance[OWN], match.stance[PARTNER])
    if situation != UNCLEAR:
        states = match.strategy_states
        for strategy in range(len(STRATEGIES)):
            states[strategy] = NEXT_STATE[strategy, states[strategy], situation - CC]


@compiled
def _count(tally: np.ndarray, move: float) -> None:
    tally[0] += 1 - move
    tally[1] += move


@compiled
def _follow(leans: np.ndarray, move: float) -> None:
    for speed in range(len(DECAYS)):
        leans[speed] += (1 - DECAYS[speed]) * (lean(move) - leans[speed])


@compiled
def _remember(last_and_mean: np.ndarray, value: float, step: float) -> None:
    last_and_mean[0] = value
    last_and_mean[1] += step * (value - last_and_mean[1])
