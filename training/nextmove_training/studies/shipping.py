"""The whole shipped bundle, trained from the public studies."""

import logging
from pathlib import Path

from nextmove.bundles.bundle import Bundle, open_bundle
from nextmove.bundles.manifest import DEFAULT_MODE, MatrixEntry, OneShotEntry
from nextmove.errors import InvalidInputError
from nextmove.evaluation.games.scores import METRICS
from nextmove_training.datasets import fetch
from nextmove_training.datasets.repeated_corpus import load_corpus
from nextmove_training.dilemma import shipped as repeated
from nextmove_training.fitting.bundling import Trained, assemble
from nextmove_training.matrix import shipped as matrix_recipe
from nextmove_training.oneshot.shipped import Corpus, train_without
from nextmove_training.studies.experiment import published_score, published_sections

_DILEMMA_HEADLINES = {
    "dbf2011_log_loss": ("repeated-dbf2011", "Log loss"),
    "dbf2011_accuracy": ("repeated-dbf2011", "Accuracy"),
    "dbf2011_calibration_error": ("repeated-dbf2011", "Calibration error"),
    "nv_games_log_loss": ("repeated-nv-games", "Log loss"),
    "dewey_log_loss": ("repeated-dewey", "Log loss"),
}
_ONESHOT_HEADLINES = (
    ("cs236r", "summed_squared_error"),
    ("cs236r", "accuracy"),
    ("zhu", "mean_squared_error"),
    ("callaway", "summed_squared_error"),
    ("bogota", "log_loss"),
    ("bogota", "summed_squared_error"),
    ("new-studies", "log_loss"),
)


def train_shipped_bundle(folder: Path, seed: int = 0) -> Bundle:
    """The manifest's scores are the published ones: the recipes', out of sample."""
    if missing := [file.name for file in fetch.FILES if not (folder / file.name).is_file()]:
        raise InvalidInputError(f"{folder} lacks {missing[0]}: run `nextmove data fetch`")
    scores = {name: published_score(*place) for name, place in _DILEMMA_HEADLINES.items()}
    moves = repeated.train_shipped(load_corpus(folder), seed).with_scores(scores)
    oneshot, matrix = _train_oneshot(folder, seed), _train_matrix(folder, seed)
    return assemble(repeated={DEFAULT_MODE: moves}, oneshot=oneshot, matrix=matrix)


def matrix_scores() -> dict[str, float]:
    """The matrix recipe's published mean skill, for its entry in the manifest."""
    published = published_sections()
    return {
        f"{name.replace('-', '_')}_mean_skill": published[f"matrix-{name}"]
        .tables[0]
        .figures("nextmove")["Mean skill"]
        for name in ("folds", "new-study", "new-family")
    }


def _train_matrix(folder: Path, seed: int) -> Trained[MatrixEntry]:
    """Its studies have no download. Without them, the shipped model is carried over."""
    if all((folder / name).is_file() for name in matrix_recipe.FILES):
        corpus = matrix_recipe.MatrixCorpus(folder, seed)
        return corpus.train(seed=seed, label="Matrix network").with_scores(matrix_scores())
    logging.getLogger(__name__).warning(
        "note: %s has no matrix/ studies: keeping the shipped matrix model", folder
    )
    shipped = open_bundle()
    assert shipped.manifest.matrix
    return Trained(shipped.manifest.matrix, shipped.contents)


def _train_oneshot(folder: Path, seed: int = 0) -> Trained[OneShotEntry]:
    """With the scores that are published for the recipe, if it had all of the recipe's data."""
    corpus = Corpus(folder)
    trained = train_without(corpus, [], seed, "Payoff net")
    return trained.with_scores(_oneshot_scores()) if corpus.bogota and corpus.callaway else trained


def _oneshot_scores() -> dict[str, float]:
    return {
        f"{name.replace('-', '_')}_{metric}": published_score(f"oneshot-{name}", METRICS[metric])
        for name, metric in _ONESHOT_HEADLINES
    }
