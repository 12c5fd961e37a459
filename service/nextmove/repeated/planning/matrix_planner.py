"""The bot's move in any game but the dilemma: read the human, lead them, and give nothing away."""

import math
from collections.abc import Sequence

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.repeated.draws import drawn_action, uniform_draw
from nextmove.repeated.matches import endless_match
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.model import MatrixModel, Question
from nextmove.repeated.planning.horizon import rounds_ahead
from nextmove.repeated.planning.matrix_search import move_values, track_record
from nextmove.repeated.planning.schema import RecommendAnswer
from nextmove.repeated.planning.skill import at_skill
from nextmove.repeated.planning.stakes import Stakes, stakes_of

ASSUMED_CONTINUATION = 0.95
_WHIM = 0.015
"""Where being read costs, a move that is worth this much less (of 1) is 1/e as likely."""
_ALARM, _CALM_ALARM = -1.0, -3.0
"""The track record at which half of the play is safe: where being read costs, and elsewhere."""
_HOPE, _PATIENCE, _SLIPS = 0.3, 0.55, 0.1
"""The chance that the human will follow a move; what is left of it after each time that they did
not; and the share of such times that even a follower has."""
_LONGEST_LEAD = 60


class MatrixPlanner:
    def __init__(self, model: MatrixModel) -> None:
        self._model = model

    def recommend(self, questions: Sequence[Question]) -> list[RecommendAnswer]:
        """The answers of /recommend-move."""
        stakes = [_stakes(question, index) for index, question in enumerate(questions)]
        outcomes = [
            b"" if q.match.is_random else s.outcomes for q, s in zip(questions, stakes, strict=True)
        ]
        answers = []
        for question, offered, outlook in zip(
            questions, stakes, self._model.look_ahead(questions, outcomes), strict=True
        ):
            values, play = _plan(question, offered, outlook.probabilities)
            answer, labels = self._model.prediction(question, outlook), question.seat.partner_labels
            answer["move"] = labels[_drawn_move(question, offered, play)]
            answer["values"] = dict(zip(labels, values, strict=True))
            answers.append(answer)
        return answers


def _stakes(question: Question, index: int) -> Stakes:
    objective, game = question.request.objective, question.seat.rules
    if objective == "cooperation" and not game.payoffs:
        message = "needs `game.payoffs` or a prisoner's dilemma, to say which move cooperates"
        raise InvalidInputError(message, "objective").of_item(index)
    if game.continuation == 1:
        raise endless_match().of_item(index)
    return stakes_of(question.seat, objective)


def _plan(
    question: Question, stakes: Stakes, chances: np.ndarray
) -> tuple[list[float], list[float]]:
    """The value of each move, and the chance that the bot at its best plays it."""
    match, game = question.match, question.seat.rules
    assumed = 1.0 if game.rounds else ASSUMED_CONTINUATION
    discount = assumed if game.continuation is None else float(game.continuation)
    left = match.last_round - len(match.own)
    values = move_values(chances, stakes.rewards, discount, left).tolist()
    record, followed = track_record(
        match.own, match.partner, stakes.unit, match.table.cells, stakes.safe_reward
    )
    if not match.is_random:
        settled = float((chances[0] @ stakes.unit).max())
        _add_worth_of_leading(
            values, stakes, followed.tolist(), settled, rounds_ahead(discount, left)
        )
    play = _guarded_play(values, stakes, record)
    return [max(min(value * stakes.size, 1e308), -1e308) for value in values], play


def _add_worth_of_leading(
    values: list[float], stakes: Stakes, followed: list[list[float]], settled: float, rounds: float
) -> None:
    """A move is worth trying if the human might yet learn to answer it, and both then gain."""
    for move, (answered, (misses, hits)) in enumerate(
        zip(stakes.answered.tolist(), followed, strict=True)
    ):
        if (gain := answered - max(settled, stakes.safe_reward)) > 0:
            hope = _HOPE * _PATIENCE ** max(misses - _SLIPS * hits, 0)
            values[move] += stakes.span * hope * gain * min(rounds - 1, _LONGEST_LEAD)


def _guarded_play(values: list[float], stakes: Stakes, record: float) -> list[float]:
    best = max(values)
    is_exposed = stakes.answered[values.index(best)] < stakes.safe_reward - 1e-6
    whim = (_WHIM if is_exposed else 1e-9) * stakes.span
    odds = [math.exp((value - best) / whim) for value in values]
    trust = min(max(0.5 + (record - (_ALARM if is_exposed else _CALM_ALARM)) / 2, 0), 1)
    share = trust / sum(odds)
    return [
        share * each + (1 - trust) * safe
        for each, safe in zip(odds, stakes.safe_play.tolist(), strict=True)
    ]


def _drawn_move(question: Question, stakes: Stakes, play: list[float]) -> int:
    request = question.request
    moves = question.match.partner
    if request.skill < 1:
        last = moves[-1] if moves and moves[-1] != UNSEEN else None
        play = at_skill(play, request.skill, stakes.sensible, last)
    return drawn_action(play, uniform_draw(request.seed, "bot", question.matches, len(moves)))
