import pickle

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
