"""The games of a batch of requests, within the limits on their size."""

from collections.abc import Sequence

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.requests import game_of
from nextmove.oneshot.schema import DistributionRequest

_BASELINE_WORK = 4 * limits.BATCH_CELLS
"""Solving for an equilibrium takes a matrix with a row and a column for each action of both."""


def games_of(requests: Sequence[DistributionRequest]) -> list[MatrixGame]:
    """Raises at the first request that is invalid, or that takes the batch past a limit."""
    games: list[MatrixGame] = []
    cells = work = 0
    for request in requests:
        try:
            games.append(game_of(request))
        except InvalidInputError as error:
            raise error.of_item(len(games)) from None
        rows, cols = games[-1].shape
        cells += rows * cols
        work += (rows + cols) ** 2 if request.baselines else 0
        if cells > limits.BATCH_CELLS:
            raise _too_large(f"have more than the limit of {limits.BATCH_CELLS:,} cells", games)
        if work > _BASELINE_WORK:
            raise _too_large("that ask for baselines are too many or too large", games)
    return games


def _too_large(fault: str, games: list[MatrixGame]) -> TooLargeError:
    return TooLargeError(f"the games {fault} for one batch: the first {len(games) - 1:,} would fit")
