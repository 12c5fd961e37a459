"""Fine-tuning one net on a user's games, if games that it has not seen say that this helps."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch

from nextmove.bundles.manifest import OneShotEntry, SizeClass
from nextmove.evaluation.games.scores import log_losses, predict
from nextmove.files.games.observations import Observation, distinct_games, for_each
from nextmove.games.matrix_game import MatrixGame, stacked_payoffs
from nextmove.oneshot.blend import PlayPredictor, symmetry_in
from nextmove_training.fitting.progress import with_progress
from nextmove_training.oneshot.calibration import calibrated
from nextmove_training.oneshot.examples import Examples, evidence
from nextmove_training.oneshot.fitting import Recipe, fit_cells, fit_ensemble
from nextmove_training.oneshot.network import PayoffNet

FOLDS = 4

Strength = tuple[Recipe, Recipe]
"""For the flexible ensemble, and for the net on cells."""

STRENGTHS = (
    (Recipe(25, 0.002, decay=2.0), Recipe(25, 0.001)),
    (Recipe(60, 0.008, decay=2.0), Recipe(60, 0.003)),
    (Recipe(150, 0.025, decay=1.0), Recipe(150, 0.01)),
)
"""From gentle to thorough. Held-out games choose among them."""


class Trial(NamedTuple):
    strength: Strength
    sizes: list[SizeClass]
    """With the shares that suit the fine-tuned net."""
    losses: np.ndarray
    """Of each observation, under a net and shares that were fitted without its game."""


class FineTuner:
    def __init__(
        self, start: PayoffNet, entry: OneShotEntry, observations: Sequence[Observation], seed: int
    ) -> None:
        self._start, self._entry, self._observations, self._seed = start, entry, observations, seed
        games = distinct_games(observations)
        self._folds = np.random.default_rng(seed).permutation(games.max() + 1)[games] % FOLDS

    def base_losses(self) -> np.ndarray:
        """Of each observation, before any fine-tuning."""
        play = self._play(self._start, self._entry.sizes)
        return log_losses(predict(play, self._observations), self._observations)

    def trials(self) -> list[Trial]:
        """One for each of STRENGTHS."""
        return [self._trial(each) for each in with_progress(STRENGTHS, "Trying on held-out games")]

    def tuned(self, strength: Strength, without_fold: int | None = None) -> PayoffNet:
        """A fine-tuned copy. The cautious ensemble stays, for the shares to fall back on."""
        torch.manual_seed(self._seed)
        network, entry = deepcopy(self._start), self._entry
        examples = Examples(self._among(self._folds != without_fold), entry.prior, entry.scaling)
        fit_ensemble(network.on_features, examples, strength[0], evidence(examples.observations))
        fit_cells(network.on_cells, examples, strength[1])
        return network

    def _trial(self, strength: Strength) -> Trial:
        networks = [self.tuned(strength, fold) for fold in range(FOLDS)]
        parts: dict[Observation, np.ndarray] = {}
        for fold, network in enumerate(networks):
            tests = self._among(self._folds == fold)
            parts.update(zip(tests, self._parts(network, tests), strict=True))
        losses = np.empty(len(self._observations))
        for fold, network in enumerate(networks):
            held, sizes = self._folds == fold, self._shares(self._among(self._folds != fold), parts)
            tests = self._among(held)
            losses[held] = log_losses(predict(self._play(network, sizes), tests), tests)
        return Trial(strength, self._shares(self._observations, parts), losses)

    def _parts(self, network: PayoffNet, tests: list[Observation]) -> list[np.ndarray]:
        """Each role's play by each part, and in a last row its symmetry."""
        play = self._play(network, self._entry.sizes)

        def of_each(games: list[MatrixGame]) -> np.ndarray:
            parts = play.parts(stacked_payoffs(games))
            return np.array([*parts.play, symmetry_in(parts.features.T).T]).swapaxes(0, 1)

        return for_each(tests, of_each)

    def _shares(
        self, roles: Sequence[Observation], parts: dict[Observation, np.ndarray]
    ) -> list[SizeClass]:
        joined = np.hstack([parts[each] for each in roles])
        return calibrated(self._entry.sizes, roles, joined[:-1], joined[-1], evidence(roles))

    def _play(self, network: PayoffNet, sizes: list[SizeClass]) -> PlayPredictor:
        entry = self._entry.model_copy(update={"sizes": sizes})
        return PlayPredictor(entry, {size.net: network.run for size in sizes})

    def _among(self, chosen: np.ndarray) -> list[Observation]:
        return list(compress(self._observations, chosen))
