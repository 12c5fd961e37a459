"""A whole bundle whose one-shot model is fitted to a user's games."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DataSource, OneShotEntry
from nextmove.errors import InvalidInputError
from nextmove.evaluation.games.scores import log_losses, predict
from nextmove.files.games.observations import Observation, distinct_games
from nextmove.oneshot.blend import TEXTBOOK_MODEL, PlayPredictor
from nextmove.oneshot.model import oneshot_entry
from nextmove_training.fitting.bundling import assemble
from nextmove_training.fitting.progress import with_progress
from nextmove_training.oneshot.baseline_fitting import BaselineFitter, Textbook
from nextmove_training.oneshot.fitting import Examples, Recipe, fitted
from nextmove_training.oneshot.network import PayoffNet, load_network
from nextmove_training.oneshot.packaging import package, size_classes, source_of

FINE_TUNING = (
    Recipe(steps=25, feature_rate=0.002, cell_rate=0.001),
    Recipe(steps=60, feature_rate=0.008, cell_rate=0.003),
    Recipe(steps=150, feature_rate=0.025, cell_rate=0.01, decay=1.0),
)
"""From gentle to thorough. Held-out games choose among them."""

_FOLDS = 4
_ENOUGH_FOR_BASELINES = 5000


def bundle_from_scratch(
    observations: Sequence[Observation], base: Bundle, seed: int = 0
) -> tuple[Bundle, str]:
    """A one-shot model from `observations` alone beside the rest of `base`, and a summary."""
    games = _enough_games(observations)
    drawn = np.random.default_rng(seed).permutation(len(observations))[:_ENOUGH_FOR_BASELINES]
    sample = [observations[position] for position in drawn]
    textbook = Textbook.fitted(BaselineFitter(sample), sample)
    network = fitted(None, Examples(observations, textbook.prior), Recipe(), seed, "Payoff net")
    trained = package(network, textbook, size_classes(observations), [_source(observations)])
    summary = f"Trained a new one-shot model on {games.max() + 1:,} distinct games"
    return assemble(base, oneshot=trained), summary


def adapt_bundle(
    observations: Sequence[Observation], base: Bundle, seed: int = 0
) -> tuple[Bundle, str]:
    """Keeps `base` unless fine-tuning gains more than its standard error on held-out games."""
    games, entry = _enough_games(observations), oneshot_entry(base)
    start = load_network(base, entry)
    sizes = np.array([each.sample_size for each in observations])
    before = _losses(start, entry, [], observations)
    after = _held_out_losses(start, entry, observations, games, seed)
    best = int(np.argmin(after @ sizes))
    loss, base_loss = (float(np.average(each, weights=sizes)) for each in (after[best], before))
    losses = f"held-out log loss {loss:.3f} against the base model's {base_loss:.3f}"
    gains = np.bincount(games, (before - after[best]) * sizes)
    if gains.mean() <= gains.std(ddof=1) / len(gains) ** 0.5:
        return base, f"Kept the base model, since fine-tuning was not clearly better ({losses})"
    examples = Examples(observations, entry.prior)
    trained = package(
        fitted(start, examples, FINE_TUNING[best], seed, "Training on all the games"),
        Textbook(entry.baselines, entry.prior),
        size_classes(observations, entry.sizes),
        [*entry.training_data, _source(observations)],
    ).with_scores({"held_out_log_loss": loss})
    return assemble(base, oneshot=trained), f"Kept the fine-tuned model ({losses})"


def _held_out_losses(
    start: PayoffNet,
    entry: OneShotEntry,
    observations: Sequence[Observation],
    games: np.ndarray,
    seed: int,
) -> np.ndarray:
    """[FINE_TUNING, observations], each from a model that has seen neither role of that game."""
    folds = np.random.default_rng(seed).permutation(games.max() + 1)[games] % _FOLDS
    losses = np.empty((len(FINE_TUNING), len(observations)))
    for fold in with_progress(range(_FOLDS), "Trying on held-out games"):
        held = folds == fold
        training, tests = list(compress(observations, ~held)), list(compress(observations, held))
        examples = Examples(training, entry.prior)
        for row, recipe in zip(losses, FINE_TUNING, strict=True):
            row[held] = _losses(fitted(start, examples, recipe, seed), entry, training, tests)
    return losses


def _losses(
    network: PayoffNet,
    entry: OneShotEntry,
    learned: Sequence[Observation],
    tests: Sequence[Observation],
) -> np.ndarray:
    """Those of the model in `entry`, once it has `learned` and its net has become `network`."""
    sizes = size_classes(learned, entry.sizes) if learned else entry.sizes
    play = PlayPredictor(network.run, entry.prior, entry.baselines[TEXTBOOK_MODEL], sizes)
    return log_losses(predict(play, tests), tests)


def _enough_games(observations: Sequence[Observation]) -> np.ndarray:
    games = distinct_games(observations)
    if (count := len(set(games))) < _FOLDS:
        raise InvalidInputError(f"training needs {_FOLDS} or more distinct games, not {count}")
    return games


def _source(observations: Sequence[Observation]) -> DataSource:
    return source_of("A user's own games", "not stated", observations)
