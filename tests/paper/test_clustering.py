import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import adjusted_rand_score

from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.fitting.clustering import (
    METHODS,
    choose_clusters,
    fit_clusters,
    krzanowski_lai,
    rank_scores,
)
from nextmove_training.studies.simulation.players import TYPES

PLANTED = np.arange(120) % len(TYPES)
NOISE = np.random.default_rng(0).normal(0, 0.05, (len(PLANTED), 9))
RATES = (np.array(list(TYPES.values()))[PLANTED] + NOISE).clip(0, 1)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_planted_groups_and_names_them(method):
    clustering = fit_clusters(RATES, method, len(TYPES), seed=0)
    assert adjusted_rand_score(PLANTED, clustering.assign(RATES)) == 1
    assert sorted(name_clusters(clustering.centres)) == sorted(TYPES)


def test_the_rank_score_picks_the_planted_number():
    choice = choose_clusters(RATES, seed=0)
    assert choice.k == len(TYPES)
    tried = [(each.method, each.k) for each in choice.candidates]
    assert tried == [(method, k) for method in METHODS for k in range(2, 11)]
    assert max(each.rank_score for each in choice.candidates) == 36


def test_rank_scores_give_one_point_to_the_worst_and_share_ties():
    assert rank_scores(np.array([[0.1, 5], [0.3, 5], [0.2, 9]])).tolist() == [2.5, 4.5, 5]


def test_krzanowski_lai_compares_the_gain_from_k_with_the_gain_from_one_more():
    # In two dimensions, k times the sum of squares is 100, 40, 30 and 28.
    assert krzanowski_lai(np.array([100, 20, 10, 7]), 2).tolist() == [6, 5]


@pytest.mark.parametrize("rates", [RATES[:1], RATES[:2], RATES[[0] * 50]])
def test_players_too_few_or_too_alike_form_one_cluster(rates):
    assert choose_clusters(rates, seed=0).clustering.shares.tolist() == [1]


@pytest.mark.parametrize("kinds", [2, 3, 4])
def test_players_who_never_stray_from_their_kind_get_a_cluster_for_each(kinds):
    assert choose_clusters(np.tile(RATES[:kinds], (20, 1)), seed=0).k == kinds


@given(arrays(float, st.tuples(st.integers(1, 10), st.just(9)), elements=st.floats(0, 1)))
def test_names_are_unique_words(centres):
    names = name_clusters(centres)
    assert len(set(names)) == len(centres)
    assert all(re.fullmatch("[a-z_]+", name) for name in names)


def test_namesakes_are_told_apart_by_how_they_differ():
    centres = np.array([[0.1, 0.9, after_cd, 0.1, 0.0, 0, 0, 0, 0] for after_cd in (0.7, 0.1)])
    assert name_clusters(centres) == ["forgiving_defector", "strict_defector"]
