"""The paper's 10-fold validation of its five classifiers, by its own measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from imblearn.pipeline import Pipeline
from sklearn.metrics import precision_recall_fscore_support

from nextmove_training.fitting.clustering import choose_clusters
from nextmove_training.fitting.progress import with_progress
from nextmove_training.studies.paper.classifiers import Examples, fit, make_pipeline
from nextmove_training.studies.paper.model import move_examples, per_cluster, require_enough
from nextmove_training.studies.paper.observations import Observations

FOLDS = 10
TRAINING_ROWS = 2500
"""The most that one classifier learns from: about the paper's own largest training set."""

MEASURES = ("Precision C", "Recall C", "Precision D", "Recall D", "G-mean", "F1 of D")


@dataclass(frozen=True)
class Guesses:
    """Whether each held-out move was predicted to be C, three ways."""

    pooled: np.ndarray
    whole_record: np.ndarray
    """By the cluster of the player's whole record, which includes the move."""
    forward_only: np.ndarray
    """By the cluster nearest to their rates before the move."""


def cross_validate(
    played: Observations, classifiers: Sequence[str], seed: int
) -> dict[str, Guesses]:
    """At the paper's settings. Clusters, scalers and SMOTE see the training folds alone."""
    guesses = {name: np.empty((3, len(played)), bool) for name in classifiers}
    for held_out in with_progress(played.folds(FOLDS, seed), "Validating the classifiers"):
        training, test = played[~held_out], played[held_out]
        usual = training.usual_state
        moves, state = move_examples(training, usual), test.filled_state(usual)
        sample = moves.at_most(TRAINING_ROWS, seed)
        require_enough(sample, seed)
        clustering = choose_clusters(training.player_rates, seed).clustering
        clusters, k = clustering.assign(training.whole_record), len(clustering.centres)
        for name in classifiers:
            pooled = fit(make_pipeline(name, seed), sample.state, sample.target)
            models = per_cluster(partial(learn, name, seed), pooled, moves, clusters, k)
            guesses[name][:, held_out] = [
                pooled.predict(state),
                models.apply(Pipeline.predict, state, clustering.assign(test.whole_record)),
                models.apply(Pipeline.predict, state, clustering.assign(test.rates_so_far)),
            ]
    return {name: Guesses(*ways) for name, ways in guesses.items()}


def paper_measures(guessed: np.ndarray, cooperated: np.ndarray) -> list[float | None]:
    """MEASURES, the paper's equations 6 to 11. One that divides by zero is None."""
    precision, recall, f1, _ = precision_recall_fscore_support(
        cooperated, guessed, labels=[True, False], zero_division=np.nan
    )
    values = [precision[0], recall[0], precision[1], recall[1], np.sqrt(recall.prod()), f1[1]]
    return [None if np.isnan(value) else float(value) for value in values]


def learn(classifier: str, seed: int, examples: Examples) -> Pipeline | None:
    """The classifier at the paper's settings, or None for too few examples."""
    examples = examples.at_most(TRAINING_ROWS, seed)
    if not examples.suffice(seed):
        return None
    return fit(make_pipeline(classifier, seed), examples.state, examples.target)
