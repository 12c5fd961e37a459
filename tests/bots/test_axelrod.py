import pickle
from enum import Enum

import numpy as np
import pytest

from nextmove.errors import InvalidInputError
from tests.support.programs import unavailable


@pytest.fixture(scope="module")
def axl():
    try:
        import axelrod
    except ImportError:
        unavailable("the axelrod extra is not installed")
    return axelrod


@pytest.fixture(scope="module")
def ours(axl):
    import nextmove.axelrod

    return nextmove.axelrod


@pytest.fixture(params=["HumanLike", "AdaptiveBot"])
def player(request, ours):
    return getattr(ours, request.param)(continuation=0.8)


@pytest.fixture
def moves(axl):
    def play(player, opponent, **settings):
        return "".join(str(own) for own, _ in axl.Match((player, opponent), **settings).play())

    return play


def test_a_clone_a_pickle_and_a_replay_repeat_a_seeded_match(axl, player, moves):
    settings = {"turns": 30, "noise": 0.1, "seed": 3}
    first = moves(player, axl.Random(), **settings)
    for twin in (player, player.clone(), pickle.loads(pickle.dumps(player))):
        assert moves(twin, axl.Random(), **settings) == first
    assert moves(player, axl.Random(), **settings | {"seed": 4}) != first


def test_a_reset_forgets_the_match(axl, player, moves):
    fresh = player.clone()
    moves(player, axl.Alternator(), turns=5, seed=1)
    assert player != fresh
    assert len(pickle.dumps(player)) < 10_000  # the model is not in it
    player.reset()
    assert player == fresh


@pytest.mark.parametrize("length", [{"turns": 10}, {"prob_end": 0.2}])
def test_both_play_a_tournament_that_a_seed_repeats(axl, ours, length):
    def scores():
        players = [ours.HumanLike(), ours.AdaptiveBot(), axl.TitForTat(), axl.Cooperator()]
        tournament = axl.Tournament(players, repetitions=3, noise=0.05, seed=2, **length)
        return tournament.play(progress_bar=False).scores

    first = scores()
    assert first == scores()
    assert min(map(min, first)) > 0


def test_the_human_like_player_reciprocates(axl, ours, moves):
    def cooperation(opponent):
        played = [moves(ours.HumanLike(), opponent, turns=10, seed=seed) for seed in range(60)]
        return "".join(played).count("C") / 600

    assert cooperation(axl.TitForTat()) > cooperation(axl.Defector()) + 0.2


def test_clusters_play_as_their_members_do(axl, ours, predictor, moves):
    clusters = sorted(predictor.manifest.repeated["default"].clusters, key=lambda c: c.centre[0])

    def cooperation(cluster):
        player = ours.HumanLike(cluster.name)
        return sum(moves(player, axl.TitForTat(), turns=8, seed=n).count("C") for n in range(60))

    assert cooperation(clusters[-1]) > cooperation(clusters[0]) + 0.2 * 8 * 60


def test_an_unknown_cluster_is_an_error_that_lists_the_real_ones(axl, ours, moves):
    with pytest.raises(InvalidInputError, match="cluster: must be one of"):
        moves(ours.HumanLike("nobody"), axl.Defector(), turns=1, seed=0)


def test_the_bot_reads_the_length_the_payoffs_and_its_objective(axl, ours, moves):
    def against_tit_for_tat(bot, **settings):
        return moves(bot, axl.TitForTat(), turns=12, seed=0, **settings)

    selfish = against_tit_for_tat(ours.AdaptiveBot())
    assert (selfish[:6], selfish[-1]) == ("CCCCCC", "D")
    assert against_tit_for_tat(ours.AdaptiveBot("joint_payoff")) == "C" * 12
    assert against_tit_for_tat(ours.AdaptiveBot(), game=axl.Game(r=26, s=0, t=40, p=25)) == "D" * 12


@pytest.fixture
def lopsided(axl):
    """C is dominant for the row player, and D for the column player."""
    return axl.AsymmetricGame(np.array([[9, 9], [0, 0]]), np.array([[0, 9], [0, 9]]))


def test_each_plays_the_side_of_an_asymmetric_game_on_which_it_is_scored(axl, player, lopsided):
    def share_of_best(pair, seat):
        matches = [axl.Match(pair, turns=30, game=lopsided, seed=seed) for seed in range(10)]
        return np.mean([lopsided.score(turn)[seat] / 9 for each in matches for turn in each.play()])

    assert share_of_best((player, axl.Alternator()), 0) > 0.8
    assert share_of_best((axl.Alternator(), player), 1) > 0.8


def test_the_bot_finds_its_side_in_every_match_of_a_tournament(axl, ours, lopsided):
    players = [axl.Cooperator(), ours.AdaptiveBot(), axl.Defector()]
    results = axl.Tournament(players, game=lopsided, turns=5, repetitions=1, noise=0, seed=1)
    assert results.play(progress_bar=False).scores[1] == [2 * 5 * 9]


def test_a_dilemma_is_played_alike_as_a_game_and_as_an_asymmetric_game(axl, player, moves):
    matrix = np.array([[3, 0], [5, 1]])
    settings = {"turns": 20, "noise": 0.1, "seed": 2}
    spelled_out = moves(player, axl.Random(), game=axl.AsymmetricGame(matrix, matrix.T), **settings)
    assert spelled_out == moves(player, axl.Random(), **settings)


def test_an_asymmetric_game_may_have_noise(axl, player, moves, lopsided):
    assert moves(player, axl.Random(), game=lopsided, turns=40, noise=0.1, seed=1).count("C") > 25


class Throw(Enum):
    ROCK, PAPER, SCISSORS = range(3)


def test_a_larger_game_is_played_with_its_own_actions(axl, ours):
    class Rock(axl.Cooperator):
        def strategy(self, opponent):
            return Throw.ROCK

    wins = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    settings = {"game": axl.AsymmetricGame(wins, -wins), "turns": 30, "seed": 1}
    played = axl.Match((Rock(), ours.AdaptiveBot(actions=Throw)), **settings).play()
    assert [throw for _, throw in played].count(Throw.PAPER) > 20
    played = axl.Match((Rock(), ours.HumanLike(actions=Throw)), **settings).play()
    assert {throw for _, throw in played} <= set(Throw)
    with pytest.raises(InvalidInputError, match="3×3: pass an Enum of its moves as `actions`"):
        axl.Match((Rock(), ours.AdaptiveBot()), **settings).play()


def test_a_less_skilled_bot_earns_less(axl, ours):
    def score(bot):
        match = axl.Match((bot, axl.Defector()), turns=100, seed=1)
        match.play()
        return match.final_score()[0]

    assert score(ours.AdaptiveBot(skill=0)) < score(ours.AdaptiveBot())


def test_the_bot_can_be_asked_outside_a_match(axl, ours):
    assert ours.AdaptiveBot("joint_payoff").strategy(axl.Cooperator()) == axl.Action.C
