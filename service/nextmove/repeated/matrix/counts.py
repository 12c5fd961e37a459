"""What each side played at earlier moments of this match, for each context that has come up.

A context's counts are one row of an array, found through a hash table. Older visits fade because
each new one weighs more, so a round costs the same in a game of any size.
"""

from typing import NamedTuple

import numpy as np

from nextmove.compiling import compiled, compiled_in_place
from nextmove.repeated.matrix.cues import CONTEXTS

UNSEEN = 255
"""A move that was not recorded. Any other is the index of an action."""

WEIGHT, OWN_TOTAL, PARTNER_TOTAL, OWN_TOP, PARTNER_TOP, FIRST_COUNT = range(6)
"""A row's columns. A top is the most counted column, or 0. Own counts precede the partner's."""

NEVER_MET, EARNED, LAST_EARNED, _FIRST_FREE_ROW = range(4)
"""Rows of no context: a blank one, and each own action's total and latest payoff."""

CONTEXT_COUNT = len(CONTEXTS)
_OWN_MASKS = np.array([256**context.own - 1 for context in CONTEXTS], np.uint64)
_PARTNER_MASKS = np.array([256**context.partner - 1 for context in CONTEXTS], np.uint64)
_GROWTH = np.array([1 / context.keep for context in CONTEXTS], np.float32)
_MIX_OWN, _MIX_PARTNER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_HEAVIEST = 1e20


class Counts(NamedTuple):
    rows: np.ndarray
    keys: np.ndarray
    """Each row's context and moves."""
    places: np.ndarray
    """The hash table of rows, 0 where it is free. Its last entry counts the rows in use."""


@compiled
def blank_counts(rounds: int, actions: int, replies: int) -> Counts:
    """With room for a match of `rounds` rounds."""
    most, size = _FIRST_FREE_ROW + CONTEXT_COUNT * (rounds + 1), 64
    while size < 2 * most:
        size *= 2
    rows = np.empty((most, FIRST_COUNT + actions + replies), np.float32)
    for row in range(_FIRST_FREE_ROW):
        for column in range(rows.shape[1]):
            rows[row, column] = 0
    places = np.zeros(size + 1, np.int32)
    places[size] = _FIRST_FREE_ROW
    return Counts(rows, np.empty(most, np.uint64), places)


@compiled_in_place
def find_rows(match: np.record, counts: Counts, may_add: bool) -> None:
    """Point `match.rows` at the counts of each context that the match is now in."""
    rows, keys, places = counts
    size = len(places) - 1
    for context in range(CONTEXT_COUNT):
        key = (match.own_trail & _OWN_MASKS[context]) * _MIX_OWN + np.uint64(context)
        key = (key ^ (key >> np.uint64(29))) + (
            match.partner_trail & _PARTNER_MASKS[context]
        ) * _MIX_PARTNER
        place = np.int64((key * _MIX_OWN) >> np.uint64(36)) & (size - 1)
        while places[place] and keys[places[place]] != key:
            place = (place + 1) & (size - 1)
        if may_add and not places[place]:
            places[place] = row = places[size]
            places[size] += 1
            keys[row] = key
            for column in range(rows.shape[1]):
                rows[row, column] = 0
        match.rows[context] = places[place]


@compiled_in_place
def count_round(match: np.record, rows: np.ndarray, actions: int, move: int, partner: int) -> None:
    """Add both moves to the counts of each present context."""
    for context in range(CONTEXT_COUNT):
        row = match.rows[context]
        weight = max(rows[row, WEIGHT] * _GROWTH[context], np.float32(1))
        if weight > _HEAVIEST:
            for column in range(rows.shape[1]):
                if column != OWN_TOP and column != PARTNER_TOP:
                    rows[row, column] /= weight
            weight = np.float32(1)
        rows[row, WEIGHT] = weight
        for side in range(2):
            played = partner if side else move
            if played != UNSEEN:
                column, top = FIRST_COUNT + side * actions + played, int(rows[row, OWN_TOP + side])
                rows[row, OWN_TOTAL + side] += weight
                rows[row, column] += weight
                # A tie goes to the later move, since the order of the actions must not matter.
                leads = (top == 0) | (rows[row, column] >= rows[row, top])
                rows[row, OWN_TOP + side] = top + leads * (column - top)
