"""Predicting the latest move of a matrix game's history from the rounds before it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.features import TRAITS, blank_inputs
from nextmove.repeated.matrix.model import MatrixModel, Question
from nextmove.repeated.matrix.replay import describe_next
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.matrix.table import OF_THE_GAME

GAME_KINDS = ("competitive", "mixed_motive", "common_interest")
_ALIGNED = 0.6


class MatrixHindsight(NamedTuple):
    """A move that was really made, and the chance that each predictor gave it."""

    kind: str
    model: float
    counts: float
    uniform: float
    was_likeliest: bool


def matrix_hindsight(
    model: MatrixModel, questions: Sequence[Question]
) -> list[MatrixHindsight | None]:
    """None where the person did not choose their latest move."""
    return [
        _hindsight(model, question) if _was_chosen(question) else None for question in questions
    ]


def kind_of(seat: Seat) -> str:
    """One of GAME_KINDS, by the correlation between the two players' payoffs."""
    alignment = float(seat.table.summary[OF_THE_GAME.index("alignment")])
    return GAME_KINDS[(alignment > -_ALIGNED) + (alignment >= _ALIGNED)]


def _was_chosen(question: Question) -> bool:
    match = question.match
    return bool(match.own) and match.own[-1] != UNSEEN and not match.automated.endswith(b"\1")


def _hindsight(model: MatrixModel, question: Question) -> MatrixHindsight:
    match, actions = question.match, len(question.seat.labels)
    move, inputs = match.own[-1], blank_inputs(1, actions)
    describe_next(match._replace(own=match.own[:-1]), question.career.copy(), inputs, 0)
    forced = None if question.cluster is None else {0: question.cluster}
    [chances] = model.classifiers.forecast(inputs, forced).probabilities
    counts = math.exp(inputs.traits[0, move, TRAITS.index("log_mixed_share")]) / actions
    return MatrixHindsight(
        kind_of(question.seat),
        float(chances[move]),
        counts,
        1 / actions,
        bool(chances.argmax() == move),
    )
