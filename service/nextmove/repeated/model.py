"""Next moves and clusters in any repeated game, from validated requests to answers."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import structs

from nextmove.bundles.bundle import Bundle
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.hindsight import Hindsight
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.dilemma.reasons import reasons_for
from nextmove.repeated.matrix.classifiers import MatrixClassifiers
from nextmove.repeated.matrix.hindsight import MatrixHindsight, matrix_hindsight
from nextmove.repeated.matrix.model import MatrixModel
from nextmove.repeated.requests import ClusterRequest, MoveRequest, PlayerRequest
from nextmove.repeated.routing.router import Router
from nextmove.repeated.schema import ClusterAnswer, MoveAnswer


class RepeatedModel:
    """A bundle's two models of repeated games. An older bundle has no `matrix`."""

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.version, entry = bundle.manifest.version, bundle.manifest.matrix
        self.dilemma = DilemmaModel(bundle, runtime)
        self.matrix = (
            MatrixModel(MatrixClassifiers(bundle, entry, runtime), self.version) if entry else None
        )
        self.router = Router(self.dilemma, self.matrix)

    def predict(self, requests: Sequence[MoveRequest]) -> list[MoveAnswer]:
        """The answers of /predict-move."""
        return self.router.answer(
            requests, self._predict_dilemmas, lambda asked: self.matrix_model.predict(asked)
        )

    def assign(self, requests: Sequence[ClusterRequest]) -> Iterable[ClusterAnswer]:
        """The answers of /assign-cluster."""
        return self.router.answer(
            requests,
            self.dilemma.assign,
            lambda asked: self.matrix_model.assign(asked),
            remembers=True,
        )

    def hindsight(
        self, requests: Sequence[PlayerRequest]
    ) -> list[Hindsight | MatrixHindsight | None]:
        """The prediction of each history's latest move from what came before it, if one is fair."""
        found = self.router.answer(
            [structs.replace(each, stand_in=False) if each.stand_in else each for each in requests],
            lambda asked: _as_answers(self.dilemma.hindsight(asked)),
            lambda asked: _as_answers(matrix_hindsight(self.matrix_model, asked)),
        )
        return [answer["hindsight"] for answer in found]

    @property
    def matrix_model(self) -> MatrixModel:
        """For what the router has sent to it, and so where the bundle has one."""
        assert self.matrix is not None
        return self.matrix

    def with_dilemma_reasons(self, requests: Sequence[Any], answers: list[Any]) -> list[Any]:
        """`answers`, with `reasons` for each request that asks for them."""
        for request, answer in zip(requests, answers, strict=True):
            if request.explain:
                answer["reasons"] = reasons_for(self.dilemma, request)
        return answers

    def _predict_dilemmas(self, requests: Sequence[MoveRequest]) -> list[MoveAnswer]:
        return self.with_dilemma_reasons(requests, self.dilemma.predict(requests))


def _as_answers(found: Sequence[object]) -> list[Any]:
    return [{"hindsight": each, "notes": []} for each in found]
