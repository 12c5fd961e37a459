"""The Prometheus metrics. No label takes its value from a request."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from nextmove.evaluation.metrics import BINS as CALIBRATION_BINS

CONTENT_TYPE = b"text/plain; version=0.0.4; charset=utf-8"
BINS = tuple(f"{index / CALIBRATION_BINS:.1f}" for index in range(CALIBRATION_BINS))
"""The calibration bins, each named by its lower edge."""

_SECONDS = (*(step * 10.0**power for power in range(-4, 1) for step in (1, 2.5, 5)), 10)

REQUESTS = Counter("nextmove_requests", "Requests answered.", ["endpoint", "status"])
LATENCY = Histogram(
    "nextmove_request_seconds",
    "From a request's headers to its answer.",
    ["endpoint"],
    buckets=[round(seconds, 6) for seconds in _SECONDS],
)
BATCH_SIZE = Histogram(
    "nextmove_batch_size",
    "Items in a model call: a batch's, or the single requests that waited together.",
    ["endpoint"],
    buckets=(1, 2, 4, 8, 16, 64, 256, 1000, 4000, 10_000),
)
BULK_RESTARTS = Counter("nextmove_bulk_restarts", "Bulk processes started in place of a dead one.")

MODEL_INFO = Gauge(
    "nextmove_model_info", "The bundle being served.", ["version"], multiprocess_mode="max"
)
MODEL_RUNS = Counter("nextmove_model_runs", "Calls of a graph, by what ran it.", ["device"])
DEVICE_ERRORS = Counter("nextmove_device_errors", "GPU calls that failed and ran on the CPU.")
GPU_LOST = Counter("nextmove_gpu_lost_seconds", "Time without a GPU that had been working.")

PREDICTIONS = Counter("nextmove_predictions", "Answers, each item counted.", ["endpoint"])
OUTSIDE_TRAINING = Counter(
    "nextmove_outside_training", "Answers noted as outside the training data.", ["endpoint"]
)
CLUSTERS = Counter("nextmove_clusters", "Answers by the player's likeliest cluster.", ["cluster"])
P_COOPERATE = Histogram(
    "nextmove_p_cooperate",
    "The predicted chance of cooperation.",
    buckets=[tenth / 10 for tenth in range(1, 11)],
)
RECOMMENDED = Counter("nextmove_recommended_moves", "Moves recommended to bots.", ["move"])

LIVE_MOVES = Counter("nextmove_live_moves", "Real moves scored in hindsight.", ["bin"])
LIVE_PREDICTED = Counter("nextmove_live_predicted", "Their predicted P(C), summed.", ["bin"])
LIVE_COOPERATED = Counter("nextmove_live_cooperated", "How many of them were C.", ["bin"])
LIVE_LOG_LOSS = Counter("nextmove_live_log_loss", "Their log loss, summed.", ["predictor"])
LIVE_GAME_MOVES = Counter("nextmove_live_game_moves", "Real moves scored, in any game.", ["game"])
LIVE_GAME_HITS = Counter("nextmove_live_game_hits", "How many were the likeliest move.", ["game"])
LIVE_GAME_LOG_LOSS = Counter(
    "nextmove_live_game_log_loss", "Their log loss, summed.", ["game", "predictor"]
)


def exposition() -> bytes:
    """Every process's figures, which meet in a folder that the supervisor provides."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)
    return generate_latest(registry)
