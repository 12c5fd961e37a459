"""The whole shipped bundle, trained from the public studies."""

from pathlib import Path

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DEFAULT_MODE, OneShotEntry
from nextmove.errors import InvalidInputError
from nextmove.evaluation.games.scores import METRICS
from nextmove_training.datasets import fetch
from nextmove_training.datasets.repeated_corpus import load_corpus
from nextmove_training.dilemma import shipped as repeated
from nextmove_training.fitting.bundling import Trained, assemble
from nextmove_training.oneshot.shipped import Corpus, train_without
from nextmove_training.studies.experiment import published_score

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
    ("bogota", "log_loss"),
    ("new-studies", "log_loss"),
)


def train_shipped_bundle(folder: Path, seed: int = 0) -> Bundle:
    """The manifest's scores are the published ones: the recipes', out of sample."""
    if missing := [file.name for file in fetch.FILES if not (folder / file.name).is_file()]:
        raise InvalidInputError(f"{folder} lacks {missing[0]}: run `nextmove data fetch`")
    scores = {name: published_score(*place) for name, place in _DILEMMA_HEADLINES.items()}
    moves = repeated.train_shipped(load_corpus(folder), seed).with_scores(scores)
    return assemble(repeated={DEFAULT_MODE: moves}, oneshot=_train_oneshot(folder, seed))


def _train_oneshot(folder: Path, seed: int = 0) -> Trained[OneShotEntry]:
    """With the scores that are published for the recipe, if it had all of the recipe's data."""
    corpus = Corpus(folder)
    trained = train_without(corpus, [], seed, "Payoff net")
    return trained.with_scores(_oneshot_scores()) if corpus.bogota else trained


def _oneshot_scores() -> dict[str, float]:
    return {
        f"{name.replace('-', '_')}_{metric}": published_score(f"oneshot-{name}", METRICS[metric])
        for name, metric in _ONESHOT_HEADLINES
    }
