"""Training recovers what was planted in simulated players, and the served model uses it."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from nextmove import Predictor
from nextmove.errors import InvalidInputError
from nextmove.evaluation.metrics import scores
from nextmove.evaluation.moves.replay import features_of, predict_decisions
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.fitting.bundling import assemble, write_bundle
from nextmove_training.studies.paper.bundle import train_paper_models
from nextmove_training.studies.paper.classifiers import CLASSIFIERS, Calibrated, fit, make_pipeline
from nextmove_training.studies.paper.export import moves_graph
from nextmove_training.studies.paper.model import PerCluster, fit_paper_model, move_examples
from nextmove_training.studies.paper.observations import observations_of
from nextmove_training.studies.simulation.players import TYPES
from tests.support.play import contrarians, log_of, match
from tests.support.simulation import simulated_decisions

OUTCOMES = ("CC", "CD", "DC", "DD")
GAME = {"mode": "dissipative"}
USUAL = {"time_resource": 0.25, "accumulated_payoff": 3.0, "neighbors": 4}


@pytest.fixture(scope="module")
def bundle():
    decisions = simulated_decisions("dissipative", players=200, networks=4)
    return assemble(repeated={"default": train_paper_models("dt", decisions, "dissipative")})


@pytest.fixture(scope="module")
def served(bundle, tmp_path_factory):
    write_bundle(bundle, folder := tmp_path_factory.mktemp("bundle"))
    return Predictor(folder)


@pytest.fixture(scope="module")
def strangers(bundle):
    """Players whom the model has not seen, with its predictions."""
    decisions = simulated_decisions("dissipative", players=100, networks=4, seed=1)
    return decisions.hstack(predict_decisions(decisions, DilemmaModel(bundle, Runtime("cpu"))))


def test_the_planted_types_are_the_clusters(bundle, strangers):
    assert sorted(each.name for each in bundle.manifest.repeated["default"].clusters) == [*TYPES]
    last = strangers.group_by("player").last()
    assert (last["cluster"] == last["planted_type"]).mean() > 0.9


def test_probabilities_are_calibrated_in_spite_of_smote(strangers):
    played = strangers.filter(pl.col("move") != "X")
    assert scores(played["p_cooperate"], played["move"] == "C")["calibration_error"] < 0.04
    assert strangers["p_refuse"].mean() == pytest.approx(
        (strangers["move"] == "X").mean(), abs=0.015
    )


@pytest.mark.parametrize(
    ("name", "less_cooperative", "more_cooperative"),
    [("time_resource", 0.05, 0.7), ("accumulated_payoff", 0.5, 5.0), ("neighbors", 7, 2)],
)
def test_each_planted_effect_moves_the_answer(served, name, less_cooperative, more_cooperative):
    def mean_answer(value):
        requests = [
            {"game": GAME, "context": USUAL | {name: value}, "history": match(*last), "cluster": of}
            for last in OUTCOMES
            for of in TYPES
        ]
        answers = served.predict_move_batch(requests)
        assert not any(each["notes"] for each in answers)
        return np.mean([each["p_cooperate"] for each in answers])

    assert mean_answer(more_cooperative) > mean_answer(less_cooperative) + 0.01


def test_a_leaver_is_expected_to_refuse_after_being_let_down(served):
    def p_refuse(last, cluster):
        request = {"game": GAME, "context": USUAL, "history": match(*last), "cluster": cluster}
        return served.predict_move(request)["p_refuse"]

    assert p_refuse("CD", "leaver") > 0.6
    assert max(p_refuse("CC", "leaver"), p_refuse("CD", "cooperator")) < 0.1


def test_a_newcomer_is_spread_over_the_clusters(served):
    assert max(served.assign_cluster(earlier=[])["cluster"]["probabilities"].values()) < 0.4


def test_an_unstated_time_is_taken_to_be_the_usual_one_and_not_none_at_all(served):
    def answers(**time):
        context = {"accumulated_payoff": 3.0, "neighbors": 4, **time}
        requests = [
            {"game": GAME, "context": context, "history": match(*last)} for last in OUTCOMES
        ]
        return np.array([each["p_cooperate"] for each in served.predict_move_batch(requests)])

    usual, none = (abs(answers() - answers(time_resource=time)).sum() for time in (0.22, 0.0))
    assert usual < none


def test_a_model_claims_only_the_inputs_that_its_log_had():
    entry = train_paper_models("dt", contrarians(), "default").entry
    assert (entry.inputs, entry.predicts_refusals) == ([], False)


def test_a_cluster_of_one_class_falls_back_to_the_pooled_model():
    defectors = log_of({f"defector-{n}": [match("D" * 9, "CDCCDDCDC")] * 3 for n in range(12)})
    decisions = pl.concat([defectors, contrarians()])
    model = fit_paper_model(observations_of(decisions), "dt", seed=0)
    falls_back = [each is model.cooperate.pooled for each in model.cooperate.models]
    assert falls_back[name_clusters(model.clustering.centres).index("defector")]
    assert not all(falls_back)


def test_too_small_a_log_is_refused_with_its_counts():
    with pytest.raises(InvalidInputError, match="have 2 C and 1 D from 1 player"):
        train_paper_models("rf", log_of({"only": [match("CCD", "CDD")]}), "default")


@pytest.fixture(scope="module")
def small():
    decisions = simulated_decisions("dissipative", players=20)
    observations = observations_of(decisions)
    return features_of(decisions), observations, fit_paper_model(observations, "dt", seed=0)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_the_export_agrees_with_the_trained_model(small, classifier):
    features, observations, model = small
    moves = move_examples(observations.played, model.usual_state)
    fitted = Calibrated(fit(make_pipeline(classifier, 0), moves.state, moves.target), 1.3, -0.4)
    model = replace(model, cooperate=PerCluster(fitted, [fitted, *model.cooperate.models[1:]]))

    graph = Runtime("cpu").load("moves", moves_graph(model))
    membership, *exported = graph.run({"features": features})

    state = observations.filled_state(model.usual_state)
    np.testing.assert_allclose(
        membership, model.assigner.predict_proba(observations.profile), atol=1e-5, rtol=0
    )
    for columns, trained in zip(exported, (model.cooperate, model.refuse), strict=True):
        expected = np.column_stack([each.probability(state) for each in trained.models])
        np.testing.assert_allclose(columns, expected, atol=1e-5, rtol=0)
