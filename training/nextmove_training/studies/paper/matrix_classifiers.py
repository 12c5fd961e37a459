"""The paper's five classifiers in games that are no dilemma, pooled and for each cluster.

They answer yes or no, so each is asked of every action whether the player will take it. The guess
is the action with the highest score.
"""

from functools import partial
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.evaluation.moves.matrix_replay import chosen_in_matrix, replay_matches, seat_of
from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.files.logs.columns import player_numbers
from nextmove.repeated.matrix.career import RATES
from nextmove.repeated.matrix.cues import CUES
from nextmove.repeated.matrix.features import FEATURES, TRAITS
from nextmove_training.fitting.clustering import choose_clusters
from nextmove_training.fitting.progress import with_progress
from nextmove_training.studies.paper.classifier_section import WAYS
from nextmove_training.studies.paper.classifiers import (
    CLASSIFIERS,
    FEWEST_DECISIONS,
    Examples,
    score,
)
from nextmove_training.studies.paper.cluster_choice import Grouping
from nextmove_training.studies.paper.model import per_cluster
from nextmove_training.studies.paper.observations import deal, sample_rows
from nextmove_training.studies.paper.validation import TRAINING_ROWS, learn

_FOLDS = 4
_MOST_ACTIONS = 30_000
"""Over all decisions. A larger log is sampled."""
_CUES = [CUES.index(name) for name in ("own_last", "reply_last", "outguess_last")]
_RESULTS = [FEATURES.index(name) for name in ("after_win", "after_loss")]
_PAYOFFS = [TRAITS.index(name) for name in ("mean", "safety")]
_TEXT = (
    "Each classifier is asked of every action whether the player will take it, from seven values: "
    "whether it is their last move, the best reply to their partner's last, or the best reply to "
    "the reply to their own; whether they last won or lost; and its mean and worst payoffs. Its "
    "guess is the action that it scores highest, and a tie shares the credit. There are up to "
    f"{_FOLDS} folds of whole players, and a cluster that is too small uses the pooled classifier."
    "\n\nA player's whole record contains the move being predicted, so clustering on it flatters "
    "the result. Forward-only clusters use earlier rounds alone, as a live service must."
)


class _Options(NamedTuple):
    """A row for each action of each decision."""

    examples: Examples
    decision: np.ndarray
    rates_so_far: np.ndarray

    @classmethod
    def of(cls, decisions: pl.DataFrame, seed: int) -> Self:
        chosen = np.flatnonzero(decisions.select(chosen_in_matrix()).to_series().to_numpy())
        players, parts = player_numbers(decisions), []
        wanted = np.zeros(len(decisions), bool)
        wanted[chosen[sample_rows(len(chosen), _MOST_ACTIONS // _widest(decisions), seed)]] = True
        for match, inputs, _ in replay_matches(decisions):
            at, action = np.nonzero(wanted[match.rows, None].repeat(len(match.seat.labels), 1))
            features, rows = inputs.features[at], match.rows[at]
            cues, traits = inputs.cues[at, action], inputs.traits[at, action]
            state = np.hstack([cues[:, _CUES], features[:, _RESULTS], traits[:, _PAYOFFS]])
            taken = match.moves[at] == action
            parts.append((state, taken, players[rows], rows, features[:, : len(RATES)]))
        *examples, rows, rates = map(np.concatenate, zip(*parts, strict=True))
        return cls(Examples(*examples), np.unique(rows, return_inverse=True)[1], rates)


def matrix_classifier_section(
    title: str, decisions: pl.DataFrame, grouping: Grouping, seed: int
) -> Section:
    """`grouping` is of the players of `decisions`."""
    options = _Options.of(decisions, seed)
    hits = _cross_validate(options, grouping.rates, seed)
    movers = options.examples.player[options.examples.target]
    overall: list[list[Cell]] = [
        [label, *(float(each[way].mean()) for each in hits.values())]
        for way, label in enumerate(WAYS.values())
    ]
    by_cluster: list[list[Cell]] = [
        [name, *(float(each[1, members[movers]].mean()) for each in hits.values())]
        for name, members in grouping.members.items()
        if name in grouping.names and members[movers].any()
    ]
    names = [name.upper() for name in hits]
    caption = "Accuracy of each cluster's own classifiers, clustered on the whole record"
    return Section(
        title=title,
        text=f"{len(movers):,} moves. {_TEXT}",
        tables=[
            Table(caption="Accuracy of each classifier", columns=["Models", *names], rows=overall),
            Table(caption=caption, columns=["Cluster", *names], rows=by_cluster),
        ],
    )


def _cross_validate(options: _Options, rates: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """Each classifier's hits [WAYS, decisions]. Clusters and SMOTE see the training folds alone."""
    examples = options.examples
    scores = {name: np.empty((len(WAYS), len(examples.target))) for name in CLASSIFIERS}
    for held_out in with_progress(
        deal(examples.player, _FOLDS, seed), "Validating the classifiers"
    ):
        training, test = examples.take(~held_out), examples.take(held_out)
        if not training.at_most(TRAINING_ROWS, seed).suffice(seed):
            raise InvalidInputError(
                f"the paper's classifiers need {FEWEST_DECISIONS} moves by several players"
            )
        clustering = choose_clusters(rates[np.unique(training.player)], seed).clustering
        clusters, count = clustering.assign(rates), len(clustering.centres)
        so_far = clustering.assign(options.rates_so_far[held_out].astype(np.float64))
        for name in CLASSIFIERS:
            fit = partial(learn, name, seed)
            models = per_cluster(fit, fit(training), training, clusters[training.player], count)
            scores[name][:, held_out] = [
                score(models.pooled, test.state),
                models.apply(score, test.state, clusters[test.player]),
                models.apply(score, test.state, so_far),
            ]
    return {name: np.array([_hits(way, options) for way in ways]) for name, ways in scores.items()}


def _hits(scores: np.ndarray, options: _Options) -> np.ndarray:
    """For each decision, the share of the top-scoring actions that is the one taken."""
    starts = np.flatnonzero(np.diff(options.decision, prepend=-1))
    is_top = scores == np.maximum.reduceat(scores, starts)[options.decision]
    return is_top[options.examples.target] / np.bincount(options.decision, is_top)


def _widest(decisions: pl.DataFrame) -> int:
    return max(len(seat_of(text).labels) for text in decisions["matrix"].unique())
