"""From a request that fits its schema to a game that makes sense."""

from collections.abc import Sequence

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.oneshot.game import Game, Shape
from nextmove.oneshot.nfg import parse_nfg
from nextmove.oneshot.schema import DistributionRequest

_BASELINE_WORK = 4 * limits.BATCH_CELLS
"""Solving for an equilibrium takes a matrix with a row and a column for each action of both."""


def games_of(requests: Sequence[DistributionRequest]) -> list[Game]:
    games: list[Game] = []
    cells = work = 0
    for request in requests:
        try:
            games.append(game_of(request))
        except InvalidInputError as error:
            raise error.of_item(len(games)) from None
        rows, cols = games[-1].shape
        cells += rows * cols
        work += (rows + cols) ** 2 if request.get("baselines") else 0
        if cells > limits.BATCH_CELLS:
            raise _too_large(f"have more than the limit of {limits.BATCH_CELLS:,} cells", games)
        if work > _BASELINE_WORK:
            raise _too_large("that ask for baselines are too many or too large", games)
    return games


def game_of(request: DistributionRequest) -> Game:
    game = _from_nfg(request) if "nfg" in request else _from_matrices(request)
    if "row_actions" not in request and "col_actions" not in request:
        return game
    row_actions = request.get("row_actions", game.row_actions)
    col_actions = request.get("col_actions", game.col_actions)
    _check_labels(row_actions, game.shape[0], "row_actions")
    _check_labels(col_actions, game.shape[1], "col_actions")
    return game._replace(row_actions=row_actions, col_actions=col_actions)


def _from_nfg(request: DistributionRequest) -> Game:
    if "row_payoffs" in request or "col_payoffs" in request:
        raise InvalidInputError("give the game as nfg or as payoff matrices, not both", "nfg")
    return parse_nfg(request["nfg"])


def _from_matrices(request: DistributionRequest) -> Game:
    try:
        game = Game(request["row_payoffs"], request["col_payoffs"])
    except KeyError as missing:
        message = "is required: give both row_payoffs and col_payoffs, or else nfg"
        raise InvalidInputError(message, missing.args[0]) from None
    of_row = _shape_of(game.row_payoffs, "row_payoffs")
    of_col = _shape_of(game.col_payoffs, "col_payoffs")
    if of_row != of_col:
        raise InvalidInputError(
            f"is {of_col[0]}×{of_col[1]}, and row_payoffs is {of_row[0]}×{of_row[1]}: "
            "index both [row action][column action]",
            "col_payoffs",
        )
    return game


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


def _too_large(fault: str, games: list[Game]) -> TooLargeError:
    return TooLargeError(f"the games {fault} for one batch: the first {len(games) - 1:,} would fit")
