"""Out-of-sample predictions of the shipped recipe, through the code that serves it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nextmove.evaluation.games.scores import MODEL, Predictions, predict, predict_baselines
from nextmove.files.games.observations import Observation
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.model import OneShotModel
from nextmove_training.datasets.oneshot import InSession, first_play
from nextmove_training.fitting.bundling import assemble
from nextmove_training.fitting.progress import with_progress
from nextmove_training.oneshot.shipped import Corpus, train_without

Fold = list[Observation]


class HeldOut(NamedTuple):
    observations: list[Observation]
    predicted: dict[str, Predictions]
    """By the model and by each baseline."""


def consecutive_blocks(observations: list[Observation], count: int = 5) -> list[Fold]:
    size = len(observations) // count
    return [observations[block * size : (block + 1) * size] for block in range(count)]


def folds_by_game(observations: Sequence[Observation], count: int = 10) -> list[Fold]:
    """A game's fold is its position among the sorted names, modulo `count`."""
    names = sorted({each.name for each in observations})
    fold_of = {name: position % count for position, name in enumerate(names)}
    return [[each for each in observations if fold_of[each.name] == fold] for fold in range(count)]


def folds_by_study(observations: Sequence[Observation]) -> list[Fold]:
    studies = dict.fromkeys(each.source for each in observations)
    return [[each for each in observations if each.source == study] for study in studies]


def folds_by_session(observations: Sequence[InSession], count: int = 5) -> list[Fold]:
    """The first play of each session, whose fold is its number modulo `count`."""
    return [first_play(e for e in observations if e.session % count == n) for n in range(count)]


def cross_validate(corpus: Corpus, folds: Sequence[Fold]) -> HeldOut:
    """Predict each fold from all the rest of the corpus.

    The baselines are fitted to the other folds alone, which suits them best: they have too few
    parameters to serve several populations. With a single fold they are the model's own.
    """
    observations = [each for fold in folds for each in fold]
    predicted: dict[str, Predictions] = defaultdict(list)
    for fold in with_progress(folds, "Payoff net, one fold at a time"):
        model = OneShotModel(assemble(oneshot=train_without(corpus, fold)), Runtime("cpu"))
        predicted[MODEL] += predict(model.play, fold)
        others = corpus.apart_from(fold, among=observations)
        parameters = corpus.baselines.fit(others) if others else model.entry.baselines
        entry = model.entry.model_copy(update={"baselines": parameters})
        for name, predictions in predict_baselines(entry, fold).items():
            predicted[name] += predictions
    return HeldOut(observations, dict(predicted))
