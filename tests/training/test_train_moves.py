import subprocess

import numpy as np
import polars as pl
import pytest
import torch

from nextmove import Predictor
from nextmove.bundles.bundle import open_bundle
from nextmove.errors import InvalidInputError
from nextmove.evaluation.moves.replay import features_of, predict_decisions
from nextmove.files.logs.columns import as_decisions
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove_training.dilemma.adaptation import folds_of
from nextmove_training.dilemma.custom import adapt_bundle, bundle_from_scratch
from nextmove_training.dilemma.network import load_network
from nextmove_training.fitting.bundling import write_bundle
from nextmove_training.studies.simulation.play import play_sessions
from nextmove_training.studies.simulation.players import TYPES, Effects
from tests.support.play import GAME, contrarians, log_of, match, validated
from tests.support.server import NEXTMOVE


def after_being_wronged(bundle, folder, **request):
    write_bundle(bundle, folder, overwrite=True)
    return Predictor(folder).predict_move(history=match("CDC", "CDD"), **request)["p_cooperate"]


@pytest.fixture(scope="module")
def from_scratch():
    return bundle_from_scratch(contrarians(), open_bundle()).bundle


def test_training_from_scratch_learns_the_log_and_nothing_of_its_players(from_scratch, tmp_path):
    assert after_being_wronged(from_scratch, tmp_path) > 0.8
    assert from_scratch.manifest.oneshot == open_bundle().manifest.oneshot
    assert not any(b"person-" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_model_says_which_inputs_its_log_lacked(from_scratch):
    (answer,) = DilemmaModel(from_scratch, Runtime("cpu")).predict(validated({"game": GAME}))
    assert {note["field"] for note in answer["notes"]} == {"game.payoffs", "game.continuation"}


def test_the_same_seed_gives_the_same_bundle(from_scratch):
    assert bundle_from_scratch(contrarians(), open_bundle()).bundle == from_scratch


@pytest.mark.parametrize("shipped", [True, False])
def test_the_export_agrees_with_the_trained_network(from_scratch, shipped):
    bundle = open_bundle() if shipped else from_scratch
    entry, features = bundle.manifest.repeated["default"], features_of(contrarians(seed=1))
    with torch.no_grad():
        expected = load_network(bundle, entry).eval()(torch.from_numpy(features))
    for role in ("graph", "assigner"):
        graph = Runtime("cpu").load(role, bundle.file(entry, role))
        for exported, trained in zip(graph.run({"features": features}), expected, strict=False):
            np.testing.assert_allclose(exported, trained, atol=1e-5)


def test_fine_tuning_on_one_mode_leaves_the_others_alone(tmp_path):
    log = contrarians().with_columns(mode=pl.lit("classic"))
    bundle, (verdict,) = adapt_bundle(log, open_bundle())
    assert verdict.startswith("classic: kept the fine-tuned model")
    assert after_being_wronged(bundle, tmp_path, game={"mode": "classic"}) > 0.8
    assert bundle.manifest.repeated["default"] == open_bundle().manifest.repeated["default"]
    mixed = [{"game": {"mode": "classic"}}, {}, {"game": {"mode": "dissipative"}}]
    predictor = Predictor(tmp_path)
    singles = [predictor.predict_move(request)["p_cooperate"] for request in mixed]
    batched = [answer["p_cooperate"] for answer in predictor.predict_move_batch(mixed)]
    assert batched == pytest.approx(singles, abs=1e-6)


def test_fine_tuning_learns_the_logs_game_and_keeps_the_others(tmp_path):
    harsh = {"payoffs": {"R": 1, "S": -3, "T": 4, "P": 0}, "continuation": 0.9}
    log = contrarians().with_columns(**harsh["payoffs"], continuation=0.9)
    bundle, (verdict,) = adapt_bundle(log, open_bundle())
    assert "in other games, its log loss changes by +" in verdict
    assert after_being_wronged(bundle, tmp_path, game=harsh, earlier=[]) > 0.8
    elsewhere = contrarians(seed=1).with_columns(**GAME["payoffs"], continuation=0.6)
    openings = elsewhere.filter(pl.col("match") == 0, pl.col("round") <= 3)
    before, after = (
        predict_decisions(openings, DilemmaModel(each, Runtime("cpu")))["p_cooperate"]
        for each in (open_bundle(), bundle)
    )
    assert (after - before).abs().mean() < 0.05


def test_the_base_model_is_kept_where_fine_tuning_does_not_carry_over():
    saint, sinner = match("CCCCC", "DDDDD"), match("DDDDD", "CCCCC")
    log = log_of({"saint": [saint] * 3, "sinner": [sinner] * 3})
    bundle, (verdict,) = adapt_bundle(log, open_bundle())
    assert "kept the base model" in verdict
    assert bundle == open_bundle()


def test_the_served_network_has_the_planted_types_and_effects():
    def simulated(seed):
        size = {"players": 200, "networks": 4, "rounds": 10}
        return as_decisions(play_sessions("dissipative", Effects(3, 1, -0.25), seed=seed, **size))

    model = DilemmaModel(bundle_from_scratch(simulated(0), open_bundle()).bundle, Runtime("cpu"))
    assert sorted(model.classifiers_for("dissipative").names) == sorted(TYPES)
    others = simulated(1)

    def cooperation(**context):
        predicted = predict_decisions(others.with_columns(**context), model)
        # Not first rounds, in which everyone has the same balance.
        return predicted["p_cooperate"].filter(others["round"] > 1).mean()

    assert cooperation(time_resource=0.7) > cooperation(time_resource=0.05) + 0.1
    assert cooperation(accumulated_payoff=5.0) > cooperation(accumulated_payoff=0.5) + 0.05
    assert cooperation(neighbors=2.0) > cooperation(neighbors=7.0) + 0.05


def test_a_session_is_never_split():
    log = contrarians().with_columns(session=pl.col("player").str.tail(1)).sort("session")
    folds = log.with_columns(fold=folds_of(log, seed=0))
    assert folds.n_unique(["session", "fold"]) == 10
    assert folds["fold"].n_unique() == 4


def test_one_player_is_too_few():
    with pytest.raises(InvalidInputError, match="two or more players"):
        adapt_bundle(contrarians(players=1), open_bundle())


def test_killing_the_command_midway_leaves_the_earlier_bundle_whole(tmp_path):
    write_bundle(open_bundle(), tmp_path / "models")
    log = contrarians().select("player", "match", "round", "move", "partner_move")
    log.write_csv(tmp_path / "log.csv")
    command = [*NEXTMOVE, "train", "moves", "log.csv", "--out", "models", "--overwrite"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as training:
        assert any("held-out players" in line for line in training.stderr)
        training.kill()
    assert training.returncode != 0
    assert open_bundle(tmp_path / "models") == open_bundle()
