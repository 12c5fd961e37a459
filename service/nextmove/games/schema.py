"""How a request spells a matrix game."""

from typing import Annotated, TypedDict

from pydantic import Field

from nextmove import limits
from nextmove.schema import exact

_EACH_ACTION = Field(min_length=1, max_length=limits.ACTIONS, fail_fast=True)

Matrix = Annotated[list[Annotated[list[float], _EACH_ACTION]], _EACH_ACTION]

Labels = Annotated[list[Annotated[str, Field(max_length=1000)]], _EACH_ACTION]


@exact
class MatrixFields(TypedDict, total=False):
    """A two-player game: both payoff matrices, or `nfg`, or `name`."""

    row_payoffs: Annotated[Matrix, Field(description="Indexed [row action][column action].")]
    col_payoffs: Annotated[Matrix, Field(description="Also [row action][column action].")]
    row_actions: Annotated[Labels, Field(description="A label for each row.")]
    col_actions: Annotated[Labels, Field(description="A label for each column.")]
    nfg: Annotated[str, Field(description="The text of a Gambit .nfg file, in either variant.")]
    name: Annotated[str, Field(max_length=200, description="A well-known game: see `GET /games`.")]
