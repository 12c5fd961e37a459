"""The predicted play of games of one shape: the payoff net, and the textbook model behind it."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from nextmove.bundles.manifest import SizeClass
from nextmove.compiling import compiled
from nextmove.games.cognitive_hierarchy import Population, hierarchy_play, population_of
from nextmove.games.matrix_game import Shape, size_of
from nextmove.games.views import views_of
from nextmove.inference.sessions import Run
from nextmove.oneshot.features import INPUTS, describe

TEXTBOOK_MODEL = "cognitive_hierarchy"


class PlayPredictor:
    """Throughout, `payoffs` is [games, 2, rows, cols] and a role's play is [games, its actions]."""

    def __init__(
        self,
        run_net: Run,
        prior: dict[str, float],
        fallback: dict[str, float],
        sizes: Sequence[SizeClass],
    ) -> None:
        self._run_net = run_net
        self._prior = population_of(**prior)
        self._fallback = population_of(**fallback)
        self.size_class = lru_cache(maxsize=1024)(partial(_class_of, sizes))

    def row_player(self, payoffs: np.ndarray) -> np.ndarray:
        """The chance that a person on the rows plays each of them."""
        inputs = dict(zip(INPUTS, describe(payoffs, self._prior), strict=True))
        by_features, by_cells = self._run_net(inputs)
        shares = self.size_class(payoffs.shape[2:]).shares
        return _blend(payoffs, by_features, by_cells, shares, self._fallback)

    def both_roles(self, payoffs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The column player is the row player of the swapped game. Square games take one call."""
        games, _, rows, cols = payoffs.shape
        swapped = payoffs[:, ::-1].mT.copy()
        if rows != cols:
            return self.row_player(payoffs), self.row_player(swapped)
        play = self.row_player(np.concatenate((payoffs, swapped)))
        return play[:games], play[games:]


def _class_of(sizes: Sequence[SizeClass], shape: Shape) -> SizeClass:
    return [each for each in sizes if each.smallest <= size_of(shape)][-1]


@compiled
def _blend(
    payoffs: np.ndarray,
    by_features: np.ndarray,
    by_cells: np.ndarray,
    shares: tuple[float, float, float],
    population: Population,
) -> np.ndarray:
    """In double precision, so that each answer adds up to 1."""
    play = np.empty(by_features.shape)
    for game in range(len(play)):
        view, other_view = views_of(payoffs[game])
        textbook, total = hierarchy_play(view, other_view, population)[0], 0.0
        for action in range(len(textbook)):
            learned = shares[0] * by_features[game, action] + shares[1] * by_cells[game, action]
            play[game, action] = learned + shares[2] * textbook[action]
            total += play[game, action]
        for action in range(len(textbook)):
            play[game, action] /= total
    return play
