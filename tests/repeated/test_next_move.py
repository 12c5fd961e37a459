import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError, TooLargeError
from tests.support.play import GAME, match, requests


@pytest.fixture
def p(predictor):
    return lambda **request: predictor.predict_move(request)["p_cooperate"]


def test_people_keep_up_mutual_cooperation_and_mutual_defection(p):
    assert p(history=match("CCC", "CCC")) > 0.9
    assert p(history=match("DDD", "DDD")) < 0.1


def test_a_players_past_openings_predict_the_next(p):
    assert p(earlier=[match("CC", "CC")] * 10, game=GAME) > 0.9
    assert p(earlier=[match("DD", "CD")] * 10, game=GAME) < 0.1


def test_a_long_match_reveals_a_player_who_alternates(p):
    assert p(history=match("CD" * 100, "DC" * 100)) > 0.88
    assert p(history=match("DC" * 100, "CD" * 100)) < 0.12


def test_a_long_record_outweighs_what_most_people_do_after_mutual_defection(p):
    assert p(history=match("CD", "DD")) < 0.3
    assert p(history=match("CD" * 100, "D" * 200)) > 0.6


def test_cooperation_unravels_at_a_known_last_round(p):
    history = match("C" * 9, "C" * 9)
    assert p(history=history, game={"rounds": 10}) < p(history=history, game={"rounds": 200}) - 0.2


def test_a_generous_game_draws_more_cooperation(p):
    def opening(reward):
        payoffs = {"R": reward, "S": 12, "T": 50, "P": 25}
        return p(game={"payoffs": payoffs, "continuation": 0.75})

    assert opening(48) > opening(32) + 0.2


def test_the_currency_does_not_matter(p):
    cents = {name: 100 * payoff - 7 for name, payoff in GAME["payoffs"].items()}
    play = {"history": match("CD", "DD"), "earlier": [match("CCD", "CDC")]}
    assert p(**play, game=GAME | {"payoffs": cents}) == pytest.approx(p(**play, game=GAME))


def test_moves_may_be_spelled_several_ways(p):
    plain = p(history=match("CDC", "CCD"))
    assert p(history=match("cdc", ["C", "c", "D"])) == plain
    assert p(history=match(list("CDC"), [1, 1.0, 0])) == plain
    assert p(history={"player": "CD"}) == p(history=match("CD", "??"))


def test_a_time_out_says_less_than_a_chosen_defection(p):
    moves = ("CCCCD", "CCCCC")
    assert p(history=match(*moves, automated=[5])) > p(history=match(*moves)) + 0.2


def test_an_unknown_past_is_not_a_newcomer(p):
    assert p(game=GAME) != p(game=GAME, earlier=[])
    assert p(game=GAME, matches_played=0) == p(game=GAME, earlier=[])


def test_each_cluster_plays_in_its_own_way(predictor):
    names = predictor.assign_cluster({})["cluster"]["probabilities"]
    answers = {name: predictor.predict_move(cluster=name, game=GAME) for name in names}
    assert all(each["cluster"]["probabilities"][name] == 1 for name, each in answers.items())
    openings = {name: each["p_cooperate"] for name, each in answers.items()}
    assert min(openings, key=openings.get) == "defector"
    assert max(openings.values()) - openings["defector"] > 0.3


@given(st.lists(requests, min_size=1, max_size=5))
def test_a_batch_gives_the_answers_of_single_requests(predictor, items):
    for request, batched in zip(items, predictor.predict_move_batch(items), strict=True):
        single = predictor.predict_move(request)
        assert 0 < single["p_cooperate"] < 1
        assert batched["p_cooperate"] == pytest.approx(single["p_cooperate"], abs=1e-5)
        assert batched["notes"] == single["notes"]
        assert sum(single["cluster"]["probabilities"].values()) == pytest.approx(1, abs=1e-5)


def test_one_seed_gives_the_predicted_frequencies_over_a_whole_game(predictor):
    items = [
        {"history": match("?" * played, "?" * played), "matches_played": finished, "seed": 7}
        for finished in range(200)
        for played in range(20)
    ]
    answers = predictor.predict_move_batch(items)
    sampled = np.array([each["sampled_move"] == "C" for each in answers])
    surprise = sampled - np.array([each["p_cooperate"] for each in answers])
    assert abs(surprise.mean()) < 0.025
    assert abs(np.corrcoef(surprise[1:], surprise[:-1])[0, 1]) < 0.05
    assert predictor.predict_move_batch(items) == answers


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"history": match("CC", "C")}, "history.partner"),
        ({"earlier": [match("C", "C"), match("C", "C", automated=[2])]}, "earlier[1].automated"),
        ({"history": match("CC", "CC"), "game": {"rounds": 2}}, "history"),
        ({"game": {"rounds": 2, "continuation": 0.5}}, "game.rounds"),
        ({"context": {"accumulated_payoff": 1}}, "context.accumulated_payoff"),
        ({"earlier": [match("C", "C")], "matches_played": 0}, "matches_played"),
        ({"cluster": "saint"}, "cluster"),
    ],
)
def test_a_request_that_contradicts_itself_is_refused(predictor, request_, field):
    with pytest.raises(InvalidInputError) as refusal:
        predictor.predict_move(request_)
    assert refusal.value.field == field
    with pytest.raises(InvalidInputError) as refusal:
        predictor.predict_move_batch([{}, request_])
    assert refusal.value.field == f"items[1].{field}"


def test_the_limit_on_rounds_counts_every_match(p):
    half = match("C" * 50_000, "C" * 50_000)
    assert p(earlier=[half], history=half) > 0.9
    with pytest.raises(TooLargeError, match="100,000 rounds"):
        p(earlier=[half, half], history=match("C", "C"))


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({"game": GAME, "history": match("C", [0.5]), "context": {"neighbors": 4}}, []),
        ({"game": GAME, "earlier": [match("C", "C", game=GAME)]}, []),
        ({"context": {"time_resource": 0.5}}, [("unused_input", "context.time_resource")]),
        ({"earlier": [match("C", "C", game=GAME)]}, [("unused_input", "earlier[0].game")]),
        ({"game": GAME | {"mode": "classic"}}, [("unused_input", "game.mode")]),
        ({"context": {"neighbors": 500}}, [("outside_training_data", "context.neighbors")]),
        ({"game": {"noise": 0.4}}, [("outside_training_data", "game.noise")]),
        ({"history": match("CX", "C?")}, [("outside_training_data", "history")]),
        (
            {"game": {"payoffs": {"R": 5, "S": 0, "T": 3, "P": 1}}, "cluster": "defector"},
            [("outside_training_data", "game.payoffs")],
        ),
    ],
)
def test_no_input_is_silently_ignored(predictor, request_, expected):
    notes = predictor.predict_move(request_)["notes"]
    assert [(note["code"], note["field"]) for note in notes] == expected


def test_a_stand_in_takes_its_own_moves_as_chosen(p):
    history = match("CDDD", "CCCC")
    flagged = history | {"automated": [2, 3, 4]}
    assert p(history=flagged, stand_in=True) == p(history=history)
    assert p(history=flagged, stand_in=False) == p(history=flagged) > p(history=history)


def test_the_smallest_payoffs_are_a_game_like_any_other(p):
    def only_temptation(amount):
        return p(game={"payoffs": {"R": 0, "S": 0, "T": amount, "P": 0}})

    assert only_temptation(5e-324) == only_temptation(1)
