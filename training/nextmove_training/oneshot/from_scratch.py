"""A new one-shot model: the recipe of the shipped one, and of `train games --from-scratch`.

Each member of an ensemble is kept from some studies. What it then predicts for them shows how the
ensemble will do in a new laboratory, and that chooses each part's share.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from nextmove.bundles.manifest import DataSource, OneShotEntry, SizeClass
from nextmove.files.games.observations import Observation, for_each
from nextmove.games.baselines import games_for
from nextmove.games.cognitive_hierarchy import cognitive_hierarchy
from nextmove.games.matrix_game import MatrixGame, size_of
from nextmove.oneshot.blend import TEXTBOOK_MODEL, symmetry_in
from nextmove_training.datasets.oneshot import experience_of
from nextmove_training.fitting.bundling import Trained
from nextmove_training.oneshot.baseline_fitting import SCALING, Textbook
from nextmove_training.oneshot.calibration import calibrated, left_out_groups, with_shares
from nextmove_training.oneshot.examples import Examples, evidence
from nextmove_training.oneshot.fitting import Recipe, fit_cells, fit_ensemble
from nextmove_training.oneshot.network import FeatureEnsemble, PayoffNet
from nextmove_training.oneshot.packaging import package

FLEXIBLE = Recipe(steps=800, rate=0.025, decay=1.0)
CAUTIOUS = Recipe(steps=200, rate=0.025, decay=10.0, roles=128)
CELLS = Recipe(steps=1000, rate=0.01, roles=256)

_SMALLEST = (1, 4, 6, 9, 10, 50, 1000)
"""In cells. 2×2 and 3×3 games each have a class to themselves."""
_HALF_TRUSTED = 65
"""The roles of one size at which, before calibration, the flexible ensemble has half the say."""
_NEW_LABORATORY = 2.5
"""What a role counts for in calibration if its whole study was left out. The others count 1."""
_MOST_FROM_CELLS = 0.12


def train_from_scratch(
    observations: Sequence[Observation],
    textbook: Textbook,
    sources: list[DataSource],
    seed: int = 0,
    label: str = "",
) -> Trained[OneShotEntry]:
    """With a `label`, progress is shown."""
    torch.manual_seed(seed)
    network, examples = PayoffNet(), Examples(observations, textbook.prior, SCALING)
    assert network.cautious is not None
    roles = examples.observations
    first_play = np.array([experience_of(each) == 0 for each in roles], float)
    flexible, is_whole = _cross_fitted(
        network.on_features, examples, replace(FLEXIBLE, label=label), evidence(roles)
    )
    cautious, _ = _cross_fitted(network.cautious, examples, CAUTIOUS, _by_study(roles, first_play))
    fit_cells(network.on_cells, examples, CELLS)
    parts = np.array([flexible, cautious, _textbook_play(roles, textbook)])
    weights = first_play * np.where(is_whole, _NEW_LABORATORY, 1)
    symmetry = symmetry_in(examples.actions.features.numpy().T)
    sizes = list(map(_with_cells, calibrated(_by_evidence(roles), roles, parts, symmetry, weights)))
    entry = OneShotEntry(
        files={},
        features=[],
        training_data=sources,
        prior=textbook.prior,
        sizes=sizes,
        baselines=textbook.baselines,
        scaling=SCALING,
    )
    return package(entry, {0: network})


def _cross_fitted(
    ensemble: FeatureEnsemble, examples: Examples, recipe: Recipe, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Train it, and give each action's share by the member that was kept from its role."""
    groups, is_whole, left_out = left_out_groups(examples.observations, ensemble.members)
    fit_ensemble(ensemble, examples, recipe, weights, left_out)
    features, log_prior, *_, roles = examples.actions
    with torch.no_grad():
        play = ensemble(features, log_prior, roles).numpy()
    return play[groups[roles.numpy()], np.arange(len(roles))], is_whole


def _by_study(observations: Sequence[Observation], weights: np.ndarray) -> np.ndarray:
    """`weights` with an equal say for each study."""
    studies = np.unique([each.source for each in observations], return_inverse=True)[1]
    return weights / np.bincount(studies, weights)[studies]


def _textbook_play(observations: Sequence[Observation], textbook: Textbook) -> np.ndarray:
    def play(games: list[MatrixGame]) -> np.ndarray:
        rescaled = games_for(games, SCALING)[TEXTBOOK_MODEL]
        return cognitive_hierarchy(rescaled, **textbook.baselines[TEXTBOOK_MODEL])[0]

    return np.concatenate(for_each(observations, play))


def _by_evidence(observations: Sequence[Observation]) -> list[SizeClass]:
    """The shares of the two ensembles and the textbook model before calibration.

    Only the cautious ensemble carries to other sizes, and by the number of studies, not of games,
    so that no amount of data from one laboratory takes over a size that it never played.
    """
    cells = [size_of(each.game.shape) for each in observations]
    counts = Counter(np.searchsorted(_SMALLEST, cells, side="right") - 1)
    carried = (1 - 1 / len({each.source for each in observations})) / 4
    sizes = []
    for index, smallest in enumerate(_SMALLEST):
        doubt = 1 - _trust(counts[index])
        shares = (1 - doubt, doubt * carried, doubt * (1 - carried))
        sizes.append(SizeClass(smallest=smallest, observed=counts[index], shares=shares))
    return sizes


def _with_cells(size: SizeClass) -> SizeClass:
    """The net on cells saw every study, so it can't be calibrated, and has a fixed part."""
    shares = np.array(size.shares_by_symmetry)
    cells = shares[:, 0] * _MOST_FROM_CELLS * _trust(size.observed)
    return with_shares(size, *np.column_stack([shares[:, 0] - cells, cells, shares[:, 1:]]))


def _trust(roles: int) -> float:
    return 1 - 1 / (1 + (roles / _HALF_TRUSTED) ** 2)
