"""Replaying one match: to the inputs of its decisions, and to the person's career after it."""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from nextmove.compiling import compiled
from nextmove.repeated.matrix.career import CAREER, finish_match
from nextmove.repeated.matrix.counts import CONTEXT_COUNT, EARNED, LAST_EARNED, blank_counts
from nextmove.repeated.matrix.features import Inputs, blank_inputs, write_inputs
from nextmove.repeated.matrix.state import MATCH, begin_match, observe
from nextmove.repeated.matrix.table import GameTable

_NO_INPUTS = blank_inputs(0, 0)


class PlayedMatch(NamedTuple):
    """One person's side of a match. Moves are a byte each: an action's index, or UNSEEN."""

    table: GameTable
    own: bytes
    partner: bytes
    automated: bytes = b""
    """1 for each round that the person did not choose. It may end early."""
    is_random: bool = False
    last_round: float = inf


def blank_career() -> np.ndarray:
    """A CAREER as plain numbers, which a kernel takes faster than a record."""
    return np.zeros(CAREER.itemsize // 4, np.float32)


def fold(match: PlayedMatch, career: np.ndarray, weight: float = 1.0) -> None:
    """Add a finished match to `career`, with each of its moves counted `weight` times."""
    _play(match, career, weight, _NO_INPUTS, 0, len(match.own) + 1, b"")


def describe_next(
    match: PlayedMatch, career: np.ndarray, inputs: Inputs, at: int, outcomes: bytes = b""
) -> None:
    """Write the next decision in row `at`, and then add the match so far to `career`.

    `outcomes` holds pairs of moves. The decision that would follow each goes in the rows after.
    """
    _play(match, career, 1.0, inputs, at, len(match.own), outcomes)


def describe_each(match: PlayedMatch, career: np.ndarray) -> Inputs:
    """The decision of each round, from the rounds before it. The match is added to `career`."""
    inputs = blank_inputs(len(match.own) + 1, len(match.table.cells))
    _play(match, career, 1.0, inputs, 0, 0, b"")
    return Inputs(*(part[:-1] for part in inputs))


def _play(
    match: PlayedMatch, career: np.ndarray, weight: float, inputs: Inputs, *described: Any
) -> None:
    """The tuples come apart, since numba is slow to take them from Python."""
    arguments: Any = (*match.table, *match[1:], career, weight, *inputs, *described)
    _replay(*arguments)


@compiled
def _replay(
    pointing: np.ndarray,
    cells: np.ndarray,
    payoff_traits: np.ndarray,
    summary: np.ndarray,
    own: bytes,
    partner: bytes,
    automated: bytes,
    is_random: bool,
    last_round: float,
    numbers: np.ndarray,
    weight: float,
    features: np.ndarray,
    records: np.ndarray,
    cues: np.ndarray,
    traits: np.ndarray,
    at: int,
    first_described: int,
    outcomes: bytes,
) -> None:
    table, inputs = (
        GameTable(pointing, cells, payoff_traits, summary),
        Inputs(features, records, cues, traits),
    )
    career, matches = np.frombuffer(numbers, CAREER)[0], np.zeros(2, MATCH)
    match, imagined = matches[0], matches[1]
    counts = blank_counts(len(own), cells.shape[0], cells.shape[1])
    begin_match(match, counts)
    for played in range(len(own) + 1):
        if played >= first_described:
            write_inputs(inputs, at, career, match, counts.rows, table, is_random, last_round)
            at += 1
        if played < len(own):
            counted = 0.0 if played < len(automated) and automated[played] else weight
            observe(
                match,
                counts,
                table,
                int(own[played]),
                int(partner[played]),
                counted,
                True,
            )
    kept = np.empty((CONTEXT_COUNT + 2, counts.rows.shape[1]), np.float32)
    _copy_rows(match, counts.rows, kept, False)
    for pair in range(0, len(outcomes), 2):
        matches[1] = matches[0]
        observe(
            imagined,
            counts,
            table,
            int(outcomes[pair]),
            int(outcomes[pair + 1]),
            weight,
            False,
        )
        write_inputs(
            inputs, at + pair // 2, career, imagined, counts.rows, table, is_random, last_round
        )
        _copy_rows(match, counts.rows, kept, True)
    finish_match(career, match, cells.shape[0])


@compiled
def _copy_rows(match: np.record, rows: np.ndarray, kept: np.ndarray, restores: bool) -> None:
    """Keep, or restore, the rows that the next round would change."""
    for index in range(len(kept)):
        row = match.rows[index - 2] if index > 1 else LAST_EARNED if index else EARNED
        for column in range(rows.shape[1]):
            if restores:
                rows[row, column] = kept[index, column]
            else:
                kept[index, column] = rows[row, column]
