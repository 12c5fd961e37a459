import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.bundles.bundle import open_bundle
from nextmove.evaluation.moves.replay import features_of, predict_decisions, profiles_of
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.features import FEATURES
from nextmove.repeated.dilemma.model import DilemmaModel
from tests.support.play import GAME, contrarians, log_of, match, matches, validated

careers = st.lists(matches(fewest=1), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def model():
    return DilemmaModel(open_bundle(), Runtime("cpu"))


def before(played, index):
    """A match as it stood before its round `index`, counted from 0."""
    cut = {side: moves[:index] for side, moves in played.items()}
    return cut | {"automated": [n for n in played.get("automated", ()) if n <= index]}


@given(careers)
def test_a_log_gives_the_predictions_of_the_requests_that_it_implies(model, career):
    log = log_of({"a": career}).with_columns(**GAME["payoffs"], continuation=0.75)
    requests = [
        {"earlier": career[:number], "history": before(played, index), "game": GAME}
        for number, played in enumerate(career)
        for index in range(len(played["player"]))
    ]
    served, scored = model.predict(validated(*requests)), predict_decisions(log, model)
    expected = [answer["p_cooperate"] for answer in served]
    assert scored["p_cooperate"].to_list() == pytest.approx(expected, abs=1e-5)


@given(careers, st.data())
def test_changing_a_later_round_never_changes_an_earlier_prediction(model, career, data):
    log = log_of({"a": career, "b": career})
    row = data.draw(st.integers(0, len(log) - 1))
    later = pl.int_range(pl.len()) >= row
    changed = log.with_columns(
        pl.when(later).then(pl.lit(letter)).otherwise(column).alias(column)
        for column in ("move", "partner_move", "move_realized")
        for letter in [data.draw(st.sampled_from("CDX?"))]
    )
    np.testing.assert_array_equal(features_of(changed)[: row + 1], features_of(log)[: row + 1])
    assert predict_decisions(changed, model)[: row + 1].equals(
        predict_decisions(log, model)[: row + 1]
    )


def test_a_players_features_do_not_depend_on_where_they_are_in_the_log():
    log = contrarians(players=80).filter(pl.col("round") < 8)
    alone = [features_of(rows) for rows in log.partition_by("player")]
    np.testing.assert_array_equal(features_of(log), np.concatenate(alone))
    assert profiles_of(log)["decisions"].to_list() == [28] * 80


def test_a_skipped_round_counts_as_unrecorded():
    whole = log_of({"a": [match("C?DC", "C?CC")]})
    skipping = whole.filter(pl.col("move") != "?")
    np.testing.assert_array_equal(features_of(skipping), features_of(whole)[[0, 2, 3]])


def test_the_balance_follows_from_the_moves_and_the_mode():
    log = log_of({"a": [match("CD", "CC"), match("CC", "DC")]}).with_columns(
        mode=pl.lit("dissipative")
    )
    stated = log.with_columns(accumulated_payoff=pl.Series([5.0, 4.6, 6.2, 3.2]))
    balance = FEATURES.index("accumulated_payoff")
    assert features_of(log)[:, balance] == pytest.approx(features_of(stated)[:, balance])
    assert features_of(log)[:, balance].argsort().tolist() == [3, 1, 0, 2]


def test_hindsight_is_the_prediction_that_was_made_a_round_ago(model):
    (then,) = model.predict(validated({"history": match("CC", "CD"), "game": GAME}))
    (result,) = model.hindsight(validated({"history": match("CCD", "CDD"), "game": GAME}))
    baseline = model.classifiers_for(None).entry.memory_one[2]
    assert result == (then["p_cooperate"], baseline, False)


@pytest.mark.parametrize(
    "request_",
    [
        {},
        {"history": match("C?", "CC")},
        {"history": match("CX", "CC")},
        {"history": match("CD", "CC", automated=[2])},
        {"history": match("CD", "CC"), "monitor": False},
        {"history": match("CD", "CC"), "context": {"neighbors": 3}},
    ],
)
def test_hindsight_skips_what_would_not_be_a_fair_test(model, request_):
    skipped, kept = model.hindsight(validated(request_, {"history": match("C", "C")}))
    assert skipped is None
    assert kept.cooperated
