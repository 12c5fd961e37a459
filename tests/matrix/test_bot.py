from collections import Counter
from functools import partial
from itertools import pairwise

import pytest

from nextmove.errors import InvalidInputError
from nextmove_training.matrix import rules
from nextmove_training.studies.matrix.rivals import bot, following, mean_payoff
from nextmove_training.studies.matrix.roshambo import net_wins
from tests.support.matrix import RPS, STAG, THROWS
from tests.support.play import GAME

FOLLOWER = following(partial(rules.fictitious_play, keep=0))


def repeating(*moves):
    def rule(game, side, rng):
        while True:
            for move in moves:
                _ = yield move

    return rule


def test_it_exploits_a_predictable_person(predictor):
    assert (
        mean_payoff("rock_paper_scissors", partial(bot, predictor), repeating(0, 0, 2, 1), 2) > 0.9
    )


@pytest.mark.parametrize(
    ("game", "least"), [("stag_hunt", 0.95), ("battle_of_the_sexes", 0.92), ("chicken", 0.96)]
)
def test_it_leads_a_follower_to_its_best_outcome(predictor, game, least):
    assert mean_payoff(game, partial(bot, predictor), FOLLOWER, 2) > least


def test_it_gives_way_to_somebody_who_will_not_follow(predictor):
    assert mean_payoff("battle_of_the_sexes", partial(bot, predictor), repeating(0), 1) > 0.55


def test_it_takes_turns(predictor):
    assert mean_payoff("battle_of_the_sexes", partial(bot, predictor), repeating(0, 1), 1) > 0.72


def test_somebody_who_runs_a_copy_of_it_gains_little(predictor):
    history, net = {"human": [], "bot": []}, 0
    for _ in range(400):
        guess, move = (
            predictor.recommend_move(game=RPS, history=history, seed=s)["move"] for s in (1, 2)
        )
        human = (THROWS.index(guess) + 1) % 3
        net += (THROWS.index(move) - human + 1) % 3 - 1
        history = {"human": [*history["human"], THROWS[human]], "bot": [*history["bot"], move]}
    assert net > -0.12 * 400


def test_it_holds_its_own_against_a_champion_and_beats_a_counter(predictor):
    assert net_wins(predictor, "iocainebot", 7, 300) > -45
    assert net_wins(predictor, "freqbot2", 7, 300) > 200


def test_a_seed_repeats_its_move_and_without_one_it_is_unpredictable(predictor):
    def openings(**fields):
        return Counter(
            a["move"] for a in predictor.recommend_move_batch([{"game": RPS, **fields}] * 150)
        )

    assert len(openings(seed=3)) == 1
    assert len(openings()) == 3


def test_payoff_rises_with_skill(predictor):
    players = [partial(bot, predictor, skill=skill) for skill in (0, 0.33, 0.67, 1)]
    earned = [mean_payoff("rock_paper_scissors", each, repeating(0, 1, 1), 3) for each in players]
    assert all(better > worse + 0.02 for worse, better in pairwise(earned))


def test_in_a_dilemma_it_mixes_only_below_full_skill(predictor):
    def defections(skill):
        request = {"game": GAME, "history": {"human": "DDDDDD", "bot": "CCCDDC"}, "skill": skill}
        answers = predictor.recommend_move_batch(request | {"seed": seed} for seed in range(100))
        return [answer["move"] for answer in answers].count("D")

    assert 10 < defections(0) < defections(0.5) < defections(1) == 100


def test_values_are_by_the_bots_labels_and_in_its_payoffs(predictor):
    game = {
        "row_payoffs": [[1, 2, 3], [4, 5, 6]],
        "col_payoffs": [[7, 0, 1], [7, 10, 1]],
        "rounds": 1,
    }
    answer = predictor.recommend_move(game=game | {"col_actions": ["a", "b", "c"]})
    assert answer["values"] == pytest.approx(
        {"a": 7, "b": 10 * answer["probabilities"]["1"], "c": 1}
    )
    assert list(predictor.recommend_move(game=game | {"role": "col"})["values"]) == ["0", "1"]


def test_cooperation_needs_payoffs_or_a_dilemma(predictor):
    assert (
        0
        < predictor.recommend_move(game=STAG | {"rounds": 1}, objective="cooperation")["values"][
            "C"
        ]
        < 1
    )
    with pytest.raises(InvalidInputError, match="objective: needs"):
        predictor.recommend_move(game=RPS, objective="cooperation")
    with pytest.raises(InvalidInputError, match=r"history\.bot\[0\]: 'rok'"):
        predictor.recommend_move(game=RPS, history={"human": ["rock"], "bot": ["rok"]})
