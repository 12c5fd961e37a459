"""The whole shipped bundle, trained from the public studies."""

from pathlib import Path

from nextmove.errors import InvalidInputError
from nextmove.models.bundle import Bundle
from nextmove.models.manifest import DEFAULT_MODE
from nextmove_training.bundling import assemble
from nextmove_training.datasets import fetch
from nextmove_training.datasets.repeated_corpus import load_corpus
from nextmove_training.oneshot import shipped as oneshot
from nextmove_training.repeated import shipped as repeated
from nextmove_training.report.experiment import published_score

_HEADLINES = {
    "dbf2011_log_loss": ("repeated-dbf2011", "Log loss"),
    "dbf2011_accuracy": ("repeated-dbf2011", "Accuracy"),
    "dbf2011_calibration_error": ("repeated-dbf2011", "Calibration error"),
    "nv_games_log_loss": ("repeated-nv-games", "Log loss"),
    "dewey_log_loss": ("repeated-dewey", "Log loss"),
}


def train_shipped_bundle(folder: Path, seed: int = 0) -> Bundle:
    """The manifest's scores are the published ones: the recipes', out of sample."""
    if missing := [file.name for file in fetch.FILES if not (folder / file.name).is_file()]:
        raise InvalidInputError(f"{folder} lacks {missing[0]}: run `nextmove data fetch`")
    scores = {name: published_score(*place) for name, place in _HEADLINES.items()}
    moves = repeated.train_shipped(load_corpus(folder), seed).with_scores(scores)
    return assemble(repeated={DEFAULT_MODE: moves}, oneshot=oneshot.train_shipped(folder, seed))
