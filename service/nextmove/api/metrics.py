"""The Prometheus metrics. No label takes its value from a request."""

import os
from collections.abc import Sequence

import numpy as np
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

CONTENT_TYPE = b"text/plain; version=0.0.4; charset=utf-8"
BINS = tuple(f"{tenth / 10:.1f}" for tenth in range(10))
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


def observe_all(histogram: Histogram, values: Sequence[float]) -> None:
    """`observe` for many values at once. prometheus-client takes a lock or two for each."""
    bounds = histogram._upper_bounds
    counts = np.bincount(np.searchsorted(bounds, values), minlength=len(bounds))
    for bucket, count in zip(histogram._buckets, counts.tolist(), strict=True):
        if count:
            bucket.inc(count)
    histogram._sum.inc(sum(values))


def exposition() -> bytes:
    """Every process's figures, which meet in a folder that BentoML provides."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)
    return generate_latest(registry)
