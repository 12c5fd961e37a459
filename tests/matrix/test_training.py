import json

import numpy as np
import polars as pl
import pytest
import torch
from typer.testing import CliRunner

from nextmove import Predictor
from nextmove.bundles.bundle import open_bundle
from nextmove.cli import app
from nextmove.evaluation.moves.matrix_baselines import predict_baselines
from nextmove.evaluation.moves.matrix_replay import predict_matrix_decisions, replay_matches
from nextmove.files.logs.columns import as_decisions
from nextmove.inference import sessions
from nextmove_training.matrix.packaging import load_network
from tests.support.matrix import RPS, against_chance, throws

GAME = {"row_payoffs": [[9, 8], [1, 0]], "col_payoffs": [[9, 1], [8, 0]]}


def log_of(matches, game=RPS):
    rows = [
        {"player": str(n // 2), "match": n % 2, "round": r + 1, "move": own, "partner_move": seen}
        for n, each in enumerate(matches)
        for r, (own, seen) in enumerate(zip(each["player"], each["partner"], strict=True))
    ]
    return as_decisions(pl.DataFrame(rows).with_columns(matrix=pl.lit(json.dumps(game))))


def test_a_log_is_predicted_as_its_requests_are_and_only_from_earlier_rounds(predictor):
    first, second = against_chance(throws(9, 1)), against_chance([*throws(5, 2), None, "rock"])
    found = predict_matrix_decisions(log_of([first, second]), predictor.repeated.matrix.classifiers)
    for played in range(7):
        history = {side: moves[:played] for side, moves in second.items()}
        answer = predictor.predict_move(game=RPS, earlier=[first], history=history)
        assert found.probabilities[9 + played].to_list() == pytest.approx(
            list(answer["probabilities"].values()), abs=1e-6
        )


def test_no_baseline_sees_the_move_that_it_predicts():
    logs = (log_of([against_chance([*throws(30), last])]) for last in ("rock", "paper"))
    one, other = map(predict_baselines, logs)
    for name, chances in one.items():
        assert chances.to_list() == other[name].to_list()
        assert chances.list.sum().to_list() == pytest.approx([1] * 31)


def test_the_shipped_graph_agrees_with_its_weights_and_needs_no_cpu_operator(predictor):
    bundle = open_bundle()
    [(_, inputs, _)] = replay_matches(log_of([against_chance(throws(20, 3))]))
    with torch.no_grad():
        membership, by_cluster = load_network(bundle, bundle.manifest.matrix)(
            *map(torch.from_numpy, inputs)
        )
    served = predictor.repeated.matrix.classifiers.forecast(inputs).probabilities
    np.testing.assert_allclose(served, (by_cluster * membership[:, None]).sum(dim=2), atol=5e-4)
    assert not sessions.needs_cpu(bundle.file(bundle.manifest.matrix, "graph"))


@pytest.mark.parametrize("options", [[], ["--from-scratch"]])
def test_training_learns_people_who_spurn_the_obvious(tmp_path, options):
    spurning = log_of([{"player": ["1"] * 3, "partner": ["0"] * 3}] * 40)
    spurning.select("player", "match", "round", "move", "partner_move").write_csv(
        tmp_path / "log.csv"
    )
    (tmp_path / "games.json").write_text(json.dumps({"plain": GAME}))
    command = [
        "train",
        "moves",
        tmp_path / "log.csv",
        "--game",
        tmp_path / "games.json",
        "--out",
        tmp_path / "out",
    ]
    printed = CliRunner().invoke(app, [*map(str, command), *options], catch_exceptions=False).output
    assert "matrix games: " in printed
    trained = Predictor(tmp_path / "out", device="cpu")
    assert trained.predict_move(game=GAME)["probabilities"]["1"] > 0.6
    assert trained.manifest.repeated == open_bundle().manifest.repeated
    assert (
        trained.predict_move(game=RPS, history=against_chance(["rock"] * 30))["probabilities"][
            "rock"
        ]
        > 0.7
    )
