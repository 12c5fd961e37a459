"""`nextmove evaluate` on logs of games that are no dilemma, and on logs that mix games."""

import json
from math import log
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from nextmove.cli import app
from nextmove.errors import InvalidInputError
from nextmove.evaluation.moves.game_words import describe_game
from tests.support.mixed_logs import GAMES, PLAYERS, ROUNDS, habitual_play, saved

RELEASED = str(Path(__file__).parents[1] / "formats/format-1/bundles/shipped")


def evaluate(*arguments):
    command = ["evaluate", *map(str, arguments), "--json"]
    return json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)


def log_loss(result, predictor="nextmove"):
    return result["scores"][predictor]["log_loss"]["value"]


def test_the_scores_are_those_of_the_services_answers(tmp_path, predictor):
    play = habitual_play("rps").filter(player="p01").head(6)
    moves, seen = play["move"].to_list(), play["partner_move"].to_list()
    game = GAMES["rps"] | {"role": "col"}
    answers = [
        predictor.predict_move(
            game=game, earlier=[], history={"player": moves[:n], "partner": seen[:n]}
        )
        for n in range(len(moves))
    ]
    losses = [-log(each["probabilities"][move]) for each, move in zip(answers, moves, strict=True)]
    result = evaluate(*saved(play, tmp_path))
    assert log_loss(result) == pytest.approx(np.mean(losses), abs=1e-5)
    uniform = {name: each["value"] for name, each in result["scores"]["uniform"].items()}
    assert uniform == pytest.approx(
        {"log_loss": log(3), "brier": 1 / 3, "accuracy": 1 / 3, "calibration_error": 0}
    )


def test_a_mixed_log_has_results_for_each_kind_and_each_game(tmp_path):
    result = evaluate(*saved(habitual_play("rps", "dilemma", "marks"), tmp_path))
    dilemma, matrix = result["kinds"]["dilemma"], result["kinds"]["matrix"]
    each = PLAYERS * ROUNDS
    assert [part["decisions"] for part in (result, dilemma, matrix)] == [3 * each, each, 2 * each]
    assert {part["players"] for part in (result, dilemma, matrix)} == {PLAYERS}
    assert log_loss(result) == pytest.approx((log_loss(dilemma) + 2 * log_loss(matrix)) / 3)
    assert "memory_one" in dilemma["scores"].keys() - matrix["scores"].keys()
    guesses = [game["log_loss"]["uniform"] for game in matrix["games"]]
    assert guesses == pytest.approx([log(3), log(2)])
    assert result["skipped"] == {"missing": 0, "refused": 0, "automated": 0}
    assert result["notes"] == []


def test_moves_that_nobody_chose_are_counted_and_not_scored(tmp_path):
    play = habitual_play("rps").with_columns(
        move=pl.when(pl.col("round") != 2).then("move"), automated=pl.col("round") > ROUNDS - 2
    )
    result = evaluate(*saved(play, tmp_path))
    assert result["skipped"] == {"missing": PLAYERS, "refused": 0, "automated": 2 * PLAYERS}
    assert result["decisions"] == PLAYERS * (ROUNDS - 3)


def test_a_bundle_without_a_matrix_model_is_compared_as_it_answers(tmp_path):
    """It reads a stag hunt's R, S, T and P with its model of dilemmas, as its service does."""
    reward = pl.when(pl.col("match") == 0).then(9).otherwise(3)
    play = habitual_play("dilemma", "dilemma").with_columns(R=reward, S=0, T=5, P=1)
    play.drop("game", "role").write_csv(file := tmp_path / "log.csv")
    both = evaluate(file, "--models", RELEASED, "--models", "shipped")
    alone = [log_loss(evaluate(file, "--models", each)) for each in (RELEASED, "shipped")]
    assert [log_loss(both, name) for name in both["models"]] == pytest.approx(alone)
    assert [len(kind["comparisons"]) for kind in (both, *both["kinds"].values())] == [1, 1, 1]


def test_a_matrix_is_refused_if_any_bundle_cannot_predict_it(tmp_path):
    arguments = saved(habitual_play("rps"), tmp_path)
    with pytest.raises(InvalidInputError, match="no model of those"):
        evaluate(*arguments, "--models", "shipped", "--models", RELEASED)


def test_games_are_told_apart_in_words():
    assert describe_game(GAMES["rps"] | {"matching": "random"}) == (
        "Rock, paper, scissors; random partners"
    )
    assert describe_game(GAMES["marks"]) == (
        "2 by 2 (X/?), row gets 5 1 | 1 3, column gets 3 1 | 1 5"
    )
    large = [
        dict.fromkeys(["row_payoffs", "col_payoffs"], (n * np.eye(9)).tolist()) for n in (1, 2)
    ]
    assert describe_game(large[0]) != describe_game(large[1])
