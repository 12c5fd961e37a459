"""Requests and answers of the one-shot endpoint."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from nextmove import limits
from nextmove.schema import Answer, Probability, exact

_EACH_ACTION = Field(min_length=1, max_length=limits.ACTIONS, fail_fast=True)

Matrix = Annotated[list[Annotated[list[float], _EACH_ACTION]], _EACH_ACTION]
Labels = Annotated[list[Annotated[str, Field(max_length=1000)]], _EACH_ACTION]


@exact
class DistributionRequest(TypedDict, total=False):
    """A two-player game: both payoff matrices, or `nfg` alone."""

    row_payoffs: Annotated[Matrix, Field(description="Indexed [row action][column action].")]
    col_payoffs: Annotated[Matrix, Field(description="Also [row action][column action].")]
    row_actions: Annotated[Labels, Field(description="A label for each row.")]
    col_actions: Annotated[Labels, Field(description="A label for each column.")]
    nfg: Annotated[str, Field(description="The text of a Gambit .nfg file, in either variant.")]
    baselines: Annotated[bool, Field(description="Adds the textbook models' predictions.")]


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
