"""A two-player game in normal form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

Shape = tuple[int, int]
Play = tuple[np.ndarray, np.ndarray]
"""The chance of each action in games of one shape: [games, rows] and [games, cols]."""

_RUN_CELLS = 1 << 15


@dataclass(slots=True, eq=False)
class MatrixGame:
    """The one form of a game for requests, files, solvers and training."""

    payoffs: np.ndarray
    """[2, rows, cols]: the row player's payoffs, and then the column player's."""
    row_actions: list[str] | None = None
    col_actions: list[str] | None = None

    @property
    def shape(self) -> Shape:
        return self.payoffs.shape[1:]

    def swapped(self) -> MatrixGame:
        """The same game with the column player on the rows."""
        return MatrixGame(self.payoffs[::-1].mT.copy(), self.col_actions, self.row_actions)


def stacked_payoffs(games: Sequence[MatrixGame]) -> np.ndarray:
    """[games, 2, rows, cols], for games of one shape."""
    return np.array([game.payoffs for game in games], np.float64)


def runs_of_one_shape(shapes: Iterable[Shape]) -> Iterator[list[int]]:
    """The positions of games that can be stacked in one array, in runs of bounded size."""
    positions = defaultdict(list)
    for position, shape in enumerate(shapes):
        positions[shape].append(position)
    for (rows, cols), alike in positions.items():
        length = max(_RUN_CELLS // (rows * cols + rows + cols), 1)
        for start in range(0, len(alike), length):
            yield alike[start : start + length]


def size_of(shape: Shape) -> int:
    """The number of cells, but 1 where a player has no choice, which is another kind of task."""
    rows, cols = shape
    return rows * cols if rows > 1 and cols > 1 else 1
