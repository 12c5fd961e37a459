"""The game picks the model, whatever its spelling; and what is refused."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from nextmove import Predictor, limits
from nextmove.errors import InvalidInputError, TooLargeError
from tests.formats.test_released_formats import BUNDLES
from tests.support.games import PRISONERS_DILEMMA, random_games, request_for
from tests.support.matrix import RPS, STAG, THROWS, against_chance, throws
from tests.support.play import GAME, match, matches


@pytest.mark.parametrize(
    ("row_step", "col_step", "role"), list(product([1, -1], [1, -1], ["row", "col"]))
)
def test_a_dilemma_gets_the_same_answers_as_a_matrix_in_any_order(
    predictor, row_step, col_step, role
):
    # The labels say the opposite of the payoffs, and the payoffs decide.
    labels = {"row_actions": ["D", "C"][::row_step], "col_actions": ["D", "C"][::col_step]}
    game = request_for(
        PRISONERS_DILEMMA[:, ::row_step, ::col_step], role=role, continuation=0.75, **labels
    )
    swap = str.maketrans("CD", "DC")
    own, seen = "CCDC", "CDDC"
    plain = predictor.predict_move(
        game=GAME, history=match(own, seen), earlier=[match("D?", "DC")], seed=5
    )
    history = match(list(own.translate(swap)), list(seen.translate(swap)))
    answer = predictor.predict_move(
        game=game, history=history, earlier=[match(["C", None], ["C", "D"])], seed=5
    )
    assert answer == plain | {
        "probabilities": {name.translate(swap): p for name, p in plain["probabilities"].items()},
        **{name: plain[name].translate(swap) for name in ("move", "sampled_move")},
    }
    advice = predictor.recommend_move(
        game=game, history={"human": history["player"], "bot": history["partner"]}
    )
    expected = predictor.recommend_move(game=GAME, history={"human": own, "bot": seen})
    assert advice["values"] == {name.translate(swap): v for name, v in expected["values"].items()}
    assert advice["move"] == expected["move"].translate(swap)


def test_every_spelling_of_a_matrix_gets_the_same_answer(predictor):
    payoffs = np.array([[[4.0, 0], [3, 3]], [[4, 3], [0, 3]]])
    spellings = [
        ({"name": "stag_hunt"}, match(["stag", "hare"], ["hare", None])),
        (request_for(payoffs), match([0, "1"], [1, None])),
        ({"nfg": 'NFG 1 R "" { "a" "b" } { 2 2 } 4 4 3 0 0 3 3 3'}, match([0, 1], [1, None])),
        ({"payoffs": {"R": 4, "S": 0, "T": 3, "P": 3}}, match("cD", "D?")),
        ({"payoffs": {"R": 4, "S": 0, "T": 3, "P": 3}}, match(["C", "D"], [0.25, "X"])),
    ]
    answers = predictor.predict_move_batch(
        {"game": game, "history": each} for game, each in spellings
    )
    for answer in answers:
        assert list(answer["probabilities"].values()) == pytest.approx(
            list(answers[0]["probabilities"].values())
        )
    assert ["p_cooperate" in answer for answer in answers] == [False] * 3 + [True] * 2
    assert [note["field"] for note in answers[-1]["notes"]] == ["history", "history.partner"]


def test_a_request_with_no_game_is_decided_by_its_latest_match(predictor):
    earlier = [match("CC", "CD"), against_chance(THROWS) | {"game": RPS}]
    assert list(predictor.predict_move(earlier=earlier)["probabilities"]) == THROWS
    assert "favourite" in predictor.assign_cluster(earlier=earlier)["profile"]
    later = [*earlier, match("C", "C", game=GAME)]
    assert list(predictor.predict_move(earlier=later)["probabilities"]) == ["C", "D"]


def test_an_earlier_match_with_a_game_of_its_own_inherits_no_role(predictor):
    game, played = {"name": "matching_pennies"}, match(["heads"] * 8, ["heads", "tails"] * 4)

    def profile(**own):
        return predictor.assign_cluster(game=game | {"role": "col"}, earlier=[played | own])[
            "profile"
        ]

    assert profile() == profile(game=game | {"role": "col"}) != profile(game=game)


@given(dilemma=matches(), other=matches())
def test_dilemmas_and_other_games_share_a_memory_and_neither_spoils_the_other(
    predictor, dilemma, other
):
    dilemmas = [dilemma | {"game": GAME}]
    others = [other | {"game": STAG}, against_chance(throws(9)) | {"game": RPS}]
    first = predictor.assign_cluster(earlier=[others[0], *dilemmas])["memory"]
    memory = predictor.assign_cluster(memory=first, earlier=others[1:])["memory"]
    for game, history, own in [
        (GAME, match("C", "D"), dilemmas),
        (RPS, against_chance(THROWS), others),
    ]:
        now = {"game": game, "history": history}
        pasts = [{"earlier": own}, {"earlier": others + dilemmas}, {"memory": memory}]
        alone, *together = (predictor.predict_move(now | past)["probabilities"] for past in pasts)
        assert together == [alone, alone]


def test_matches_folded_in_without_a_game_inform_any_payoffs(predictor):
    def opening(moves):
        memory = predictor.assign_cluster(earlier=[match(moves * 5, "CDCDC")] * 8)["memory"]
        return predictor.predict_move(game=STAG, memory=memory)["p_cooperate"]

    assert opening("C") > opening("D") + 0.2


def test_a_bundle_with_no_matrix_model_keeps_its_ways_and_the_same_memory(predictor):
    old = Predictor(BUNDLES["shipped"], device="cpu")
    earlier = [
        match("DDD", "CDD", game=STAG),
        match("CC", "CC"),
        against_chance(THROWS) | {"game": RPS},
    ]
    memory = predictor.assign_cluster(game=GAME, earlier=earlier)["memory"]
    assert old.assign_cluster(game=GAME, earlier=earlier)["memory"] == memory
    remembered, in_full, without = (
        old.predict_move(game=STAG, **past)["p_cooperate"]
        for past in ({"memory": memory}, {"earlier": earlier[:2]}, {"earlier": earlier[1:2]})
    )
    assert remembered == in_full != without
    with pytest.raises(InvalidInputError, match="no model of other repeated games"):
        old.predict_move(game=RPS)


@pytest.mark.parametrize(
    "damage",
    [
        lambda m: m[:-9],
        lambda m: m[: m.rindex(".")],
        lambda m: m[:9] + "!" + m[10:],
        lambda m: m + "..",
    ],
)
def test_a_damaged_memory_of_several_games_is_refused(predictor, damage):
    memory = predictor.assign_cluster(game=STAG, earlier=[match("CD", "DD")])["memory"]
    with pytest.raises(InvalidInputError, match="memory: is damaged"):
        predictor.predict_move(game=GAME, memory=damage(memory))


def test_a_profile_stands_for_its_matches_and_a_cluster_can_be_forced(predictor):
    answer = predictor.assign_cluster(game=RPS, history=against_chance(["rock"] * 31))
    assert answer["profile"]["favourite"] == pytest.approx(
        {"rate": 1, "chance": 1 / 3, "observations": 30}
    )
    assert answer["profile"]["switch_back"]["observations"] == 0
    assert answer["strategies"]["other"] == 1
    again = predictor.assign_cluster(profile=answer["profile"])["cluster"]
    assert again["probabilities"] == pytest.approx(answer["cluster"]["probabilities"], abs=1e-5)
    now = {"game": RPS, "history": against_chance(["rock"] * 2)}
    forced = {name: predictor.predict_move(now, cluster=name) for name in again["probabilities"]}
    assert all(each["cluster"]["name"] == name for name, each in forced.items())
    assert (
        forced[again["name"]]["probabilities"]["rock"]
        != forced["restless"]["probabilities"]["rock"]
    )


def test_sampled_moves_repeat_and_follow_the_probabilities(predictor):
    requests = [
        {"game": RPS, "history": against_chance(["rock"] * 3), "seed": n} for n in range(2000)
    ]
    answers = predictor.predict_move_batch(requests)
    shares = {move: n / 2000 for move, n in Counter(a["sampled_move"] for a in answers).items()}
    assert shares == pytest.approx(answers[0]["probabilities"], abs=0.04)
    assert predictor.predict_move(requests[7])["sampled_move"] == answers[7]["sampled_move"]


def test_a_batch_may_mix_games_and_gives_back_each_id(predictor):
    games = [RPS, GAME, {"name": "prisoners_dilemma"}, STAG, {"name": "chicken"}, RPS]
    requests = [{"game": game, "id": n, "memory": None} for n, game in enumerate(games)]
    answers = predictor.predict_move_batch(requests)
    assert [answer["id"] for answer in answers] == list(range(6))
    for request, answer in zip(requests, answers, strict=True):
        assert predictor.predict_move(request)["probabilities"] == pytest.approx(
            answer["probabilities"], abs=1e-6
        )


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (
            {"history": match(["rock", "Papper"], ["rock"] * 2)},
            "history.player[1]: 'Papper' is not one of the moves 'rock', 'paper', "
            "'scissors'; did you mean 'paper'?",
        ),
        (
            {"earlier": [match([], []), match(["rock"], [0])]},
            "earlier[1].partner[0]: 0 is not one of",
        ),
        (
            {"history": match(["rock"], [])},
            "history.partner: has 0 moves, but the other side has 1",
        ),
        ({"history": match(["rock"], ["rock"], automated=[2])}, "history.automated: names round 2"),
        (
            {"game": RPS | {"rounds": 1}, "history": match(["rock"], ["rock"])},
            "history: has reached",
        ),
        ({"game": RPS | STAG}, "game.payoffs: give the game as `payoffs` or with `name`, not both"),
        ({"game": RPS | {"nfg": ""}}, "game.nfg: give the game as nfg or by name, not both"),
        ({"game": RPS | {"row_payoffs": [[1]]}}, "game.name: give the game as name or as payoff"),
        ({"game": {"name": "stag hunt"}}, "did you mean 'stag_hunt'?"),
        ({"game": RPS | {"row_actions": ["a", "b", "a"]}}, "2 actions are called 'a'"),
        ({"cluster": "defector"}, "cluster: must be one of"),
        ({"game": GAME, "earlier": [{"game": RPS}, match("C", "CC")]}, "earlier[1].partner: has 2"),
    ],
)
def test_a_bad_request_names_its_cause_and_its_item(predictor, request_, message):
    with pytest.raises(InvalidInputError) as refusal:
        predictor.predict_move_batch([{"game": RPS}, {}, {"game": RPS} | request_])
    assert str(refusal.value).startswith("items[2].")
    assert message in str(refusal.value)


def test_the_limits_on_rounds_times_actions_and_on_games_are_exact(predictor):
    game, most = request_for(random_games(1, (200, 200))[0]), limits.REQUEST_ROUND_ACTIONS // 200
    predictor.predict_move(game=game, history=match([1] * most, [2] * most))
    with pytest.raises(TooLargeError, match="rounds × actions"):
        predictor.predict_move(game=game, history=match([1] * (most + 1), [2] * (most + 1)))
    with pytest.raises(TooLargeError, match="different games"):
        predictor.predict_move(
            earlier=[{"game": request_for(each)} for each in random_games(1001, (2, 3))]
        )
