"""The paper's method on the public studies."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl

from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.repeated.dilemma.strategies import STRATEGIES
from nextmove_training.datasets import repeated as studies
from nextmove_training.datasets import repeated_corpus
from nextmove_training.fitting.clustering import choose_clusters
from nextmove_training.studies.experiment import Experiment
from nextmove_training.studies.paper.analysis import MOST_DECISIONS
from nextmove_training.studies.paper.classifier_section import classifier_section
from nextmove_training.studies.paper.cluster_section import cluster_section
from nextmove_training.studies.paper.comparison import compare
from nextmove_training.studies.paper.importance import (
    LAST_OUTCOME,
    METHODS,
    PAYOFF,
    measure_importance,
)
from nextmove_training.studies.paper.importance_section import importance_section
from nextmove_training.studies.paper.observations import (
    Observations,
    observations_of,
    sample_players,
)
from nextmove_training.studies.paper.strategy_shares import fit_strategy_shares
from nextmove_training.studies.repeated.experiments import dbf2011_folds, dewey_folds

_SEED = 0
_DBF = "Dal Bó and Fréchette 2011"

PUBLISHED_SHARES = {
    (0.5, 32): (0.92, 0, 0, 0.08, 0, 0),
    (0.5, 40): (0.78, 0.08, 0.04, 0.10, 0, 0),
    (0.5, 48): (0.53, 0.07, 0, 0.38, 0.02, 0),
    (0.75, 32): (0.65, 0, 0, 0.35, 0, 0),
    (0.75, 40): (0.11, 0.30, 0.27, 0.33, 0, 0),
    (0.75, 48): (0, 0.08, 0.12, 0.56, 0, 0.24),
}
"""Table 7 of Dal Bó and Fréchette (2011), by continuation probability and reward."""

_STUDIES: dict[str, Callable[[Path], pl.DataFrame]] = {
    _DBF: studies.load_dbf2011,
    "Fudenberg, Rand and Dreber 2012": studies.load_frd2012,
    "Nay and Vorobeychik 2016": studies.load_nv_games,
    "Akata et al.": studies.load_akata,
    "Dewey et al. 2024, experiment 1": partial(studies.load_dewey, experiment=1),
    "Dewey et al. 2024, experiment 2": partial(studies.load_dewey, experiment=2),
}


def _dbf2011(folder: Path) -> Observations:
    return observations_of(studies.load_dbf2011(folder))


def _clusters(folder: Path) -> Section:
    observations = _dbf2011(folder)
    choice = choose_clusters(observations.player_rates, _SEED)
    return cluster_section("Clusters", observations, choice, _SEED).within(_DBF)


def _classifiers(folder: Path) -> Section:
    observations = _dbf2011(folder)
    clustering = choose_clusters(observations.player_rates, _SEED).clustering
    return classifier_section("Five classifiers", observations, clustering, _SEED).within(_DBF)


def _importance(folder: Path) -> Section:
    importance = measure_importance(_dbf2011(folder), _SEED)
    section = importance_section(f"Feature importance: {_DBF}", importance)
    return section.model_copy(update={"findings": ()})  # the payoff claim has them for all studies


def _payoff_claim(folder: Path) -> Section:
    rows: list[list[Cell]] = []
    by_rank = held_out = 0
    for name, load in _STUDIES.items():
        played = observations_of(sample_players(load(folder), MOST_DECISIONS, _SEED))
        found = measure_importance(played, _SEED)
        payoff = found.features.index(PAYOFF)
        weights = [found.weights[payoff, METHODS.index("RF")], found.shuffled_payoff_weight]
        rises = [found.permutation[PAYOFF], found.permutation[LAST_OUTCOME]]
        rows.append([name, found.payoff_standing, found.mean_ranks[payoff], *weights, *rises])
        by_rank += found.payoff_standing != "not first"
        held_out += found.payoff_leads_held_out
    text = (
        f"By the paper's six measures, accumulated payoff is first or joint first in {by_rank} of "
        f"{len(rows)} data sets. By what shuffling costs on held-out players, it is first in "
        f"{held_out}. A random forest gives weight to any column with many values, so its weight "
        "for the same payoffs in random order is shown too."
    )
    columns = ["Study", "Standing", "Mean rank", "RF weight", "RF weight, shuffled"]
    columns += ["Permutation: payoff", "Permutation: last outcome"]
    table = Table(caption="Accumulated payoff in each study", columns=columns, rows=rows)
    return Section(title="Does accumulated payoff matter most?", text=text, tables=[table])


def _strategy_shares(folder: Path) -> Section:
    decisions = studies.load_df2011(folder)
    rows: list[list[Cell]] = []
    for (continuation, reward), published in PUBLISHED_SHARES.items():
        shares, tremble = fit_strategy_shares(decisions.filter(continuation=continuation, R=reward))
        gap = abs(shares - published).max()
        rows.append([f"δ {continuation}, R {reward}", *shares.tolist(), tremble, gap])
    table = Table(
        caption="Maximum-likelihood shares, and their largest gap from the authors' Table 7",
        columns=["Treatment", *STRATEGIES, "Tremble", "Largest gap"],
        rows=rows,
    )
    text = "The late matches of each treatment, explained by six classic strategies."
    return Section(title=f"Strategy shares: {_DBF}", text=text, tables=[table])


EXPERIMENTS = [
    Experiment("paper-clusters", [studies.DBF2011], _clusters),
    Experiment("paper-five-classifiers", [studies.DBF2011], _classifiers),
    Experiment(
        "paper-held-out-dbf2011",
        repeated_corpus.FILES,
        lambda folder: compare(f"The paper's method: {_DBF}", dbf2011_folds(folder)),
    ),
    Experiment(
        "paper-held-out-dewey",
        repeated_corpus.FILES,
        lambda folder: compare("The paper's method: Dewey et al. 2024", dewey_folds(folder)),
    ),
    Experiment("paper-importance", [studies.DBF2011], _importance),
    Experiment("paper-payoff-claim", [*repeated_corpus.FILES, studies.FRD2012], _payoff_claim),
    Experiment("paper-strategy-shares", [studies.DF2011], _strategy_shares),
]
