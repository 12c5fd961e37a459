"""The columns that `score` adds, under the labels of each row's own game."""

from collections.abc import Iterator, Sequence

import polars as pl
import polars.selectors as cs

from nextmove.evaluation.moves.matrix_replay import predict_matrix_decisions, seat_of
from nextmove.evaluation.moves.replay import predict_decisions
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.model import RepeatedModel

ROW = "row"

_DECIMALS = 6
_LAST = ["predicted_move", "p_refuse", "cluster"]


def added_columns(
    dilemmas: pl.DataFrame, others: pl.DataFrame, seats: Sequence[Seat], model: RepeatedModel
) -> list[pl.DataFrame]:
    """A table for each game, with the ROW of the user's table that each prediction is for."""
    parts = [*_of_dilemmas(dilemmas, seats, model), *_of_other_games(others, model)]
    rounded, encoded = cs.float().cast(float).round(_DECIMALS), cs.string().cast(pl.Categorical)
    return [part.with_columns(rounded, encoded) for part in parts]


def in_usual_order(names: Sequence[str]) -> list[str]:
    """The probabilities of the moves come first."""
    return sorted(names, key=lambda name: _LAST.index(name) if name in _LAST else -1)


def _of_dilemmas(
    decisions: pl.DataFrame, seats: Sequence[Seat], model: RepeatedModel
) -> Iterator[pl.DataFrame]:
    if decisions.is_empty():
        return
    predicted = predict_decisions(decisions, model.dilemma).hstack(decisions[ROW, "seat"])
    if not predicted["p_refuse"].count():
        predicted = predicted.drop("p_refuse")
    p, by_seat = pl.col("p_cooperate"), {(None,): predicted}
    if seats:
        by_seat = predicted.partition_by("seat", as_dict=True)
    for (index,), rows in by_seat.items():
        seat = None if index is None else seats[index]
        if seat is None or seat.cooperation is None or seat.rules.payoffs:
            labels, chances = ["C", "D"], dict[str, pl.Expr]()
        else:
            labels = seat.labels[:: 1 - 2 * seat.cooperation[0]]
            chances = {f"p_{labels[0]}": p, f"p_{labels[1]}": 1 - p}
        likelier = pl.when(p >= 0.5).then(pl.lit(labels[0])).otherwise(pl.lit(labels[1]))
        yield rows.drop("seat").with_columns(**chances, predicted_move=likelier)


def _of_other_games(decisions: pl.DataFrame, model: RepeatedModel) -> Iterator[pl.DataFrame]:
    if decisions.is_empty():
        return
    _, chances, clusters = predict_matrix_decisions(decisions, model.matrix_model.classifiers)
    predicted = decisions[ROW, "matrix"].with_columns(chances=chances, cluster=clusters)
    for (game,), rows in predicted.partition_by("matrix", as_dict=True).items():
        seat, each = seat_of(str(game)), rows["chances"].list
        names = ["cooperate"] if seat.rules.payoffs else seat.labels
        yield rows[ROW, "cluster"].with_columns(
            *(each.get(index).alias(f"p_{name}") for index, name in enumerate(names)),
            predicted_move=pl.Series(seat.labels).gather(each.arg_max()),
        )
