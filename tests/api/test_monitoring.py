import logging
import math

import pytest

from nextmove.api.http.replies import refusal
from nextmove.api.monitoring.logs import JsonFormatter
from nextmove.endpoints import RECOMMEND_MOVE
from tests.support.server import eventually

HISTORY = {"player": "CCD", "partner": "CDD"}
STRANGE_GAME = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "noise": 0.49}


@pytest.fixture
def growth(server):
    """How much each of some metrics grows while requests are sent."""

    def measure(path, requests, *series):
        before = [server.metric(f"nextmove_{name}", **labels) for name, labels in series]
        for request in requests:
            server.http.post(path, json=request)
        after = [server.metric(f"nextmove_{name}", **labels) for name, labels in series]
        return [new - old for new, old in zip(after, before, strict=True)]

    return measure


def test_requests_are_counted_and_timed_by_endpoint(growth):
    at = {"endpoint": "/predict-move"}
    assert growth(
        "/predict-move",
        [{}, {"game": STRANGE_GAME}, {"seed": "x"}],
        ("requests_total", at | {"status": "200"}),
        ("requests_total", at | {"status": "422"}),
        ("request_seconds_count", at),
        ("predictions_total", at),
        ("outside_training_total", at),
        ("p_cooperate_count", {}),
        ("clusters_total", {}),
        ("model_runs_total", {"device": "cpu"}),
    ) == [2, 1, 3, 2, 1, 2, 2, 2]


@pytest.mark.parametrize("count", [5, 500], ids=["in process", "in the bulk process"])
def test_a_batch_counts_its_items_and_is_not_scored(growth, count):
    at = {"endpoint": "/predict-move/batch"}
    assert growth(
        "/predict-move/batch",
        [{"items": [{"history": HISTORY}] * count}],
        ("batch_size_count", at),
        ("batch_size_sum", at),
        ("clusters_total", {}),
        ("live_moves_total", {}),
    ) == [1, count, count, 0]


def test_recommendations_are_counted(growth):
    series = ("recommended_moves_total", {})
    assert growth("/recommend-move", [RECOMMEND_MOVE.example], series) == [1]


def test_no_label_comes_from_a_request(server):
    server.http.get("/a-path-of-my-own")
    server.http.post("/predict-move", json={"cluster": "a-cluster-of-my-own"})
    eventually(lambda: server.metric("nextmove_requests_total", endpoint="other", status="404"))
    assert "of-my-own" not in server.http.get("/metrics").text


def test_the_bundle_version_and_the_first_bucket_are_exported(server, predictor):
    assert server.metric("nextmove_model_info", version=predictor.manifest.version) == 1
    assert 'le="0.0001"' in server.http.get("/metrics").text


def test_the_latest_move_is_scored_from_what_came_before_it(growth, predictor):
    p = predictor.predict_move(history={"player": "CC", "partner": "CD"})["p_cooperate"]
    baseline = predictor.manifest.repeated["default"].memory_one[2]
    its_bin = {"bin": f"{math.floor(p * 10) / 10:.1f}"}
    assert growth(
        "/predict-move",
        [{"history": HISTORY}, {"history": {"player": "CCC", "partner": "CDC"}}],
        ("live_moves_total", its_bin),
        ("live_predicted_total", its_bin),
        ("live_cooperated_total", its_bin),
        ("live_log_loss_total", {"predictor": "model"}),
        ("live_log_loss_total", {"predictor": "memory_one"}),
    ) == pytest.approx(
        [2, 2 * p, 1, -math.log(p * (1 - p)), -math.log(baseline * (1 - baseline))], abs=1e-4
    )


def test_moves_that_tell_nothing_and_requests_that_opt_out_are_not_scored(growth):
    requests = [
        {},
        {"history": HISTORY, "monitor": False},
        {"history": HISTORY | {"automated": [3]}},
        {"history": HISTORY | {"player": "CC?"}},
    ]
    series = [("predictions_total", {}), ("live_moves_total", {})]
    assert growth("/predict-move", requests, *series) == [4, 0]


def test_an_unexpected_error_is_logged_without_its_message(caplog):
    try:
        int(HISTORY["player"])
    except ValueError as error:
        with caplog.at_level(logging.ERROR):
            status, body = refusal(error)
    line = JsonFormatter().format(caplog.records[0])
    assert status == 500
    assert "ValueError" in line
    assert "test_monitoring.py" in line
    assert HISTORY["player"] not in line + body.decode()
