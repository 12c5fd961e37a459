"""What people did in one role of one game, and how to tell when two games are the same."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nextmove.games.matrix_game import MatrixGame, runs_of_one_shape
from nextmove.games.views import views_of

TYPICAL_DECISIONS = 40
"""Stands in where a file gives frequencies alone."""


@dataclass(frozen=True, eq=False)
class Observation:
    source: str
    name: str
    """Of the game, and shared by both of its roles."""
    game: MatrixGame
    """With the observed role on the rows."""
    frequencies: np.ndarray
    decisions: float | None = None

    @property
    def sample_size(self) -> float:
        """The number of decisions, or a typical one where the file does not say."""
        return self.decisions or TYPICAL_DECISIONS

    @cached_property
    def fingerprint(self) -> Hashable:
        """The same for games that differ only in labels, currency or who is on the rows."""
        views = (view[0] + 1j * view[1] for view in views_of(self.game.payoffs))
        return frozenset(hash(frozenset(map(_unordered, view.round(6)))) for view in views)


def distinct_games(observations: Sequence[Observation]) -> np.ndarray:
    """A number for each observation's game. One that has two names still gets one number."""
    named: dict[tuple[str, str], Hashable] = {}
    numbers: dict[Hashable, int] = {}
    keys = (named.setdefault((each.source, each.name), each.fingerprint) for each in observations)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def for_each(
    observations: Sequence[Observation],
    compute: Callable[[list[MatrixGame]], Sequence | np.ndarray],
) -> list:
    """Each observation's result from `compute`, which takes games of one shape."""
    results: dict[int, object] = {}
    for run in runs_of_one_shape(each.game.shape for each in observations):
        computed = compute([observations[position].game for position in run])
        results.update(zip(run, computed, strict=True))
    return [results[position] for position in range(len(observations))]


def _unordered(values: np.ndarray) -> bytes:
    return np.sort(values).tobytes()
