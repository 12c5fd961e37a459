"""The bot's best move, from looking ahead over how this human will react and what that reveals."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.repeated.dilemma import notes
from nextmove.repeated.dilemma.classifiers import Classifiers, Forecast
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.dilemma.replay import player_states
from nextmove.repeated.dilemma.rules import CONDITIONS, DilemmaRules
from nextmove.repeated.dilemma.state import has_refused
from nextmove.repeated.matches import endless_match
from nextmove.repeated.planning.dilemma_search import OBJECTIVES, expand, first_move_values
from nextmove.repeated.planning.schema import RecommendAnswer, RecommendRequest
from nextmove.schema import UNUSED_INPUT, Note

_CHUNK = 64
"""The requests whose trees are in memory at once."""


class DilemmaPlanner:
    def __init__(self, model: DilemmaModel) -> None:
        self._model = model

    def recommend(self, requests: Sequence[RecommendRequest]) -> list[RecommendAnswer]:
        """The answers of /recommend-move."""
        games, packed = self._model.prepare(requests)
        for index, prepared in enumerate(games):
            _check_plannable(prepared.rules, index)
        records, matches = player_states(packed)
        conditions = np.frombuffer(packed.conditions, CONDITIONS)
        objectives = [OBJECTIVES.index(each.objective) for each in requests]
        states = (records[:, 0], matches, conditions, np.array(objectives))
        answers: list[Any] = self._model.by_mode(self._plan, requests, games, *states)
        for index, prepared in enumerate(games):
            found = self._model.notes_on(requests[index], prepared, packed)
            learned = prepared.classifiers.entry.predicts_refusals
            if not learned and has_refused(records[index, 0], matches[index]):
                found.append(notes.UNSEEN_REFUSALS)
            answers[index]["notes"] = [_our_note(note) for note in found]
        return answers

    def _plan(
        self, classifiers: Classifiers, forced: dict[int, int], *states: np.ndarray
    ) -> list[dict[str, Any]]:
        answers = []
        for start in range(0, len(states[0]), _CHUNK):
            # Copies have one layout and are writable, so each kernel is compiled only once.
            chunk = [part[start : start + _CHUNK].copy() for part in states]
            here = {row: forced[start + row] for row in range(_CHUNK) if start + row in forced}
            answers += self._plan_chunk(classifiers, here, *chunk)
        return answers

    def _plan_chunk(
        self,
        classifiers: Classifiers,
        forced: dict[int, int],
        records: np.ndarray,
        matches: np.ndarray,
        conditions: np.ndarray,
        objectives: np.ndarray,
    ) -> list[dict[str, Any]]:
        features = expand(records, matches, conditions)
        nodes = len(features) // len(matches)
        forced = {row * nodes + node: forced[row] for row in forced for node in range(nodes)}
        forecast = classifiers.forecast(features, forced)
        p_cooperate, p_refuse = _by_player(forecast, nodes)
        values = first_move_values(p_cooperate, p_refuse, matches, conditions, objectives)
        clusters = classifiers.memberships(forecast.membership[::nodes])
        return [
            {
                "move": "C" if cooperating >= defecting else "D",
                "values": {"C": cooperating, "D": defecting},
                "probabilities": {"C": p, "D": 1 - p},
                "p_cooperate": p,
                "cluster": cluster,
                "model": self._model.version,
            }
            for (cooperating, defecting), p, cluster in zip(
                values.tolist(), p_cooperate[:, 0].tolist(), clusters, strict=True
            )
        ]


def _by_player(forecast: Forecast, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """The [players, nodes] chances of cooperating and of refusing."""
    p_cooperate = forecast.p_cooperate.reshape(-1, nodes)
    if forecast.p_refuse is None:
        return p_cooperate, np.zeros(p_cooperate.shape)
    return p_cooperate, forecast.p_refuse.reshape(-1, nodes)


def _our_note(note: Note) -> Note:
    if note["code"] == UNUSED_INPUT and note["field"].startswith("game."):
        return note | {"message": "this sets the moves' values, but not the human's predicted play"}
    return note.copy()


def _check_plannable(rules: DilemmaRules, index: int) -> None:
    if isnan(rules.R):
        error = InvalidInputError("is needed to value a move", "game.payoffs")
    elif isnan(rules.continuation) and isnan(rules.rounds):
        message = "or `game.rounds` is needed, to say how long the match lasts"
        error = InvalidInputError(message, "game.continuation")
    elif rules.continuation == 1:
        error = endless_match()
    else:
        return
    raise error.of_item(index)
