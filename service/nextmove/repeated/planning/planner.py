"""A bot's move in any repeated game, from validated requests to answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.repeated.dilemma.replay import player_states
from nextmove.repeated.draws import drawn_action, uniform_draw
from nextmove.repeated.model import RepeatedModel
from nextmove.repeated.planning.dilemma_planner import DilemmaPlanner
from nextmove.repeated.planning.matrix_planner import MatrixPlanner
from nextmove.repeated.planning.schema import RecommendAnswer, RecommendRequest
from nextmove.repeated.planning.sides import bot_field
from nextmove.repeated.planning.skill import at_skill

_MOVES = ("C", "D")


class Planner:
    def __init__(self, model: RepeatedModel) -> None:
        self._model = model
        self._in_dilemmas = DilemmaPlanner(model.dilemma)

    def recommend(self, requests: Sequence[RecommendRequest]) -> list[RecommendAnswer]:
        """The answers of /recommend-move."""
        try:
            answers = self._model.router.answer(
                requests,
                self._recommend_in_dilemmas,
                self._recommend_in_matrices,
            )
        except InvalidInputError as error:
            error.field = error.field and bot_field(error.field)
            raise
        for answer in answers:
            for note in answer["notes"]:
                note["field"] = bot_field(note["field"])
        return answers

    def _recommend_in_matrices(self, questions: Sequence[Any]) -> list[RecommendAnswer]:
        return MatrixPlanner(self._model.matrix_model).recommend(questions)

    def _recommend_in_dilemmas(self, players: Sequence[RecommendRequest]) -> list[RecommendAnswer]:
        answers = self._in_dilemmas.recommend(players)
        for player, answer in zip(players, answers, strict=True):
            if player.skill < 1:
                answer["move"] = self._dilemma_move_at_skill(player, answer["move"])
        return self._model.with_dilemma_reasons(players, answers)

    def _dilemma_move_at_skill(self, player: RecommendRequest, best: str) -> str:
        records, matches = player_states(self._model.dilemma.prepare([player])[1])
        last = {1: 0, -1: 1}.get(int(np.sign(matches[0]["stance"][1])))
        play = at_skill([move == best for move in _MOVES], player.skill, [True, True], last)
        moment = int(records[0, 0]["experience"]), int(matches[0]["played"])
        return _MOVES[drawn_action(play, uniform_draw(player.seed, "bot", *moment))]
