"""Next moves and clusters in any game but the dilemma."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nextmove.repeated.clusters import memberships
from nextmove.repeated.dilemma.strategies import STRATEGIES
from nextmove.repeated.draws import drawn_action, uniform_draw
from nextmove.repeated.matrix.classifiers import MatrixClassifiers
from nextmove.repeated.matrix.features import blank_inputs
from nextmove.repeated.matrix.profile import (
    profile_features,
    profile_of,
    tallies_of,
    tallies_of_career,
)
from nextmove.repeated.matrix.reasons import reasons_for
from nextmove.repeated.matrix.replay import PlayedMatch, describe_next, fold
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.schema import ClusterAnswer, Membership, MoveAnswer
from nextmove.schema import Note

_CHUNK_ACTIONS = 1 << 14
"""Bounds the memory of one model call, at about a kilobyte for each action of each decision."""
_NO_CLASSIC_STRATEGY = dict.fromkeys(STRATEGIES, 0.0) | {"other": 1.0}


@dataclass(slots=True)
class Question:
    """A request about a person in a matrix game, checked and with their past folded in."""

    request: Any
    seat: Seat
    match: PlayedMatch
    career: np.ndarray
    matches: int
    """Finished ones, of any game."""
    cluster: int | None
    notes: list[Note]


class Outlook(NamedTuple):
    probabilities: np.ndarray
    """[1 + outcomes, actions]: the person's play now, and after each outcome that was asked for."""
    cluster: Membership


class MatrixModel:
    def __init__(self, classifiers: MatrixClassifiers, version: str) -> None:
        self.classifiers, self.version = classifiers, version

    def predict(self, questions: Sequence[Question]) -> list[MoveAnswer]:
        """The answers of /predict-move."""
        answers = []
        for question, outlook in zip(questions, self.look_ahead(questions), strict=True):
            answer, labels = self.prediction(question, outlook), question.seat.labels
            chances = list(answer["probabilities"].values())
            answer["move"] = labels[chances.index(max(chances))]
            if question.request.seed is not None:
                moment = question.matches, len(question.match.own)
                draw = uniform_draw(question.request.seed, "person", *moment)
                answer["sampled_move"] = labels[drawn_action(chances, draw)]
            answers.append(answer)
        return answers

    def prediction(self, question: Question, outlook: Outlook) -> Any:
        """The fields that /predict-move and /recommend-move share."""
        chances = outlook.probabilities[0].tolist()
        answer = {
            "probabilities": dict(zip(question.seat.labels, chances, strict=True)),
            "cluster": outlook.cluster,
            "model": self.version,
            "notes": question.notes,
        }
        if question.seat.rules.payoffs:
            answer["p_cooperate"] = chances[0]
        if question.request.explain:
            answer["reasons"] = reasons_for(
                self.classifiers, question.seat, question.match, question.career, question.cluster
            )
        return answer

    def look_ahead(
        self, questions: Sequence[Question], outcomes: Sequence[bytes] | None = None
    ) -> list[Outlook]:
        """`outcomes` has, for each question, the pairs of moves after which to predict again."""
        outcomes = outcomes or [b""] * len(questions)
        alike: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, question in enumerate(questions):
            alike[len(question.seat.labels), 1 + len(outcomes[index]) // 2].append(index)
        outlooks: list[Any] = [None] * len(questions)
        for (actions, nodes), indices in alike.items():
            step = max(_CHUNK_ACTIONS // (actions * nodes), 1)
            for start in range(0, len(indices), step):
                chunk = indices[start : start + step]
                asked = [(questions[index], outcomes[index]) for index in chunk]
                for index, outlook in zip(
                    chunk, self._forecast(asked, actions, nodes), strict=True
                ):
                    outlooks[index] = outlook
        return outlooks

    def assign(self, questions: Sequence[Question]) -> list[ClusterAnswer]:
        """The answers of /assign-cluster, but for their `memory`."""
        tallies = np.array([_tallies(question) for question in questions])
        membership = self.classifiers.assign(profile_features(tallies))
        for row, question in zip(membership, questions, strict=True):
            if question.cluster is not None:
                row[:] = np.arange(len(row)) == question.cluster
        clusters = memberships(self.classifiers.names, membership)
        return [
            {
                "cluster": cluster,
                "profile": question.request.profile
                or profile_of(counted, 1 / len(question.seat.labels)),
                "strategies": _NO_CLASSIC_STRATEGY.copy(),
                "memory": "",
                "model": self.version,
                "notes": question.notes,
            }
            for question, cluster, counted in zip(questions, clusters, tallies, strict=True)
        ]

    def _forecast(
        self, asked: list[tuple[Question, bytes]], actions: int, nodes: int
    ) -> list[Outlook]:
        inputs, forced = blank_inputs(len(asked) * nodes, actions), dict[int, int]()
        for position, (question, outcomes) in enumerate(asked):
            at = position * nodes
            describe_next(question.match, question.career.copy(), inputs, at, outcomes)
            if question.cluster is not None:
                forced |= dict.fromkeys(range(at, at + nodes), question.cluster)
        membership, probabilities = self.classifiers.forecast(inputs, forced)
        clusters = memberships(self.classifiers.names, membership[::nodes])
        return list(map(Outlook, probabilities.reshape(-1, nodes, actions), clusters, strict=False))


def _tallies(question: Question) -> np.ndarray:
    if question.request.profile:
        return tallies_of(question.request.profile)
    career = question.career.copy()
    fold(question.match, career)
    return tallies_of_career(career)
