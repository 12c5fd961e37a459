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
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.features import INPUTS, describe
from nextmove.oneshot.model import OneShotModel
from nextmove_training.oneshot import custom
from nextmove_training.oneshot.baseline_fitting import BaselineFitter
from nextmove_training.oneshot.custom import adapt_bundle, bundle_from_scratch
from nextmove_training.oneshot.fitting import Examples, Recipe, fitted
from nextmove_training.oneshot.network import export_graph, load_network
from nextmove_training.oneshot.packaging import size_classes
from nextmove_training.studies.oneshot.sweep import learning_curve
from tests.support.games import STAG_HUNT, random_games
from tests.support.observations import observed
from tests.support.pages import run_page

PRIOR = {"level_0": 0.25, "depth": 1.5, "precision": 10.0}


def of_altruists(count, seed=0):
    payoffs = random_games(count, (3, 3), seed)
    odds = np.exp(payoffs[:, 1].mean(axis=2) / 8)
    return observed(payoffs, odds / odds.sum(axis=1, keepdims=True))


def chooser_of(bundle):
    return OneShotModel(bundle, Runtime("cpu")).play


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
    assert_agree(bundle.file(entry, "graph"), load_network(bundle, entry))


def test_training_is_seeded_and_its_export_agrees():
    examples = Examples(of_altruists(10) + observed([STAG_HUNT], np.array([[0.4, 0.6]])), PRIOR)
    first, again, other = (fitted(None, examples, Recipe(steps=10), seed) for seed in (1, 1, 2))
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


def test_from_scratch_owes_nothing_to_the_shipped_data(monkeypatch):
    monkeypatch.setattr(custom, "Recipe", lambda: Recipe(steps=100))
    bundle, _ = bundle_from_scratch(of_altruists(100), open_bundle())
    entry = bundle.manifest.oneshot
    assert [(each.name, each.decisions) for each in entry.training_data] == [
        ("A user's own games", 5000)
    ]
    assert sum(each.observed for each in entry.sizes) == 100
    assert log_loss(bundle, of_altruists(50, seed=1)) < np.log(3) - 0.15


def test_too_few_games_are_refused():
    with pytest.raises(InvalidInputError, match="4 or more distinct games, not 3"):
        adapt_bundle(of_altruists(3) * 5, open_bundle())


def test_a_game_is_the_same_whatever_its_labels_roles_and_currency():
    game, other = random_games(2, (2, 3))
    alike = [game, game[:, ::-1], game[::-1].mT, 0.1 * game - 3, other]
    games = observed([each.copy() for each in alike], [None] * 5)
    assert distinct_games(games).tolist() == [0, 0, 0, 0, 1]


def test_the_textbook_model_takes_over_as_evidence_thins():
    few, many = (size_classes(of_altruists(count)) for count in (10, 500))
    textbook_share = [{each.smallest: each.shares[-1] for each in sizes} for sizes in (few, many)]
    assert textbook_share[0][9] > 0.9
    assert textbook_share[1][9] < 0.05 < 0.9 < textbook_share[1][50]


def test_fitting_recovers_a_planted_hierarchy():
    payoffs = random_games(20, (3, 3))
    games = observed(payoffs, cognitive_hierarchy([*map(MatrixGame, payoffs)], 0.2, 2.0, 25.0)[0])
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
