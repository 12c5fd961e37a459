"""The predicted play of games of one shape: the payoff net, and the textbook model behind it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from nextmove.bundles.manifest import OneShotEntry, SizeClass
from nextmove.compiling import compiled
from nextmove.games.cognitive_hierarchy import hierarchy_of_each, population_of
from nextmove.games.matrix_game import Shape, size_of
from nextmove.games.scaling import scaled
from nextmove.inference.sessions import Run
from nextmove.oneshot.features import FEATURES, INPUTS, describe

TEXTBOOK_MODEL = "cognitive_hierarchy"

_DEEPEST = 2.0
"""A hopeless action's share is divided by 1 and its depth, up to this much."""
_SAME_SHARE = 1e-6
"""Shares this close, in proportion, differ only by the rounding of single precision."""
_SYMMETRY = FEATURES.index("symmetry")


class Parts(NamedTuple):
    play: np.ndarray
    """[parts, games, rows]: the row player's, by each part."""
    depths: np.ndarray
    """[games, rows]: how hopeless each action is."""
    features: np.ndarray
    """[games, rows, FEATURES]"""


class PlayPredictor:
    """Throughout, `payoffs` is [games, 2, rows, cols] and a role's play is [games, its actions]."""

    def __init__(self, entry: OneShotEntry, nets: Mapping[int, Run]) -> None:
        self._nets = nets
        self._scaling = entry.scaling
        self._prior = population_of(**entry.prior)
        self._fallback = population_of(**entry.baselines[TEXTBOOK_MODEL])
        self._shares = {size.smallest: np.array(size.shares_by_symmetry) for size in entry.sizes}
        self.size_class = lru_cache(maxsize=1024)(partial(class_of, entry.sizes))

    def row_player(self, payoffs: np.ndarray) -> np.ndarray:
        """The chance that a person on the rows plays each of them."""
        shares = self._shares[self.size_class(payoffs.shape[2:]).smallest]
        return _blend(*self.parts(payoffs), shares)

    def parts(self, payoffs: np.ndarray) -> Parts:
        """What `row_player` blends."""
        net = self._nets[self.size_class(payoffs.shape[2:]).net]
        rescaled, depths = scaled(payoffs, self._scaling)
        inputs = dict(zip(INPUTS, describe(rescaled, self._prior), strict=True))
        textbook = hierarchy_of_each(rescaled, self._fallback)[0]
        return Parts(np.array([*net(inputs), textbook]), depths, inputs["features"])

    def both_roles(self, payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The column player is the row player of the swapped game. Square games take one call."""
        games, _, rows, cols = payoffs.shape
        swapped = payoffs[:, ::-1].mT.copy()
        if rows != cols:
            return self.row_player(payoffs), self.row_player(swapped)
        play = self.row_player(np.concatenate((payoffs, swapped)))
        return play[:games], play[games:]


@register_jitable
def symmetry_in(features: np.ndarray) -> Any:
    """From [FEATURES, ...]: 1 in a symmetric game, and near 0 in most others."""
    return features[_SYMMETRY] / 2


def class_of(sizes: Sequence[SizeClass], shape: Shape) -> SizeClass:
    """The one of `sizes` that games of that shape belong to."""
    return class_of_size(sizes, size_of(shape))


def class_of_size(sizes: Sequence[SizeClass], cells: int) -> SizeClass:
    """The same for games of so many cells."""
    return [each for each in sizes if each.smallest <= cells][-1]


@compiled
def _blend(
    parts: np.ndarray, depths: np.ndarray, features: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """The mean of `parts`, by `shares` [asymmetric or symmetric, parts].

    The parts saw each hopeless action as barely so, and here it loses share by its depth. Actions
    that differ only by rounding get one share, so that a tie between replies to them is exact.
    """
    _, games, rows = parts.shape
    play = np.empty((games, rows))
    for game in range(games):
        total = 0.0
        for action in range(rows):
            share, symmetry = 0.0, symmetry_in(features[game, action])
            for part in range(len(parts)):
                say = shares[0, part] + symmetry * (shares[1, part] - shares[0, part])
                share += say * parts[part, game, action]
            share /= 1 + min(depths[game, action], _DEEPEST)
            for earlier in range(action):
                if abs(play[game, earlier] - share) < _SAME_SHARE * share:
                    share = play[game, earlier]
            play[game, action] = share
            total += share
        for action in range(rows):
            play[game, action] /= total
    return play
