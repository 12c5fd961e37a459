import numpy as np
import pytest

from nextmove.evaluation.report.section import Rate
from nextmove_training.fitting.clustering import Choice, fit_clusters
from nextmove_training.studies.paper import analysis
from nextmove_training.studies.paper.cluster_section import cluster_section
from nextmove_training.studies.paper.observations import observations_of
from tests.support.play import contrarians, log_of, match


def tables_on(play, k):
    observations = observations_of(log_of({name: [match(*each)] for name, each in play.items()}))
    choice = Choice("kmeans", k, fit_clusters(observations.player_rates, "kmeans", k, 0), [])
    tables = cluster_section("Clusters", observations, choice, 0).tables
    return [{row[0]: dict(zip(t.columns, row, strict=True)) for row in t.rows} for t in tables]


def test_rates_are_those_observed_and_blank_where_there_are_none():
    play = {"a": ("DDD", "DCD"), "b": ("DDD", "DDD"), "c": ("CCC", "CDC")}
    rates, long_run = tables_on(play, k=2)
    defectors, cooperators, everyone = (list(row.values())[1:] for row in rates.values())
    assert defectors == [2, 6, Rate(0, 2), None, None, Rate(0, 1), Rate(0, 3)]
    assert cooperators == [1, 3, Rate(1, 1), Rate(1, 1), Rate(1, 1), None, None]
    assert everyone[:3] == [3, 9, Rate(1, 3)]
    assert long_run["defector"]["ALLC"] == 0
    assert long_run["cooperator"]["ALLD"] == pytest.approx(1)


def test_a_long_run_that_turns_on_an_unobserved_rate_is_blank():
    _, long_run = tables_on({"a": ("CCC", "CCC")}, k=1)
    [row] = long_run.values()
    assert (row["ALLC"], row["ALLD"]) == (pytest.approx(1), None)


def test_every_decision_is_counted_once_despite_gaps_and_refusals():
    rates, refusals, _ = tables_on({"a": ("C?DXCD", "CCCCCC")}, k=1)
    [row], [refused] = rates.values(), refusals.values()
    counts = [cell.out_of for cell in row.values() if isinstance(cell, Rate)]
    assert (row["Decisions"], sum(counts), row["C after a gap"]) == (4, 4, Rate(0, 1))
    assert refused["Refused after DC"] == Rate(1, 2)


def test_a_player_who_only_refused_is_not_counted_as_one_who_was_scored():
    clusters, *_ = analysis.analyse(log_of({"a": [match("CD", "CC")], "b": [match("XX", "CC")]}))
    assert clusters.tables[0].column("Players") == [1]


def test_a_sample_says_that_it_is_one(monkeypatch):
    monkeypatch.setattr(analysis, "MOST_DECISIONS", 60)
    clusters, *_ = analysis.analyse(contrarians())
    assert clusters.title == "Clusters: a random 2 of the 24 players"
    assert np.max(clusters.tables[0].column("Players")) == 2
