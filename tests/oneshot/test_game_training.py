from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from nextmove.bundles.bundle import open_bundle
from nextmove.errors import InvalidInputError
from nextmove.evaluation.games.scores import predict, scores
from nextmove.files.games.observations import distinct_games
from nextmove.games.cognitive_hierarchy import cognitive_hierarchy, population_of
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.scaling import by_stakes
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.features import INPUTS, describe
from nextmove.oneshot.model import OneShotModel
from nextmove.oneshot.schema import DistributionRequest
from nextmove_training.oneshot import from_scratch
from nextmove_training.oneshot.baseline_fitting import BaselineFitter, Textbook
from nextmove_training.oneshot.calibration import left_out_groups
from nextmove_training.oneshot.custom import adapt_bundle, bundle_from_scratch
from nextmove_training.oneshot.examples import Examples
from nextmove_training.oneshot.fitting import Recipe, fit_cells, fit_ensemble
from nextmove_training.oneshot.network import PayoffNet, export_graph, load_network
from nextmove_training.studies.oneshot.sweep import learning_curve
from tests.support.games import STAG_HUNT, random_games, request_for
from tests.support.observations import observed
from tests.support.pages import run_page

PRIOR = {"level_0": 0.25, "depth": 1.5, "precision": 10.0}


@pytest.fixture
def brief_recipes(monkeypatch):
    for name in ("FLEXIBLE", "CAUTIOUS", "CELLS"):
        monkeypatch.setattr(from_scratch, name, replace(getattr(from_scratch, name), steps=100))


@pytest.fixture(scope="module")
def tuned_on_5x5():
    return adapt_bundle(of_altruists(24, shape=(5, 5)), open_bundle())[0]


def of_altruists(count, seed=0, shape=(3, 3)):
    payoffs = random_games(count, shape, seed)
    odds = np.exp(payoffs[:, 1].mean(axis=2) / 8)
    return observed(payoffs, odds / odds.sum(axis=1, keepdims=True))


def chooser_of(bundle):
    return OneShotModel(bundle, Runtime("cpu")).play


def answer(bundle, shape):
    request = request_for(random_games(1, shape, seed=5)[0])
    return OneShotModel(bundle, Runtime("cpu")).predict([DistributionRequest(**request)])[0]


def log_loss(bundle, observations):
    return scores(predict(chooser_of(bundle), observations), observations)["log_loss"]


def assert_agree(graph, network):
    run = Runtime("cpu").load("oneshot", graph).run
    for shape in [(1, 1), (2, 2), (3, 3), (1, 6), (7, 4), (50, 60)]:
        feeds = dict(
            zip(INPUTS, describe(random_games(3, shape), population_of(**PRIOR)), strict=True)
        )
        assert_allclose(run(feeds), network.run(feeds), atol=1e-5, rtol=0)


def test_the_shipped_graph_agrees_with_its_weights():
    bundle = open_bundle()
    entry = bundle.manifest.oneshot
    assert_agree(bundle.file(entry, "graph"), load_network(bundle, entry, entry.sizes[0]))


def test_training_is_seeded_and_its_export_agrees():
    examples = Examples(
        of_altruists(10) + observed([STAG_HUNT], np.array([[0.4, 0.6]])), PRIOR, "stakes"
    )

    def fitted(seed):
        torch.manual_seed(seed)
        network = PayoffNet()
        fit_ensemble(network.on_features, examples, Recipe(10, 0.02), np.ones(11))
        fit_cells(network.on_cells, examples, Recipe(10, 0.01))
        return network

    first, again, other = map(fitted, (1, 1, 2))
    assert all(map(torch.equal, first.parameters(), again.parameters(), strict=False))
    assert not all(map(torch.equal, first.parameters(), other.parameters(), strict=False))
    assert_agree(export_graph(first), first)


def test_fine_tuning_learns_a_population_that_differs():
    base, unseen = open_bundle(), of_altruists(50, seed=1)
    bundle, verdict = adapt_bundle(of_altruists(24), base)
    assert verdict.startswith("Kept the fine-tuned model")
    assert log_loss(bundle, unseen) < log_loss(base, unseen) - 0.3
    assert bundle.manifest.repeated == base.manifest.repeated
    assert "secret" not in bundle.manifest.model_dump_json()


def test_fine_tuning_keeps_a_base_model_that_is_already_right():
    base, payoffs = open_bundle(), random_games(8, (3, 3))
    bundle, verdict = adapt_bundle(observed(payoffs, chooser_of(base).row_player(payoffs)), base)
    assert verdict.startswith("Kept the base model")
    assert bundle is base


def test_a_size_that_was_trained_on_is_learned_and_no_longer_outside_the_data(tuned_on_5x5):
    unseen = of_altruists(50, seed=1, shape=(5, 5))
    assert log_loss(tuned_on_5x5, unseen) < log_loss(open_bundle(), unseen) - 0.3
    assert answer(tuned_on_5x5, (5, 5))["notes"] == []
    assert answer(tuned_on_5x5, (9, 9))["notes"][0]["code"] == "outside_training_data"


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (2, 4), (4, 4), (4, 6), (2, 13), (9, 9)])
def test_training_on_one_size_leaves_the_others_as_they_were(tuned_on_5x5, shape):
    before, after = answer(open_bundle(), shape), answer(tuned_on_5x5, shape)
    assert_allclose(after["row"] + after["col"], before["row"] + before["col"], atol=1e-6)


def test_a_second_size_can_be_trained_and_the_first_is_kept(tuned_on_5x5):
    bundle, _ = adapt_bundle(of_altruists(12, shape=(2, 2)), tuned_on_5x5)
    assert_allclose(answer(bundle, (5, 5))["row"], answer(tuned_on_5x5, (5, 5))["row"], atol=1e-6)
    unseen = of_altruists(50, seed=1, shape=(2, 2))
    assert log_loss(bundle, unseen) < log_loss(tuned_on_5x5, unseen) - 0.1


def test_a_size_that_the_base_model_gets_right_loses_its_note_too():
    base, payoffs = open_bundle(), random_games(4, (5, 4))
    bundle, verdict = adapt_bundle(observed(payoffs, chooser_of(base).row_player(payoffs)), base)
    assert verdict.startswith("Kept the base model")
    assert bundle.contents == base.contents
    assert answer(bundle, (5, 4))["notes"] == answer(bundle, (4, 5))["notes"] == []


@pytest.mark.usefixtures("brief_recipes")
def test_from_scratch_owes_nothing_to_the_shipped_data():
    bundle, _ = bundle_from_scratch(of_altruists(100), open_bundle())
    entry = bundle.manifest.oneshot
    assert [(each.name, each.decisions) for each in entry.training_data] == [
        ("A user's own games", 5000)
    ]
    assert sum(each.observed for each in entry.sizes) == 100
    assert log_loss(bundle, of_altruists(50, seed=1)) < np.log(3) - 0.15
    assert [each.shares[-1] for each in entry.sizes if not each.observed] == [1] * 6


def test_too_few_games_are_refused():
    with pytest.raises(InvalidInputError, match="4 or more distinct games, not 3"):
        adapt_bundle(of_altruists(3) * 5, open_bundle())


def test_a_game_is_the_same_whatever_its_labels_roles_and_currency():
    game, other = random_games(2, (2, 3))
    alike = [game, game[:, ::-1], game[::-1].mT, 0.1 * game - 3, other]
    games = observed([each.copy() for each in alike], [None] * 5)
    assert distinct_games(games).tolist() == [0, 0, 0, 0, 1]


@pytest.mark.usefixtures("brief_recipes")
@pytest.mark.parametrize(("laboratories", "share"), [("agree", (0, 0.2)), ("differ", (0.6, 1))])
def test_the_textbook_model_takes_over_where_laboratories_differ(monkeypatch, laboratories, share):
    monkeypatch.setattr(from_scratch, "package", lambda entry, _: entry)
    roles = []
    for number, sign in enumerate([1, -1] * 2 if laboratories == "differ" else [1] * 4):
        payoffs = random_games(20, (3, 3), seed=number)
        odds = np.exp(sign * payoffs[:, 1].mean(axis=2) / 8)
        study = observed(payoffs, odds / odds.sum(axis=1, keepdims=True))
        roles += [replace(each, source=f"laboratory {number}") for each in study]
    textbook = Textbook({"cognitive_hierarchy": PRIOR | {"precision": 0.1}}, PRIOR)
    sizes = from_scratch.train_from_scratch(roles, textbook, []).sizes
    (of_3x3,) = (each for each in sizes if each.observed)
    assert share[0] <= of_3x3.shares[-1] <= share[1]


def test_a_member_is_kept_from_whole_small_studies_and_from_their_games_elsewhere():
    large = of_altruists(40)
    small = [replace(each, source="small") for each in (large[1], *of_altruists(3, seed=1))]
    groups, is_whole, kept_from = left_out_groups(large + small, 4)
    assert is_whole.tolist() == [False] * 40 + [True] * 4
    assert set(groups[:40]) == {0, 1, 2, 3}
    assert groups[40:].tolist() == [0] * 4 != [groups[1]] * 4
    assert kept_from[0, [1, 40, 41, 42, 43]].all()
    assert not kept_from[2, 40:].any()


def test_fitting_recovers_a_planted_hierarchy():
    payoffs = random_games(20, (3, 3))
    rescaled = [*map(MatrixGame, by_stakes(payoffs)[0])]
    games = observed(payoffs, cognitive_hierarchy(rescaled, 0.2, 2.0, 25.0)[0])
    found = BaselineFitter(games).fit(games)["cognitive_hierarchy"]
    assert found == pytest.approx({"level_0": 0.2, "depth": 2, "precision": 25}, rel=0.15)


@pytest.mark.parametrize("pooling", ["average", "max"])
def test_the_articles_net_learns(pooling):
    curve = np.array(list(learning_curve(pooling, 16, of_altruists(80), of_altruists(40, seed=1))))
    first_error, last_error = curve[[0, -1], 1, 0]
    assert last_error < first_error / 3


def test_the_commands_for_scoring_games(tmp_path):
    *_, evaluated = run_page("how-to/score-games.md", tmp_path)
    assert "Quantal cognitive hierarchy" in evaluated
    assert "Stag" in (tmp_path / "stag-hunt-scored.csv").read_text()


def test_the_commands_for_training_on_games(tmp_path):
    trained, *_ = run_page("how-to/train-on-games.md", tmp_path)
    assert "Kept the fine-tuned model" in trained
    assert open_bundle(tmp_path / "my-models").manifest.version in trained
