"""The recipe of the shipped matrix model. Every published score comes from it."""

from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import torch

from nextmove.bundles.manifest import DataSource, MatrixEntry
from nextmove.evaluation.moves.matrix_replay import as_matrix_rows, chosen_in_matrix
from nextmove_training.datasets import matrix as studies
from nextmove_training.datasets import oneshot, repeated_corpus
from nextmove_training.fitting.bundling import Trained
from nextmove_training.matrix import lessons
from nextmove_training.matrix.cluster_names import name_clusters
from nextmove_training.matrix.examples import Examples, decided_in
from nextmove_training.matrix.fitting import UNLABELLED, Recipe, Syllabus, fitted
from nextmove_training.matrix.network import MatrixNet
from nextmove_training.matrix.packaging import package
from nextmove_training.matrix.players import Players

FILES = (*studies.FILES, *repeated_corpus.FILES, oneshot.ZHU, *oneshot.CS236R)

_STUDY_BALANCE = 0.7
"""A study's weight is its size to this power, so small ones are heard but not learned by heart."""
_EARLY_WEIGHT = 6
"""Long matches hold most of the moves, but every match has a start, and many have little else."""
_DILEMMA_WEIGHT = 0.2
"""Dilemmas have a model of their own, but they show how trust between two people grows."""
_LESSON_WEIGHTS = (0.25, 0.05, 0.04, 0.02, 0.06)
"""Patterns, careers, the obvious, slips and one-shot games, where the studies weigh 1."""
_FEWEST_CLUSTERS = 5
_LESSON_SOURCES = [
    DataSource(name="First moves: Zhu, Peterson, Enke and Griffiths 2025", licence="Apache-2.0"),
    DataSource(name="First moves: Harvard CS236r forecasting set", licence="none stated"),
    DataSource(name="Simulated players who follow plain rules", licence="generated in training"),
]


class MatrixCorpus:
    """The studies and the lessons, replayed once for all the folds that learn from them."""

    def __init__(self, folder: Path, seed: int = 0) -> None:
        self.decisions = studies.load_matrix_corpus(folder)
        games = [*oneshot.load_zhu(folder), *oneshot.load_cs236r(folder)]
        taught = [
            list(lessons.patterned_play(1500, seed)),
            list(lessons.carried_play(900, seed)),
            list(lessons.obvious_play(3000, seed)),
            list(lessons.slips_from_the_obvious(1500, seed)),
            list(lessons.first_moves([g for g in games if g.name != oneshot.MISPRINTED], seed)),
        ]
        dilemmas = _dilemmas(folder)
        sizes = [sum(len(moves) for _, moves in lesson) for lesson in taught]
        self._other_weights = np.append(
            _DILEMMA_WEIGHT * _weights(dilemmas, chosen_in_matrix()),
            np.repeat(np.divide(_LESSON_WEIGHTS, sizes), sizes),
        )
        self._other_sources = [*repeated_corpus.sources_of(dilemmas), *_LESSON_SOURCES]
        self.examples = Examples(chain(decided_in(self.decisions), decided_in(dilemmas), *taught))
        self._is_lesson = np.arange(self.examples.count) >= len(self.decisions) + len(dilemmas)
        self._players = Players(self.decisions)

    def train(
        self,
        held_out: pl.Expr | None = None,
        seed: int = 0,
        recipe: Recipe | None = None,
        label: str = "",
    ) -> Trained[MatrixEntry]:
        """The recipe on every row but those `held_out`, which must be whole players."""
        is_learned = chosen_in_matrix() if held_out is None else chosen_in_matrix() & ~held_out
        weights = _weights(self.decisions, is_learned)
        clustering = self._players.clusters(weights > 0, seed, _FEWEST_CLUSTERS)
        labels = np.pad(
            self._players.labels(clustering),
            (0, len(self._other_weights)),
            constant_values=UNLABELLED,
        )
        syllabus = Syllabus(
            self.examples, np.append(weights, self._other_weights), labels, self._is_lesson
        )
        torch.manual_seed(seed)
        network = fitted(
            MatrixNet(len(clustering.centres)), syllabus, recipe or Recipe(), seed, label
        )
        sources = [*studies.sources_of(self.decisions.filter(is_learned)), *self._other_sources]
        return package(network, clustering.entries(name_clusters(clustering.centres)), sources)


def _dilemmas(folder: Path) -> pl.DataFrame:
    """Those between two people. Akata's would give away the players of one of the studies."""
    corpus = repeated_corpus.load_corpus(folder).filter(pl.col("nv_game").is_not_null())
    return corpus.with_columns(as_matrix_rows(pl.lit(value=True)))


def _weights(decisions: pl.DataFrame, is_learned: pl.Expr) -> np.ndarray:
    weight = is_learned * (is_learned.sum().over("study") + 1.0) ** (_STUDY_BALANCE - 1)
    weight *= 1 + _EARLY_WEIGHT / (pl.col("round") + 2)
    return decisions.select(weight / weight.sum()).to_series().to_numpy()
