"""How a request spells a matrix game."""

from typing import Annotated

from msgspec import Meta

from nextmove import limits
from nextmove.schema import Fields, Finite

_EACH_ACTION = Meta(min_length=1, max_length=limits.ACTIONS)

Matrix = Annotated[list[Annotated[list[Finite], _EACH_ACTION]], _EACH_ACTION]
Labels = Annotated[list[Annotated[str, Meta(max_length=1000)]], _EACH_ACTION]
_Nfg = Annotated[str, Meta(description="The text of a Gambit .nfg file, in either variant.")]
_Name = Annotated[str, Meta(max_length=200, description="A well-known game: see `GET /games`.")]


class MatrixFields(Fields, frozen=True):
    """A two-player game: both payoff matrices, or `nfg`, or `name`."""

    row_payoffs: (
        Annotated[Matrix, Meta(description="Indexed [row action][column action].")] | None
    ) = None
    col_payoffs: Annotated[Matrix, Meta(description="Also [row action][column action].")] | None = (
        None
    )
    row_actions: Annotated[Labels, Meta(description="A label for each row.")] | None = None
    col_actions: Annotated[Labels, Meta(description="A label for each column.")] | None = None
    nfg: _Nfg | None = None
    name: _Name | None = None

    @property
    def has_matrix(self) -> bool:
        """Whether any of these fields was given."""
        spelled = self.row_payoffs or self.col_payoffs or self.row_actions or self.col_actions
        return bool(spelled) or self.nfg is not None or self.name is not None
