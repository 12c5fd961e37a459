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
    PARTNER_TOP,
    UNSEEN,
    WEIGHT,
    Counts,
    count_round,
    find_rows,
)
from nextmove.repeated.matrix.cues import BOTH_1, CUES, GUESSES, PULLS, RUNS, SHARE_PARENTS
from nextmove.repeated.matrix.table import GameTable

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
        ("rows", "i4", (CONTEXT_COUNT,)),
        ("pointers", "i4", (POINTER_COUNT,)),  # each cue's column of the table's `pointing`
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
def begin_match(match: np.record, counts: Counts, table: GameTable) -> None:
    """Make a blank `match` ready for its first round."""
    match.situation = OPENING
    for context in range(SHARE_COUNT):
        match.trust[context] = 1 / SHARE_COUNT
    for pull in range(_PULL_COUNT):
        match.pointers[POINTER_COUNT - 1 - pull] = table.pointing.shape[1] - 1 - pull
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
    for cue in range(POINTER_COUNT):
        match.hit[cue] = pointing[action, np.uint32(match.pointers[cue])]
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
        _point(match, back, lag(match.own_trail, back), lag(match.partner_trail, back), actions)
    for guess in range(2, _GUESS_COUNT):
        row = match.rows[min(guess - 2, BOTH_1)]
        if guess >= _FIRST_RUN:
            run, depth = guess - _FIRST_RUN, np.int64(0)
            while depth < 3 and not rows[match.rows[_RUNS[run, depth]], WEIGHT]:
                depth += 1
            row, match.run_depths[run] = match.rows[_RUNS[run, depth]], depth
        own, partner = int(rows[row, OWN_TOP]), int(rows[row, PARTNER_TOP])
        own = own - FIRST_COUNT if own else UNSEEN
        _point(match, guess, own, partner - FIRST_COUNT - actions if partner else UNSEEN, actions)
    third_last, reply = lag(match.own_trail, 2), match.pointers[3]
    match.pointers[_OF_GUESSES] = 0 if third_last == UNSEEN else 1 + 3 * third_last
    match.pointers[_OF_GUESSES + 1] = reply + 3 if reply else 0
    match.pointers[_OF_GUESSES + 2] = reply + 4 if reply else 0


@compiled_in_place
def _point(match: np.record, guess: int, own: int, partner: int, actions: int) -> None:
    for step in range(3):
        match.pointers[6 * guess + step] = 0 if own == UNSEEN else 1 + 3 * own + step
        reply = 1 + 3 * actions + 5 * partner + step
        match.pointers[6 * guess + 3 + step] = 0 if partner == UNSEEN else reply
