"""A decisions table of matrix games through the served code, each row from the rows before it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import PLAYER
from nextmove.repeated.matrix.career import RATES
from nextmove.repeated.matrix.classifiers import MatrixClassifiers
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.features import Inputs
from nextmove.repeated.matrix.packing import on_seat
from nextmove.repeated.matrix.profile import profile_features, tallies_of_career
from nextmove.repeated.matrix.replay import PlayedMatch, blank_career, describe_each, fold
from nextmove.repeated.matrix.seat import Seat, resolve_game
from nextmove.repeated.requests import Game, is_dilemma


class LoggedMatch(NamedTuple):
    seat: Seat
    played: PlayedMatch
    rows: np.ndarray
    """Its rows of the table."""
    rounds: np.ndarray
    """The round, from 0, of each of those rows."""
    is_first: bool
    """Whether it is its player's first in the table."""

    @property
    def moves(self) -> np.ndarray:
        """The index of the move in each of its rows, or UNSEEN."""
        return np.frombuffer(self.played.own, np.uint8)[self.rounds]


class MatrixPredictions(NamedTuple):
    """Each has an entry for each row."""

    moves: np.ndarray
    """The index of the move that was made, among `seat_of(matrix).labels`, or UNSEEN."""
    probabilities: pl.Series
    """A list, in the order of those labels."""
    clusters: pl.Series


def chosen_in_matrix() -> pl.Expr:
    """The rows that the matrix model is trained and scored on: a move that the person chose."""
    return pl.col("move").is_not_null() & ~pl.col("automated")


def by_model(decisions: pl.DataFrame, has_matrix_model: bool) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that the dilemma model predicts, and those that the matrix model does.

    R, S, T and P that are no dilemma's go to the second, with a `matrix`, if the bundle has it.
    """
    if "matrix" not in decisions:
        decisions = decisions.with_columns(matrix=pl.lit(None, pl.String))
    if not has_matrix_model and decisions["matrix"].count():
        raise InvalidInputError(
            "the log has games that are no prisoner's dilemma, and the bundle has no model of "
            "those: use the shipped bundle, or one trained from it"
        )
    is_other = ~is_dilemma(pl.col) & pl.col("mode").is_null() & pl.col("matrix").is_null()
    if has_matrix_model and decisions.select(is_other.any()).item():
        decisions = decisions.with_columns(as_matrix_rows(is_other.fill_null(False)))
    if not decisions["matrix"].count():
        return decisions, decisions.clear()
    return decisions.filter(pl.col("matrix").is_null()), decisions.filter(
        pl.col("matrix").is_not_null()
    )


def as_matrix_rows(chosen: pl.Expr) -> list[pl.Expr]:
    """Columns that restate the `chosen` rows, of R, S, T and P, as rows of a matrix game."""
    game = pl.struct(pl.struct(*"RSTP").alias("payoffs"), "rounds").struct.json_encode()
    majority = (
        pl.when(pl.col("partner_share") >= 0.5)
        .then(pl.lit("C"))
        .when(pl.col("partner_share") < 0.5)
        .then(pl.lit("D"))
    )
    letters = {
        name: pl.when(pl.col(name).is_in(["C", "D"])).then(name)
        for name in ("move", "partner_move")
    }
    changed = {
        "matrix": game.str.replace(',"rounds":null', "", literal=True),
        "move": letters["move"],
        "partner_move": pl.coalesce(letters["partner_move"], majority),
    }
    return [
        pl.when(chosen).then(value).otherwise(name).alias(name) for name, value in changed.items()
    ]


def predict_matrix_decisions(
    decisions: pl.DataFrame, classifiers: MatrixClassifiers
) -> MatrixPredictions:
    """The model's prediction for each row, beside what happened."""
    moves, chances, clusters = [], [], []
    for match, inputs, _ in replay_matches(decisions):
        membership, probabilities = classifiers.forecast(inputs)
        moves.append(match.moves)
        chances.append(probabilities)
        clusters.append(membership.argmax(axis=1))
    names = pl.Series(classifiers.names).gather(np.concatenate(clusters))
    return MatrixPredictions(np.concatenate(moves), as_lists(chances), names)


def as_lists(chances: Sequence[np.ndarray]) -> pl.Series:
    """Arrays of [rows, actions], for games of any sizes, as one column with a list in each row."""
    runs = (np.concatenate(list(run)) for _, run in groupby(chances, lambda each: each.shape[1]))
    return pl.concat([pl.Series(run).arr.to_list() for run in runs], rechunk=True)


def profile_tallies(decisions: pl.DataFrame) -> np.ndarray:
    """[players, RATES, 3]: over each player's whole record, in the table's order.

    For each rate: the moves behind it, those that fit it, and those that would by chance.
    """
    careers = []
    for match in logged_matches(decisions):
        if match.is_first:
            careers.append(blank_career())
        fold(match.played, careers[-1])
    return np.array([tallies_of_career(career) for career in careers])


def excess_rates(tallies: np.ndarray) -> np.ndarray:
    """[players, RATES], from `profile_tallies`: what players are clustered by. Chance is 0."""
    return profile_features(tallies)[:, : len(RATES)].astype(np.float64)


def logged_matches(decisions: pl.DataFrame) -> Iterator[LoggedMatch]:
    """Each player's each match, in the table's order."""
    starts = decisions.select(pl.struct(*PLAYER, "match", "matrix").rle_id()).to_series().to_numpy()
    players = decisions.select(pl.struct(PLAYER).rle_id()).to_series().to_numpy()
    rounds, automated = decisions["round"].to_numpy() - 1, decisions["automated"].to_numpy()
    seats = {text: seat_of(text) for text in decisions["matrix"].unique()}
    actions = _actions(decisions, seats)
    for rows in np.split(np.arange(len(starts)), np.flatnonzero(np.diff(starts)) + 1)[
        : len(starts)
    ]:
        seat, first = seats[decisions["matrix"][int(rows[0])]], rows[0]
        moves = np.full((3, rounds[rows[-1]] + 1), UNSEEN, np.uint8)
        moves[:, rounds[rows]] = *actions[:, rows], automated[rows]
        played = on_seat(seat, *map(bytes, moves))
        is_first = first == 0 or players[first] != players[first - 1]
        yield LoggedMatch(seat, played, rows, rounds[rows], bool(is_first))


def replay_matches(decisions: pl.DataFrame) -> Iterator[tuple[LoggedMatch, Inputs, np.ndarray]]:
    """Each match, the inputs of its rows, and its player's career after it."""
    career = blank_career()
    for match in logged_matches(decisions):
        career = blank_career() if match.is_first else career.copy()
        inputs = describe_each(match.played, career)
        yield match, Inputs(*(part[match.rounds] for part in inputs)), career


def seat_of(text: str) -> Seat:
    """The game in a cell of the `matrix` column."""
    seat = resolve_game(msgspec.json.decode(text, type=Game))
    assert seat is not None
    return seat


def _actions(decisions: pl.DataFrame, seats: dict[str, Seat]) -> np.ndarray:
    """[2, rows]: the index of each side's action, or UNSEEN."""
    actions = np.empty((2, len(decisions)), np.uint8)
    moves = decisions.select("matrix", "move", "partner_move").with_row_index()
    for (text,), rows in moves.group_by("matrix"):
        for side, labels in enumerate((seats[text].labels, seats[text].partner_labels)):
            column = rows["partner_move" if side else "move"]
            indices = column.replace_strict(labels, range(len(labels)), default=UNSEEN)
            actions[side, rows["index"].to_numpy()] = indices.to_numpy()
    return actions
