"""The paper's whole analysis of a log of dilemmas, as sections of a report."""

from collections.abc import Callable

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.evaluation.report.section import Section
from nextmove.files.logs.columns import PLAYER, chosen_by_player
from nextmove_training.fitting.clustering import choose_clusters
from nextmove_training.studies.paper.classifier_section import classifier_section
from nextmove_training.studies.paper.cluster_section import cluster_section
from nextmove_training.studies.paper.importance import measure_importance
from nextmove_training.studies.paper.importance_section import importance_section
from nextmove_training.studies.paper.observations import observations_of, sample_players

MOST_DECISIONS = 50_000


def analyse(decisions: pl.DataFrame, seed: int = 0, scope: str = "") -> list[Section]:
    """As in the paper, each mode is analysed apart, on the players who chose a move in it.

    `scope` names the rows that have no mode, where they are only a part of a log.
    """
    scorable = decisions.filter(chosen_by_player().any().over(*PLAYER, "mode"))
    return [
        section
        for (mode,), rows in scorable.partition_by("mode", as_dict=True).items()
        for section in _analyse_mode(rows, f"{mode} mode" if mode else scope, seed)
    ]


def _sampled(part: str, sample: pl.DataFrame, decisions: pl.DataFrame) -> str:
    """The scope of an analysis of `sample`, which was drawn from `part` of a log."""
    drawn, everyone = (each.n_unique(PLAYER) for each in (sample, decisions))
    if drawn == everyone:
        return part
    return " in ".join(filter(None, [f"a random {drawn:,} of the {everyone:,} players", part]))


def if_possible(title: str, build: Callable[[str], Section]) -> Section:
    """A pilot's log still gets the rest of its report."""
    try:
        return build(title)
    except InvalidInputError as error:
        return Section(title=title, text=f"Left out: {error}.")


def _analyse_mode(decisions: pl.DataFrame, mode: str, seed: int) -> list[Section]:
    sample = sample_players(decisions, MOST_DECISIONS, seed)
    observations = observations_of(sample)
    choice, played = choose_clusters(observations.player_rates, seed), observations.played
    sections = [
        cluster_section("Clusters", observations, choice, seed),
        if_possible(
            "Classifiers", lambda title: classifier_section(title, played, choice.clustering, seed)
        ),
        if_possible(
            "Feature importance",
            lambda title: importance_section(title, measure_importance(played, seed)),
        ),
    ]
    scope = _sampled(mode, sample, decisions)
    return [section.within(scope) for section in sections]
