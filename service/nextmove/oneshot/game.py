"""A two-player game in normal form."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

Shape = tuple[int, int]

_RUN_CELLS = 1 << 15


class Game(NamedTuple):
    """Both matrices are indexed [row action][column action]."""

    row_payoffs: list[list[float]]
    col_payoffs: list[list[float]]
    row_actions: list[str] | None = None
    col_actions: list[str] | None = None

    @property
    def shape(self) -> Shape:
        return len(self.row_payoffs), len(self.row_payoffs[0])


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
