import numpy as np
import polars as pl
import pytest

from nextmove_training.datasets.repeated import load_df2011
from nextmove_training.studies.paper.experiments import PUBLISHED_SHARES
from nextmove_training.studies.paper.importance import LAST_OUTCOME, PAYOFF, measure_importance
from nextmove_training.studies.paper.observations import observations_of, sample_players
from nextmove_training.studies.paper.strategy_shares import fit_strategy_shares
from nextmove_training.studies.paper.validation import cross_validate, paper_measures
from nextmove_training.studies.simulation.players import Effects
from tests.support.play import contrarians, log_of, match
from tests.support.simulation import simulated_decisions


def test_the_papers_measures_follow_its_confusion_matrix():
    cooperated = np.array([True] * 8 + [False] * 4)
    guessed = np.array([True] * 6 + [False] * 2 + [True] + [False] * 3)
    expected = [6 / 7, 6 / 8, 3 / 5, 3 / 4, 0.75, 2 / 3]
    assert paper_measures(guessed, cooperated) == pytest.approx(expected)


def test_a_measure_of_a_class_that_never_appears_is_left_blank():
    assert paper_measures(np.ones(3, bool), np.ones(3, bool)) == [1, 1, None, None, None, None]


@pytest.mark.parametrize(("players", "unit", "count"), [(60, "session", 3), (20, "player", 10)])
def test_folds_keep_sessions_whole_or_players_where_there_is_one_session(players, unit, count):
    observations = observations_of(simulated_decisions("classic", players=players, rounds=2))
    folds = np.array(observations.folds(10, seed=0))
    groups = getattr(observations, unit)
    assert len(folds) == count
    assert (folds.sum(axis=0) == 1).all()
    assert sum(len(set(groups[fold])) for fold in folds) == len(set(groups))


def test_only_the_whole_record_changes_with_a_later_move():
    before, after = (observations_of(log_of({"a": [match(m, "CDCC")]})) for m in ("CCDC", "CCDD"))
    np.testing.assert_array_equal(before.state, after.state)
    np.testing.assert_array_equal(before.profile, after.profile)
    assert (before.whole_record != after.whole_record).any()


def test_only_clustering_on_the_whole_record_can_predict_a_coin_toss():
    """Each player tosses a coin once, to copy the partner's first moves or to do the opposite."""
    copies = np.random.default_rng(0).random(600) < 0.5
    replies = {True: ("CC", "CD"), False: ("CD", "CC")}
    play = {
        n: list(map(match, replies[each], ("CC", "DC"), strict=False))
        for n, each in enumerate(copies)
    }
    log = log_of(play).with_columns(session=(pl.col("player") < "4").cast(pl.String))
    played = observations_of(log)
    guesses = cross_validate(played, ["dt"], seed=0)["dt"]
    tosses = log.select((pl.col("match") == 0) & (pl.col("round") == 2)).to_series().to_numpy()
    assert (guesses.whole_record == played.cooperated)[tosses].all()
    assert (guesses.forward_only == played.cooperated)[tosses].mean() < 0.6


def test_a_sample_keeps_each_drawn_player_whole():
    sample = sample_players(contrarians(), most=100, seed=0)
    assert sample.group_by("player").len()["len"].to_list() == [32] * 4


@pytest.mark.parametrize(("effect", "matters"), [(4.0, True), (0.0, False)])
def test_permutation_importance_finds_a_payoff_effect_only_where_one_is_planted(effect, matters):
    decisions = simulated_decisions("dissipative", Effects(0, effect, 0), players=40)
    found = measure_importance(observations_of(decisions).played, seed=0)
    assert found.payoff_leads_held_out == matters
    assert (found.permutation[PAYOFF] > found.permutation[LAST_OUTCOME]) == matters
    np.testing.assert_allclose(found.weights.sum(axis=0), 1)
    assert (np.arange(1, 8) == np.sort(found.elimination_ranks, axis=0).T).all()


def test_strategy_shares_count_the_followers_of_each_strategy():
    seen = "CDCCCDDC"
    play = {"a": "DDDDDDDD", "b": "DDDDDDDC", "c": "CCDCCCDD", "d": "CCDDDDDD"}
    shares, tremble = fit_strategy_shares(log_of({k: [match(v, seen)] for k, v in play.items()}))
    assert shares == pytest.approx([0.5, 0, 0.25, 0.25, 0, 0], abs=0.01)
    assert tremble == pytest.approx(1 / 32, abs=0.002)


def test_strategy_shares_match_dal_bo_and_frechettes_table(data_folder):
    decisions = load_df2011(data_folder)
    for (continuation, reward), published in PUBLISHED_SHARES.items():
        shares, _ = fit_strategy_shares(decisions.filter(continuation=continuation, R=reward))
        assert shares == pytest.approx(published, abs=0.02)
