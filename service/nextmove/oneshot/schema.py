"""Requests and answers of the one-shot endpoint."""

from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta
from pydantic import Field

from nextmove.games.schema import MatrixFields
from nextmove.schema import Answer, Id, Probability


class DistributionRequest(MatrixFields, frozen=True):
    """A two-player game: both payoff matrices, or `nfg`, or `name`."""

    id: Id | None = None
    baselines: Annotated[bool, Meta(description="Adds the textbook models' predictions.")] = False


class Play(TypedDict):
    """The probability of each action, for each role."""

    row: list[Probability]
    col: list[Probability]


class BestResponse(TypedDict):
    index: Annotated[int, Field(description="From 0; the first of a tie.")]
    label: Annotated[str | None, Field(description="Null if the actions have no labels.")]
    expected_payoff: float


class BestResponses(TypedDict):
    """What each role should do against the human predicted for the other."""

    row: BestResponse
    col: BestResponse


class Baselines(TypedDict, total=False):
    """The textbook models. One that is too costly for the game is left out, with a note."""

    uniform: Play
    nash: Play
    level_k: Play
    logit_qre: Play
    cognitive_hierarchy: Play


class DistributionAnswer(Play, Answer):
    best_response: BestResponses
    baselines: NotRequired[Baselines]
