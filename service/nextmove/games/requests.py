"""From fields that fit their schema to a game that makes sense."""

from typing import Any

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.games.matrix_game import MatrixGame, Shape
from nextmove.games.named import NAMED_GAMES
from nextmove.games.nfg import parse_nfg
from nextmove.games.schema import Matrix, MatrixFields
from nextmove.validation.choices import not_one_of


def game_of(request: MatrixFields) -> MatrixGame:
    """The game that `request` spells, under any labels that it gives."""
    game = _spelled_game(request)
    if not request.row_actions and not request.col_actions:
        return game
    row_actions = request.row_actions or game.row_actions
    col_actions = request.col_actions or game.col_actions
    _check_labels(row_actions, game.shape[0], "row_actions")
    _check_labels(col_actions, game.shape[1], "col_actions")
    return MatrixGame(game.payoffs, row_actions, col_actions)


def fields_of(game: MatrixGame) -> dict[str, Any]:
    """The inverse of `game_of`, as JSON."""
    row_payoffs, col_payoffs = game.payoffs.tolist()
    labels = game.row_actions or None, game.col_actions or None
    return MatrixFields(row_payoffs, col_payoffs, *labels).stated()


def _spelled_game(request: MatrixFields) -> MatrixGame:
    if request.nfg is None and request.name is None:
        return _from_matrices(request.row_payoffs, request.col_payoffs)
    field = "name" if request.nfg is None else "nfg"
    if request.row_payoffs or request.col_payoffs:
        raise InvalidInputError(f"give the game as {field} or as payoff matrices, not both", field)
    if request.name is None:
        return parse_nfg(request.nfg or "")
    if request.nfg is not None:
        raise InvalidInputError("give the game as nfg or by name, not both", field)
    if request.name not in NAMED_GAMES:
        raise InvalidInputError(not_one_of(request.name, NAMED_GAMES, "games"), field)
    return NAMED_GAMES[request.name].game


def _from_matrices(row_payoffs: Matrix | None, col_payoffs: Matrix | None) -> MatrixGame:
    if not row_payoffs or not col_payoffs:
        message = "is required: give both row_payoffs and col_payoffs, or else nfg or name"
        raise InvalidInputError(message, "col_payoffs" if row_payoffs else "row_payoffs")
    try:
        return MatrixGame(np.array((row_payoffs, col_payoffs), np.float64))
    except ValueError:
        raise _uneven_shapes(row_payoffs, col_payoffs) from None


def _uneven_shapes(row_payoffs: Matrix, col_payoffs: Matrix) -> InvalidInputError:
    of_row, of_col = _shape_of(row_payoffs, "row_payoffs"), _shape_of(col_payoffs, "col_payoffs")
    return InvalidInputError(
        f"is {of_col[0]}×{of_col[1]}, and row_payoffs is {of_row[0]}×{of_row[1]}: "
        "index both [row action][column action]",
        "col_payoffs",
    )


def _shape_of(matrix: Matrix, field: str) -> Shape:
    width = len(matrix[0])
    for index, row in enumerate(matrix):
        if len(row) != width:
            message = f"has length {len(row)}, and the first row has length {width}"
            raise InvalidInputError(message, f"{field}[{index}]")
    return len(matrix), width


def _check_labels(labels: list[str] | None, actions: int, field: str) -> None:
    if labels is not None and len(labels) != actions:
        message = f"needs one label for each action, {actions} in all, and has {len(labels)}"
        raise InvalidInputError(message, field)
