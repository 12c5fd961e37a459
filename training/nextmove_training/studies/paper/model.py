"""The paper's model of a log: clusters of players, and a classifier for each."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from sklearn.neural_network import MLPClassifier

from nextmove.errors import InvalidInputError
from nextmove_training.fitting.clustering import Clustering, choose_clusters
from nextmove_training.studies.paper.classifiers import (
    CLASSIFIERS,
    FEWEST_DECISIONS,
    Calibrated,
    Examples,
    constant,
    fit,
    fit_calibrated,
    tuned_pipeline,
)
from nextmove_training.studies.paper.observations import STATE, Observations, sample_rows

_ASSIGNER_ROWS = 8000


@dataclass(frozen=True)
class PerCluster[ModelT]:
    pooled: ModelT
    models: list[ModelT]
    """The pooled model stands in for a cluster that is too small or of one class."""

    def apply(
        self, answer: Callable[[ModelT, np.ndarray], np.ndarray], state: np.ndarray, of: np.ndarray
    ) -> np.ndarray:
        """Each row's answer from the model of the cluster that `of` gives it."""
        answers = np.empty(len(state))
        for cluster in np.unique(of):
            answers[of == cluster] = answer(self.models[cluster], state[of == cluster])
        return answers


@dataclass(frozen=True)
class PaperModel:
    classifier: str
    clustering: Clustering
    assigner: MLPClassifier | None
    """From a profile so far to the cluster that the whole record will show; None if only one."""
    usual_state: np.ndarray
    reads: list[str]
    """The values of the state that varied in training."""
    cooperate: PerCluster[Calibrated]
    refuse: PerCluster[Calibrated] | None


def fit_paper_model(observations: Observations, classifier: str, seed: int) -> PaperModel:
    if classifier not in CLASSIFIERS:
        raise InvalidInputError(f"must be one of {', '.join(CLASSIFIERS)}", "classifier")
    usual, played = observations.usual_state, observations.played
    moves = move_examples(played, usual)
    require_enough(moves, seed)
    clustering = choose_clusters(observations.player_rates, seed).clustering
    clusters, k = clustering.assign(observations.whole_record), len(clustering.centres)
    refuse = None
    if observations.refused.any():
        offers = Examples(
            observations.filled_state(usual), observations.refused, observations.player
        )
        refuse = fit_classifiers(classifier, offers, clusters, k, seed)
    return PaperModel(
        classifier=classifier,
        clustering=clustering,
        assigner=_fit_assigner(observations, clusters, seed) if k > 1 else None,
        usual_state=usual,
        reads=list(compress(STATE, moves.varies)),
        cooperate=fit_classifiers(classifier, moves, clusters[~observations.refused], k, seed),
        refuse=refuse,
    )


def move_examples(played: Observations, usual: np.ndarray) -> Examples:
    """Each state and whether the player cooperated, with `usual` for missing values."""
    return Examples(played.filled_state(usual), played.cooperated, played.player)


def require_enough(moves: Examples, seed: int) -> None:
    """Refuse too few moves for the paper's classifiers."""
    if not moves.suffice(seed):
        cooperated = int(moves.target.sum())
        raise InvalidInputError(
            f"the paper's classifiers need {FEWEST_DECISIONS} moves to learn from, with C and D "
            f"each played often by several players, and have {cooperated} C and "
            f"{len(moves.target) - cooperated} D from {len(np.unique(moves.player))} player(s)"
        )


def fit_classifiers(
    classifier: str, examples: Examples, clusters: np.ndarray, k: int, seed: int
) -> PerCluster[Calibrated]:
    """Calibrated classifiers, with the settings that a search on the pooled examples finds."""
    pipeline, most = tuned_pipeline(classifier, examples, seed), CLASSIFIERS[classifier].most_rows

    def learn(members: Examples) -> Calibrated | None:
        members = members.at_most(most, seed)
        return fit_calibrated(pipeline, members, seed) if members.suffice(seed) else None

    return per_cluster(learn, learn(examples) or constant(examples.target), examples, clusters, k)


def per_cluster[ModelT](
    learn: Callable[[Examples], ModelT | None],
    pooled: ModelT,
    examples: Examples,
    clusters: np.ndarray,
    k: int,
) -> PerCluster[ModelT]:
    """`learn` answers None where its examples do not suffice."""
    own = (learn(examples.take(clusters == cluster)) for cluster in range(k))
    return PerCluster(pooled, [pooled if model is None else model for model in own])


def _fit_assigner(observations: Observations, clusters: np.ndarray, seed: int) -> MLPClassifier:
    """Learning from partial records is what spreads a newcomer over the clusters."""
    sampled = sample_rows(len(observations), _ASSIGNER_ROWS, seed)
    rows = np.concatenate([observations.first_rows, sampled])
    network = MLPClassifier((16,), solver="lbfgs", alpha=1.0, max_iter=100, random_state=seed)
    return fit(network, observations.profile[rows], clusters[rows])
