import json

from tests.support.pages import run_page
from tests.support.server import running_server


def test_evaluating(tmp_path):
    table, printed = run_page("how-to/evaluate-a-log.md", tmp_path)
    assert "Repeat last move" in table
    assert "Repeat last move" in (tmp_path / "evaluation.html").read_text()
    assert json.loads(printed)["players"] == 8


def test_scoring(tmp_path):
    printed, of_any_game = run_page("how-to/score-a-log.md", tmp_path)
    assert "p_rock,p_paper,p_scissors,predicted_move,cluster" in of_any_game
    assert "continuation,p_cooperate,predicted_move,cluster" in printed


def test_otree(tmp_path):
    [printed] = run_page("how-to/read-otree-exports.md", tmp_path)
    assert "39 decisions by 4 players" in printed


def test_training_learns_the_planted_effect_of_time(tmp_path):
    trained, evaluated = run_page("how-to/train-on-a-log.md", tmp_path)
    assert "dissipative: kept the fine-tuned model" in trained
    assert "time_resource" not in evaluated
    request = {"history": {"player": "CD", "partner": "CC"}, "game": {"mode": "dissipative"}}
    with running_server("--models", str(tmp_path / "my-models")) as server:
        little, much = (
            server.http.post("/predict-move", json=request | {"context": {"time_resource": share}})
            for share in (0.1, 0.6)
        )
    assert much.json()["p_cooperate"] > little.json()["p_cooperate"] + 0.05
    assert "p_refuse" in much.json()
