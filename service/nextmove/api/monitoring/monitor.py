"""What is measured. A request only appends to lists; `flush` moves them to Prometheus."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring import metrics
from nextmove.api.monitoring.findings import Findings
from nextmove.api.monitoring.live_accuracy import LiveAccuracy
from nextmove.api.monitoring.prometheus_hooks import observe_all, restore_files
from nextmove.endpoints import PREDICT_MOVE, RECOMMEND_MOVE
from nextmove.predictor import Predictor

FLUSH_SECONDS = 0.2
OTHER = "other"
"""The endpoint label of a request for a path that does not exist."""

# A series that starts at zero lets `rate` see its first event.
_EXPECTED_STATUSES = (200, 422, 500, 503)
# Any other move is a label from a request, and would let a client make series without end.
_NAMED_MOVES = ("C", "D")


class _Tally:
    """One endpoint's figures since the last flush."""

    def __init__(self, endpoint: str) -> None:
        self._endpoint = endpoint
        self._latency = metrics.LATENCY.labels(endpoint)
        self._batch_size = metrics.BATCH_SIZE.labels(endpoint)
        self._predictions = metrics.PREDICTIONS.labels(endpoint)
        self._outside = metrics.OUTSIDE_TRAINING.labels(endpoint)
        for status in _EXPECTED_STATUSES:
            metrics.REQUESTS.labels(endpoint, status)
        self.statuses: list[int] = []
        self.seconds: list[float] = []
        self.findings = Findings()

    def flush(self) -> None:
        if self.statuses:
            for status, count in Counter(self.statuses).items():
                metrics.REQUESTS.labels(self._endpoint, status).inc(count)
            observe_all(self._latency, self.seconds)
            self.statuses, self.seconds = [], []
        if self.findings.sizes:
            self.publish(self.findings)
            self.findings = Findings()

    def publish(self, findings: Findings) -> None:
        observe_all(self._batch_size, findings.sizes)
        self._predictions.inc(sum(findings.sizes))
        self._outside.inc(findings.outside_training)
        if findings.p_cooperate:
            observe_all(metrics.P_COOPERATE, findings.p_cooperate)
        for cluster, count in Counter(findings.clusters).items():
            metrics.CLUSTERS.labels(cluster).inc(count)
        for move, count in Counter(findings.recommended).items():
            metrics.RECOMMENDED.labels(move if move in _NAMED_MOVES else OTHER).inc(count)


class Monitor:
    def __init__(self, predictor: Predictor, accuracy_sample: int) -> None:
        """`accuracy_sample` is the most moves to score in hindsight each second."""
        self._runtime = predictor.runtime
        self._accuracy = LiveAccuracy(predictor.repeated, accuracy_sample * FLUSH_SECONDS)
        self._tallies = {endpoint: _Tally(endpoint) for endpoint in (*ROUTES, OTHER)}
        self._device_counters = (
            metrics.MODEL_RUNS.labels("cpu"),
            metrics.MODEL_RUNS.labels("cuda"),
            metrics.DEVICE_ERRORS,
        )
        metrics.MODEL_INFO.labels(predictor.manifest.version).set(1)

    def served(self, endpoint: str, status: int, seconds: float) -> None:
        """Count one HTTP request."""
        tally = self._tallies[endpoint]
        tally.statuses.append(status)
        tally.seconds.append(seconds)

    def count_call(self, route: Route, requests: Sequence[Any]) -> Findings:
        """Count one model call. Its answers belong in the findings that this gives."""
        if route.endpoint in (PREDICT_MOVE, RECOMMEND_MOVE) and not route.is_batch:
            self._accuracy.offer(requests)
        findings = self._tallies[route.path].findings
        findings.sizes.append(len(requests))
        return findings

    def answered_in_bulk(self, path: str, findings: Findings, runs: Sequence[int]) -> None:
        """Count what the bulk process says of one request."""
        self._tallies[path].publish(findings)
        self._count_runs(runs)

    def flush(self) -> None:
        """Move everything counted since the last flush to Prometheus."""
        restore_files()
        for tally in self._tallies.values():
            tally.flush()
        self._accuracy.flush()
        self._count_runs(self._runtime.new_runs())

    def _count_runs(self, runs: Sequence[int]) -> None:
        for counter, count in zip(self._device_counters, runs, strict=True):
            if count:
                counter.inc(count)
