"""The paper's whole analysis of a log, as sections of a report."""

from collections.abc import Callable

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.evaluation.report.section import Section
from nextmove.files.logs.columns import chosen_by_player
from nextmove_training.fitting.clustering import choose_clusters
from nextmove_training.studies.paper.classifier_section import classifier_section
from nextmove_training.studies.paper.cluster_section import cluster_section
from nextmove_training.studies.paper.importance import measure_importance
from nextmove_training.studies.paper.importance_section import importance_section
from nextmove_training.studies.paper.observations import observations_of, sample_players

MOST_DECISIONS = 50_000


def analyse(decisions: pl.DataFrame, seed: int = 0) -> list[Section]:
    """As in the paper, each mode is analysed apart."""
    return [
        section
        for (mode,), rows in decisions.partition_by("mode", as_dict=True).items()
        if rows.select(chosen_by_player().any()).item()
        for section in _analyse_mode(rows, f", {mode} mode" if mode else "", seed)
    ]


def _analyse_mode(decisions: pl.DataFrame, suffix: str, seed: int) -> list[Section]:
    sample = sample_players(decisions, MOST_DECISIONS, seed)
    if len(sample) < len(decisions):
        suffix += ", for a sample of the players"
    observations = observations_of(sample)
    choice, played = choose_clusters(observations.player_rates, seed), observations.played
    return [
        cluster_section(f"Clusters{suffix}", observations, choice, seed),
        _if_possible(
            f"Classifiers{suffix}",
            lambda title: classifier_section(title, played, choice.clustering, seed),
        ),
        _if_possible(
            f"Feature importance{suffix}",
            lambda title: importance_section(title, measure_importance(played, seed)),
        ),
    ]


def _if_possible(title: str, build: Callable[[str], Section]) -> Section:
    """A pilot's log still gets the rest of its report."""
    try:
        return build(title)
    except InvalidInputError as error:
        return Section(title=title, text=f"Left out: {error}.")
