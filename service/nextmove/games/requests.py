"""From fields that fit their schema to a game that makes sense."""

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.games.matrix_game import MatrixGame, Shape
from nextmove.games.named import NAMED_GAMES
from nextmove.games.nfg import parse_nfg
from nextmove.games.schema import MatrixFields
from nextmove.validation.choices import not_one_of


def game_of(request: MatrixFields) -> MatrixGame:
    """The game that `request` spells, under any labels that it gives."""
    game = _spelled_game(request)
    if "row_actions" not in request and "col_actions" not in request:
        return game
    row_actions = request.get("row_actions", game.row_actions)
    col_actions = request.get("col_actions", game.col_actions)
    _check_labels(row_actions, game.shape[0], "row_actions")
    _check_labels(col_actions, game.shape[1], "col_actions")
    return MatrixGame(game.payoffs, row_actions, col_actions)


def fields_of(game: MatrixGame) -> MatrixFields:
    """The inverse of `game_of`."""
    row_payoffs, col_payoffs = game.payoffs.tolist()
    fields: MatrixFields = {"row_payoffs": row_payoffs, "col_payoffs": col_payoffs}
    if game.row_actions:
        fields["row_actions"] = game.row_actions
    if game.col_actions:
        fields["col_actions"] = game.col_actions
    return fields


def _spelled_game(request: MatrixFields) -> MatrixGame:
    if "nfg" not in request and "name" not in request:
        return _from_matrices(request)
    field = "nfg" if "nfg" in request else "name"
    if "row_payoffs" in request or "col_payoffs" in request:
        raise InvalidInputError(f"give the game as {field} or as payoff matrices, not both", field)
    if "name" not in request:
        return parse_nfg(request["nfg"])
    if "nfg" in request:
        raise InvalidInputError("give the game as nfg or by name, not both", field)
    if request["name"] not in NAMED_GAMES:
        raise InvalidInputError(not_one_of(request["name"], NAMED_GAMES, "games"), field)
    return NAMED_GAMES[request["name"]].game


def _from_matrices(request: MatrixFields) -> MatrixGame:
    try:
        return MatrixGame(np.array((request["row_payoffs"], request["col_payoffs"]), np.float64))
    except KeyError as missing:
        message = "is required: give both row_payoffs and col_payoffs, or else nfg or name"
        raise InvalidInputError(message, missing.args[0]) from None
    except ValueError:
        raise _uneven_shapes(request) from None


def _uneven_shapes(request: MatrixFields) -> InvalidInputError:
    of_row = _shape_of(request["row_payoffs"], "row_payoffs")
    of_col = _shape_of(request["col_payoffs"], "col_payoffs")
    return InvalidInputError(
        f"is {of_col[0]}×{of_col[1]}, and row_payoffs is {of_row[0]}×{of_row[1]}: "
        "index both [row action][column action]",
        "col_payoffs",
    )


def _shape_of(matrix: list[list[float]], field: str) -> Shape:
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
