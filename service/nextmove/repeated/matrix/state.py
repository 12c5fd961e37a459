"""What is known of a person in a match, and how a round changes it.

A cue's hit is 1 if it pointed at the move and at no other, and 0 on average for a random player.
"""

import numpy as np

from nextmove.compiling import compiled_in_place
from nextmove.repeated.matrix.counts import (
    CONTEXT_COUNT,
    EARNED,
    FIRST_COUNT,
    LAST_EARNED,
    OWN_TOP,
    OWN_TOTAL,
    UNSEEN,
    WEIGHT,
    Counts,
    count_round,
    find_rows,
)
from nextmove.repeated.matrix.cues import BOTH_1, CUES, GUESSES, PULLS, RUNS, SHARE_PARENTS
from nextmove.repeated.matrix.table import STEPS, GameTable

CUE_COUNT, SHARE_COUNT = len(CUES), len(SHARE_PARENTS)
POINTER_COUNT = CUE_COUNT - SHARE_COUNT

OPENING, UNCLEAR, SITUATION_COUNT = 6, 7, 8
"""Situations below OPENING are twice the last result, plus 1 if that move was a repeat."""

KEEPS = (0.5, 0.85, 0.97)
"""What the recent hit records keep of their past at each move: fast, medium and slow."""

MATCH = np.dtype(
    [
        ("played", "i8"),
        ("situation", "i8"),
        ("own_trail", "u8"),  # the last eight moves, each plus 1, a byte each, latest lowest
        ("partner_trail", "u8"),
        ("own_streak", "i8"),
        ("partner_streak", "i8"),
        ("rows", "u4", (CONTEXT_COUNT,)),
        ("blocks", "u4", (2 * len(GUESSES) + 1,)),  # where each guess starts in `pointing`
        ("run_depths", "i4", (len(RUNS),)),
        ("shares", "f4", (SHARE_COUNT,)),  # scratch: one action's share in each context
        ("hit", "f4", (CUE_COUNT,)),  # scratch: how far each cue points at one action
        ("hits", "f4", (SITUATION_COUNT, CUE_COUNT)),
        ("choices", "f4", (SITUATION_COUNT,)),
        ("second_choices", "f4"),  # those after a first known move, which was no switch
        ("recent_hits", "f4", (len(KEEPS), CUE_COUNT)),
        ("trust", "f4", (SHARE_COUNT,)),  # in each context's shares, for their online mix
        ("recent_payoffs", "f4", (2,)),  # own, partner's
    ],
    align=True,
)

_RUNS, _PARENTS = np.array(RUNS), np.array(SHARE_PARENTS)
_STEPS = np.array([1 - keep for keep in KEEPS], np.float32)
_GUESS_COUNT, _PULL_COUNT = len(GUESSES), len(PULLS)
_OF_GUESSES, _FIRST_RUN = 6 * _GUESS_COUNT, _GUESS_COUNT - len(RUNS)
_IMAGINED = 2.0
"""Observations at the parent's share that each context starts with."""
_TRUST_SHARED = 0.01


@compiled_in_place
def begin_match(match: np.record, counts: Counts) -> None:
    """Make a blank `match` ready for its first round."""
    match.situation = OPENING
    for context in range(SHARE_COUNT):
        match.trust[context] = 1 / SHARE_COUNT
    find_rows(match, counts, True)


@compiled_in_place
def observe(
    match: np.record,
    counts: Counts,
    table: GameTable,
    move: int,
    partner: int,
    weight: float,
    is_real: bool,
) -> None:
    """Take in one round. The move counts `weight` times, and not at all if it was automated.

    A round that is not real adds no rows, so it is undone by restoring those that `match` is in.
    """
    actions, rows = table.cells.shape[0], counts.rows
    is_chosen = move != UNSEEN and weight > 0
    if is_chosen:
        weigh_cues(match, rows, table.pointing, move)
        _score_cues(match, np.float32(weight))
    count_round(match, rows, actions, move if is_chosen else UNSEEN, partner)
    match.own_streak = match.own_streak + 1 if move == lag(match.own_trail, 0) else 1
    match.partner_streak = match.partner_streak + 1 if partner == lag(match.partner_trail, 0) else 1
    match.own_trail = match.own_trail << np.uint64(8) | np.uint64((move + 1) & 255)
    match.partner_trail = match.partner_trail << np.uint64(8) | np.uint64((partner + 1) & 255)
    match.played += 1
    match.situation = UNCLEAR
    if move != UNSEEN and partner != UNSEEN:
        match.situation = 2 * int(table.cells[move, partner, 2]) + (match.own_streak > 1)
        rows[EARNED, FIRST_COUNT + move] += is_chosen * (table.cells[move, partner, 0] - 0.5)
        rows[LAST_EARNED, FIRST_COUNT + move] = table.cells[move, partner, 0] - 0.5
        for side in range(2):
            change = table.cells[move, partner, side] - 0.5 - match.recent_payoffs[side]
            match.recent_payoffs[side] += 0.25 * change
    find_rows(match, counts, is_real)
    _point_cues(match, rows, actions)


@compiled_in_place
def lag(trail: np.uint64, back: int) -> int:
    """The move `back` rounds before the last, which is UNSEEN before the match began."""
    return (int(np.int64(trail >> np.uint64(8 * back))) - 1) & 255


@compiled_in_place
def weigh_cues(match: np.record, rows: np.ndarray, pointing: np.ndarray, action: int) -> None:
    """Fill `match.hit` and `match.shares` for `action`."""
    for guess in range(2 * _GUESS_COUNT):
        for step in range(3):
            match.hit[3 * guess + step] = pointing[action, match.blocks[guess] + step]
    match.hit[_OF_GUESSES] = pointing[action, match.blocks[2 * _GUESS_COUNT]]
    for step in range(3, STEPS):  # the worst reply to the last move, and the best for both
        match.hit[_OF_GUESSES - 2 + step] = pointing[action, match.blocks[1] + step]
    for pull in range(_PULL_COUNT):
        match.hit[POINTER_COUNT - 1 - pull] = pointing[action, -1 - pull]
    actions = np.float32(len(pointing))
    spread = np.float32(1) / max(actions - np.float32(1), np.float32(1))
    for context in range(SHARE_COUNT):
        row = match.rows[context]
        usual = match.shares[_PARENTS[context]] if context else np.float32(1) / actions
        imagined = np.float32(_IMAGINED) * max(rows[row, WEIGHT], np.float32(1))
        share = (rows[row, FIRST_COUNT + action] + imagined * usual) / (
            rows[row, OWN_TOTAL] + imagined
        )
        match.shares[context] = share
        match.hit[POINTER_COUNT + context] = (actions * share - np.float32(1)) * spread


@compiled_in_place
def mixed_share(match: np.record) -> np.float32:
    """The online mix of `match.shares`: each context by how well it has predicted this person."""
    mixed = np.float32(0)
    for context in range(SHARE_COUNT):
        mixed += match.trust[context] * match.shares[context]
    return mixed


@compiled_in_place
def _score_cues(match: np.record, weight: np.float32) -> None:
    situation = match.situation
    match.choices[situation] += weight
    if situation < OPENING and lag(match.own_trail, 1) == UNSEEN:
        match.second_choices += weight
    for cue in range(CUE_COUNT):
        match.hits[situation, cue] += weight * match.hit[cue]
    for speed in range(len(KEEPS)):
        for cue in range(CUE_COUNT):
            change = match.hit[cue] - match.recent_hits[speed, cue]
            match.recent_hits[speed, cue] += _STEPS[speed] * change
    scale = np.float32(1 - _TRUST_SHARED) / mixed_share(match)
    for context in range(SHARE_COUNT):
        earned = match.trust[context] * match.shares[context] * scale
        match.trust[context] = earned + np.float32(_TRUST_SHARED / SHARE_COUNT)


@compiled_in_place
def _point_cues(match: np.record, rows: np.ndarray, actions: int) -> None:
    for back in range(2):
        match.blocks[2 * back] = _block(lag(match.own_trail, back), 0)
        match.blocks[2 * back + 1] = _block(lag(match.partner_trail, back), actions)
    match.blocks[2 * _GUESS_COUNT] = _block(lag(match.own_trail, 2), 0)
    for context in range(BOTH_1 + 1):
        _guess_from(match, 2 + context, rows, match.rows[context])
    for run in range(len(RUNS)):
        depth, is_new = 0, True
        for longer in range(3):  # No branch, since which is new can't be foreseen.
            is_new &= rows[match.rows[_RUNS[run, longer]], WEIGHT] == 0
            depth += is_new
        match.run_depths[run] = depth
        _guess_from(match, _FIRST_RUN + run, rows, match.rows[_RUNS[run, depth]])


@compiled_in_place
def _guess_from(match: np.record, guess: int, rows: np.ndarray, row: int) -> None:
    """Each side's most counted move. A row's counts are in the order of the blocks."""
    for side in range(2):
        top = int(rows[row, OWN_TOP + side])
        match.blocks[2 * guess + side] = STEPS * max(top - FIRST_COUNT + 1, 0)


@compiled_in_place
def _block(move: int, first: int) -> int:
    return 0 if move == UNSEEN else STEPS * (1 + first + move)
