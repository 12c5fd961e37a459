"""The library's front door: one method for each endpoint, and one for its batches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from nextmove.bundles.bundle import open_bundle
from nextmove.collector import collector_paused
from nextmove.endpoints import (
    ASSIGN_CLUSTER,
    PREDICT_DISTRIBUTION,
    PREDICT_MOVE,
    RECOMMEND_MOVE,
    Endpoint,
)
from nextmove.errors import BundleError, InvalidInputError
from nextmove.inference.runtime import Device, Runtime
from nextmove.oneshot.model import OneShotModel
from nextmove.oneshot.schema import DistributionAnswer
from nextmove.repeated.model import RepeatedModel
from nextmove.repeated.planning.planner import Planner
from nextmove.repeated.planning.schema import RecommendAnswer
from nextmove.repeated.schema import ClusterAnswer, MoveAnswer

Request = Mapping[str, Any]
Model = Callable[[Sequence[Any]], Iterable[Any]]


class Predictor:
    """Answers in process what the service answers over HTTP, with the same fields and errors.

    A request is a dictionary, keyword arguments, or both, in which case the keywords win.

    Args:
        models: A bundle folder, in place of the shipped one.
        device: Where large batches run. `cuda` raises `DeviceError` if it can't be loaded.
        threads: For each ONNX Runtime call on the CPU. One is the fastest for single requests.
    """

    def __init__(
        self,
        models: str | Path | None = None,
        *,
        device: Device = "auto",
        threads: int | None = None,
    ) -> None:
        bundle = open_bundle(models)
        self.manifest = bundle.manifest
        self.runtime = Runtime(device, threads)
        self.repeated = RepeatedModel(bundle, self.runtime)
        answering: dict[Endpoint, Model] = {
            PREDICT_MOVE: self.repeated.predict,
            ASSIGN_CLUSTER: self.repeated.assign,
            RECOMMEND_MOVE: Planner(self.repeated).recommend,
            PREDICT_DISTRIBUTION: (
                OneShotModel(bundle, self.runtime).predict
                if bundle.manifest.oneshot
                else _no_one_shot_model
            ),
        }
        self.models = {endpoint: _with_ids(model) for endpoint, model in answering.items()}
        """What answers each endpoint's requests, once they are validated."""

    def predict_move(self, request: Request | None = None, /, **fields: Any) -> MoveAnswer:
        """The player's next move in a repeated game."""
        return self._one(PREDICT_MOVE, request, fields)

    def assign_cluster(self, request: Request | None = None, /, **fields: Any) -> ClusterAnswer:
        """The player's cluster, behaviour rates, likely strategies and `memory`."""
        return self._one(ASSIGN_CLUSTER, request, fields)

    def recommend_move(self, request: Request | None = None, /, **fields: Any) -> RecommendAnswer:
        """A bot's best move against this person."""
        return self._one(RECOMMEND_MOVE, request, fields)

    def predict_distribution(
        self, request: Request | None = None, /, **fields: Any
    ) -> DistributionAnswer:
        """How people will play a one-shot game."""
        return self._one(PREDICT_DISTRIBUTION, request, fields)

    def predict_move_batch(self, items: Iterable[Request]) -> list[MoveAnswer]:
        return self._many(PREDICT_MOVE, items)

    def assign_cluster_batch(self, items: Iterable[Request]) -> list[ClusterAnswer]:
        return self._many(ASSIGN_CLUSTER, items)

    def recommend_move_batch(self, items: Iterable[Request]) -> list[RecommendAnswer]:
        return self._many(RECOMMEND_MOVE, items)

    def predict_distribution_batch(self, items: Iterable[Request]) -> list[DistributionAnswer]:
        return self._many(PREDICT_DISTRIBUTION, items)

    def answer_batch(self, endpoint: Endpoint, requests: Sequence[Any]) -> Iterable[Any]:
        """Answers to validated requests. An error's field starts with its item's index."""
        try:
            return self.models[endpoint](requests) if requests else []
        except InvalidInputError as error:
            place = "items" if error.item is None else f"items[{error.item}]"
            placed = type(error)(error.message, f"{place}.{error.field}" if error.field else place)
            placed.item = error.item
            raise placed from None

    def _one(self, endpoint: Endpoint, request: Request | None, fields: dict[str, Any]) -> Any:
        if request is None:
            request = fields
        elif fields:
            request = {**request, **fields}
        [answer] = self.models[endpoint]([endpoint.single.from_python(request)])
        return answer

    def _many(self, endpoint: Endpoint, items: Iterable[Request]) -> list[Any]:
        if isinstance(items, Mapping):
            raise InvalidInputError("should be a list of requests, not one dictionary", "items")
        batch = {"items": list(items)}
        with collector_paused():
            requests = endpoint.unlimited_batch.from_python(batch).items
            return list(self.answer_batch(endpoint, requests))


def _with_ids(model: Model) -> Model:
    """`model`, with each request's `id` on its answer."""

    def answer(requests: Sequence[Any]) -> Iterable[Any]:
        answers = model(requests)
        for request in requests:
            if request.id is not None:
                return map(_with_id, requests, answers, strict=True)
        return answers

    return answer


def _with_id(request: Any, answer: Any) -> Any:
    if request.id is not None:
        answer["id"] = request.id
    return answer


def _no_one_shot_model(requests: Sequence[Any]) -> NoReturn:
    raise BundleError("this bundle has no model of one-shot games")
