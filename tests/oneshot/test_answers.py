import numpy as np
import pytest
from hypothesis import given

from nextmove import limits
from nextmove.bundles.bundle import open_bundle, seal
from nextmove.errors import BundleError, InvalidInputError, TooLargeError
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.model import OneShotModel
from nextmove.oneshot.requests import games_of
from nextmove.oneshot.schema import DistributionRequest
from tests.support.games import (
    MATCHING_PENNIES,
    PRISONERS_DILEMMA,
    games,
    random_games,
    request_for,
)

DILEMMA = request_for(PRISONERS_DILEMMA)


def test_most_people_defect_and_some_cooperate(ask):
    answer = ask(PRISONERS_DILEMMA, row_actions=["C", "D"])
    cooperate, defect = answer["col"]
    assert 0.1 < cooperate < 0.5
    assert answer["best_response"]["row"] == {
        "index": 1,
        "label": "D",
        "expected_payoff": pytest.approx(5 * cooperate + defect),
    }
    assert answer["best_response"]["col"]["label"] is None
    assert answer["notes"] == []
    assert "baselines" not in answer


@given(games())
def test_no_action_pays_more_than_the_best_response(ask, payoffs):
    answer = ask(payoffs)
    values = {"row": payoffs[0] @ answer["col"], "col": answer["row"] @ payoffs[1]}
    for role, best in answer["best_response"].items():
        assert best["expected_payoff"] == pytest.approx(values[role][best["index"]])
        assert best["expected_payoff"] == pytest.approx(values[role].max(), abs=1e-3)


@pytest.mark.parametrize("payoffs", [MATCHING_PENNIES, np.full((2, 3, 2), -7.0)])
def test_with_nothing_to_choose_between_play_is_even_and_the_first_is_best(ask, payoffs):
    answer = ask(payoffs)
    assert answer["row"] == pytest.approx([1 / len(payoffs[0])] * len(payoffs[0]))
    assert [best["index"] for best in answer["best_response"].values()] == [0, 0]


def test_a_player_without_a_choice_leaves_the_other_a_plain_decision(ask):
    answer = ask([[[0, 0, 0]], [[-5, -1, -3]]])
    assert answer["row"] == [1]
    assert answer["col"][1] > 0.7
    assert answer["best_response"]["col"] == {"index": 1, "label": None, "expected_payoff": -1}


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (2, 7), (10, 10), (200, 1), (200, 200)])
def test_an_action_that_is_better_for_both_is_the_most_chosen(ask, shape):
    (payoffs,) = random_games(1, shape)
    payoffs[:, 1] = payoffs.max(axis=1) + 10
    assert np.argmax(ask(payoffs)["row"]) == 1


def test_a_game_of_an_unfamiliar_size_has_a_note(ask):
    (note,) = ask(random_games(1, (6, 6))[0])["notes"]
    assert (note["code"], note["field"]) == ("outside_training_data", "row_payoffs")


@pytest.mark.parametrize(
    ("request_", "field", "cause"),
    [
        ({}, "row_payoffs", "is required"),
        ({"row_payoffs": [[1]]}, "col_payoffs", "is required"),
        ({**DILEMMA, "nfg": ""}, "nfg", "not both"),
        ({**DILEMMA, "row_payoffs": [[1, 2], [3]]}, "row_payoffs[1]", "has length 1"),
        ({**DILEMMA, "col_payoffs": [[1, 2]]}, "col_payoffs", "is 1×2, and row_payoffs is 2×2"),
        ({**DILEMMA, "col_actions": ["C"]}, "col_actions", "2 in all, and has 1"),
    ],
)
def test_a_request_that_is_no_game_is_refused_by_its_place(predictor, request_, field, cause):
    with pytest.raises(InvalidInputError, match=cause) as refusal:
        predictor.predict_distribution_batch([DILEMMA, request_])
    assert refusal.value.field == f"items[1].{field}"


def test_a_batch_is_limited_in_cells_and_in_work_for_baselines():
    largest, widest = (
        DistributionRequest(**request_for(np.zeros((2, rows, limits.ACTIONS)), baselines=True))
        for rows in (limits.ACTIONS, 1)
    )
    assert len(games_of([largest] * 50)) == 50
    with pytest.raises(TooLargeError, match=r"2,000,000 cells.*the first 50 would fit"):
        games_of([largest] * 51)
    with pytest.raises(TooLargeError, match="baselines"):
        games_of([widest] * 200)


def test_a_model_that_reads_other_features_is_refused():
    bundle = open_bundle()
    entry = bundle.manifest.oneshot.model_copy(update={"features": ["mean", "of_a_later_release"]})
    changed = seal(bundle.manifest.model_copy(update={"oneshot": entry}), bundle.contents)
    with pytest.raises(BundleError, match="features"):
        OneShotModel(changed, Runtime("cpu"))
