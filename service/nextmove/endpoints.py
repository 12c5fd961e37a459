"""The four questions that nextmove answers. The library, the routes and their docs follow it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta, defstruct

from nextmove import limits
from nextmove.oneshot.schema import DistributionAnswer, DistributionRequest
from nextmove.repeated.planning.schema import RecommendAnswer, RecommendRequest
from nextmove.repeated.requests import ClusterRequest, MoveRequest
from nextmove.repeated.schema import ClusterAnswer, MoveAnswer
from nextmove.schema import Fields
from nextmove.validation.validator import Validator


@dataclass(frozen=True, eq=False)
class Endpoint:
    name: str
    """The `Predictor` method. With a hyphen, it is the route."""
    summary: str
    request: type[Fields]
    answer: type
    example: dict[str, Any]
    work: Callable[[Any], float]
    """Roughly how long a small request takes, in next-move predictions."""

    @cached_property
    def single(self) -> Validator:
        """Validates one request."""
        return Validator(self.request)

    @cached_property
    def batch(self) -> Validator:
        """As sent over HTTP."""
        return Validator(_batch_of(self.request, limits.BATCH_ITEMS))

    @cached_property
    def unlimited_batch(self) -> Validator:
        """As passed to the library, which takes any number of items."""
        return Validator(_batch_of(self.request))


def _batch_of(item: type[Fields], most: int | None = None) -> Any:
    items = Annotated[list[item], Meta(max_length=most)]  # type: ignore[valid-type]
    return defstruct(f"{item.__name__}Batch", [("items", items)], bases=(Fields,))


def _work_of_game(request: DistributionRequest) -> float:
    cells = sum(map(len, request.row_payoffs or ())) + len(request.nfg or "") / 4
    return (2 + cells / 8) * (3 if request.baselines else 1)


_GAME = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "continuation": 0.75}

PREDICT_MOVE = Endpoint(
    "predict_move",
    "The player's next move in a repeated game.",
    MoveRequest,
    MoveAnswer,
    {
        "history": {"player": "CCD", "partner": "CDD"},
        "earlier": [{"player": "CC", "partner": "CD"}],
        "game": _GAME,
        "seed": 7,
    },
    work=lambda _: 1,
)
ASSIGN_CLUSTER = Endpoint(
    "assign_cluster",
    "The player's cluster, behaviour rates and likely strategies.",
    ClusterRequest,
    ClusterAnswer,
    {
        "history": {"player": "CCD", "partner": "CDD"},
        "earlier": [{"player": "CCCC", "partner": "CCCD"}],
    },
    work=lambda _: 4,
)
RECOMMEND_MOVE = Endpoint(
    "recommend_move",
    "A bot's best move against this person.",
    RecommendRequest,
    RecommendAnswer,
    {"history": {"human": "CC", "bot": "CC"}, "game": _GAME, "objective": "own_payoff"},
    work=lambda _: 16,
)
PREDICT_DISTRIBUTION = Endpoint(
    "predict_distribution",
    "How people will play a one-shot game.",
    DistributionRequest,
    DistributionAnswer,
    {"row_payoffs": [[3, 0], [5, 1]], "col_payoffs": [[3, 5], [0, 1]]},
    work=_work_of_game,
)

ENDPOINTS = (PREDICT_MOVE, ASSIGN_CLUSTER, RECOMMEND_MOVE, PREDICT_DISTRIBUTION)
