"""A whole bundle whose matrix model is fitted to a user's log."""

from itertools import chain

import numpy as np
import polars as pl
import torch

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DataSource
from nextmove.errors import InvalidInputError
from nextmove.evaluation.moves.matrix_replay import chosen_in_matrix
from nextmove.files.logs.columns import player_numbers
from nextmove_training.fitting.bundling import assemble
from nextmove_training.fitting.clustering import Clustering
from nextmove_training.fitting.progress import with_progress
from nextmove_training.matrix import lessons
from nextmove_training.matrix.cluster_names import name_clusters
from nextmove_training.matrix.examples import Examples, decided_in
from nextmove_training.matrix.fitting import UNLABELLED, Recipe, Syllabus, fitted, losses_of
from nextmove_training.matrix.network import MatrixNet
from nextmove_training.matrix.packaging import load_network, package
from nextmove_training.matrix.players import Players

_FINE_TUNING = tuple(
    Recipe(steps, rate, weight_decay=0, batch=256, blurs=False)
    for steps, rate in [(30, 0.001), (100, 0.002), (300, 0.004)]
)
_FROM_SCRATCH = (Recipe(100, batch=256), Recipe(400, batch=256))
"""From gentle to thorough. Held-out players choose among them."""
_LESSON_WEIGHT = 0.3
_HELD_OUT_SHARE = 0.3
_MOST_DECISIONS = 400_000
"""Each takes 2 kB or more, and a larger log teaches this small network little more."""


def adapt_bundle(decisions: pl.DataFrame, base: Bundle, seed: int = 0) -> tuple[Bundle, str]:
    """Keeps `base` unless fine-tuning gains more than its standard error on held-out players."""
    if (entry := base.manifest.matrix) is None:
        raise InvalidInputError("the base bundle has no model of matrix games: pass --from-scratch")
    log, start = _Log(decisions, seed), load_network(base, entry)
    centres, shares = zip(*((each.centre, each.share) for each in entry.clusters), strict=True)
    syllabus = log.syllabus(Clustering(np.array(centres), np.array(shares)), revises=True)
    recipe, after = log.best_recipe(start, syllabus, _FINE_TUNING)
    before = log.held_out_losses(start)
    losses = f"held-out log loss {after.mean():.3f} against the base model's {before.mean():.3f}"
    gains = np.bincount(log.held_out_players, before - after)
    if gains.mean() <= (gains.std(ddof=1) / len(gains) ** 0.5 if len(gains) > 1 else 0):
        return (
            base,
            f"matrix games: kept the base model, as fine-tuning was no better ({losses})",
        )
    network = fitted(start, syllabus, recipe, seed, "Training on the whole log")
    trained = package(network, entry.clusters, [*entry.training_data, log.source])
    bundle = assemble(base, matrix=trained.with_scores({"held_out_log_loss": float(after.mean())}))
    return bundle, f"matrix games: kept the fine-tuned model ({losses})"


def bundle_from_scratch(decisions: pl.DataFrame, base: Bundle, seed: int = 0) -> tuple[Bundle, str]:
    """New clusters and a new network, from `decisions` and the simulated lessons alone."""
    log = _Log(decisions, seed)
    clustering = log.players.clusters(log.chosen, seed)
    torch.manual_seed(seed)
    start, syllabus = MatrixNet(len(clustering.centres)), log.syllabus(clustering, revises=False)
    recipe, losses = log.best_recipe(start, syllabus, _FROM_SCRATCH)
    network, names = (
        fitted(start, syllabus, recipe, seed, "Training on the whole log"),
        name_clusters(clustering.centres),
    )
    trained = package(network, clustering.entries(names), [log.source])
    bundle = assemble(base, matrix=trained.with_scores({"held_out_log_loss": float(losses.mean())}))
    facts = f"clusters: {', '.join(names)}; held-out log loss {losses.mean():.3f}"
    return bundle, f"matrix games: trained a new network model ({facts})"


class _Log:
    """A user's decisions, followed by the lessons, with some of the players held out."""

    def __init__(self, decisions: pl.DataFrame, seed: int) -> None:
        self._seed, rng = seed, np.random.default_rng(seed)
        numbers = player_numbers(decisions)
        share = _MOST_DECISIONS / len(decisions)
        decisions = decisions.filter(
            rng.random(numbers[-1] + 1)[numbers] < max(share, 4 / (numbers[-1] + 1))
        )
        self.chosen = decisions.select(chosen_in_matrix()).to_series().to_numpy()
        self._held_out = _held_out(decisions, self.chosen, rng)
        self.held_out_players = np.unique(
            player_numbers(decisions)[self._held_out], return_inverse=True
        )[1]
        self.players = Players(decisions)
        self.source = DataSource(
            name="A user's own log", licence="not stated", decisions=int(self.chosen.sum())
        )
        taught = chain(
            lessons.patterned_play(60, seed),
            lessons.carried_play(40, seed),
            lessons.obvious_play(400, seed),
            lessons.slips_from_the_obvious(60, seed),
        )
        self._examples = Examples(chain(decided_in(decisions), taught))

    def syllabus(self, clustering: Clustering, *, revises: bool) -> Syllabus:
        is_lesson = np.arange(self._examples.count) >= len(self.chosen)
        weights = self._padded(self.chosen / self.chosen.sum(), _LESSON_WEIGHT / is_lesson.sum())
        labels = self._padded(self.players.labels(clustering), UNLABELLED)
        return Syllabus(self._examples, weights, labels, is_lesson, revises)

    def best_recipe(
        self, start: MatrixNet, syllabus: Syllabus, recipes: tuple[Recipe, ...]
    ) -> tuple[Recipe, np.ndarray]:
        rest = syllabus._replace(weights=syllabus.weights * ~self._padded(self._held_out, False))
        tried = [
            (recipe, self.held_out_losses(fitted(start, rest, recipe, self._seed)))
            for recipe in with_progress(recipes, "Trying on held-out players")
        ]
        return min(tried, key=lambda pair: pair[1].sum())

    def held_out_losses(self, network: MatrixNet) -> np.ndarray:
        wanted = self._padded(self._held_out, False)
        return losses_of(network, self._examples, wanted)[wanted]

    def _padded(self, of_log: np.ndarray, of_lessons: float) -> np.ndarray:
        return np.pad(of_log, (0, self._examples.count - len(of_log)), constant_values=of_lessons)


def _held_out(decisions: pl.DataFrame, chosen: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The chosen moves of some whole sessions, or of some players where there are few sessions."""
    sessions = decisions["session"].rle_id().to_numpy()
    units = sessions if len(np.unique(sessions[chosen])) > 3 else player_numbers(decisions)
    distinct = rng.permutation(np.unique(units[chosen]))
    if len(distinct) < 2:
        raise InvalidInputError("training needs moves in matrix games from two or more players")
    return chosen & np.isin(units, distinct[: max(round(_HELD_OUT_SHARE * len(distinct)), 1)])
