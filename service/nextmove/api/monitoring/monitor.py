"""What is measured. A request only appends to lists; `flush` moves them to Prometheus."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring import metrics
from nextmove.api.monitoring.live_accuracy import LiveAccuracy
from nextmove.api.monitoring.prometheus_hooks import observe_all
from nextmove.endpoints import ASSIGN_CLUSTER, PREDICT_MOVE, RECOMMEND_MOVE
from nextmove.predictor import Predictor
from nextmove.schema import OUTSIDE_TRAINING

FLUSH_SECONDS = 0.2
OTHER = "other"
"""The endpoint label of a request for a path that does not exist."""

# A series that starts at zero lets `rate` see its first event.
_EXPECTED_STATUSES = (200, 422, 500, 503)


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
        self.sizes: list[int] = []
        self.outside = 0

    def flush(self) -> None:
        if self.statuses:
            for status, count in Counter(self.statuses).items():
                metrics.REQUESTS.labels(self._endpoint, status).inc(count)
            observe_all(self._latency, self.seconds)
            self.statuses, self.seconds = [], []
        if self.sizes:
            observe_all(self._batch_size, self.sizes)
            self._predictions.inc(sum(self.sizes))
            self._outside.inc(self.outside)
            self.sizes, self.outside = [], 0


class Monitor:
    def __init__(self, predictor: Predictor, accuracy_sample: int) -> None:
        """`accuracy_sample` is the most moves to score in hindsight each second."""
        self._graphs = predictor.runtime.graphs.values()
        self._accuracy = LiveAccuracy(predictor.repeated, accuracy_sample * FLUSH_SECONDS)
        self._tallies = {endpoint: _Tally(endpoint) for endpoint in (*ROUTES, OTHER)}
        self._p_cooperate: list[float] = []
        self._clusters: list[str] = []
        self._recommended: list[str] = []
        self._device_counters = (
            metrics.MODEL_RUNS.labels("cpu"),
            metrics.MODEL_RUNS.labels("cuda"),
            metrics.DEVICE_ERRORS,
        )
        self._device_counts = (0, 0, 0)
        metrics.MODEL_INFO.labels(predictor.manifest.version).set(1)

    def served(self, endpoint: str, status: int, seconds: float) -> None:
        """Count one HTTP request."""
        tally = self._tallies[endpoint]
        tally.statuses.append(status)
        tally.seconds.append(seconds)

    def answered(self, route: Route, requests: Sequence[Any], answers: Sequence[Any]) -> None:
        """Count the answers of one model call."""
        tally = self._tallies[route.path]
        tally.sizes.append(len(answers))
        for answer in answers:
            for note in answer["notes"]:
                if note["code"] == OUTSIDE_TRAINING:
                    tally.outside += 1
                    break
        if route.endpoint is PREDICT_MOVE:
            for answer in answers:
                self._p_cooperate.append(answer["p_cooperate"])
                self._clusters.append(answer["cluster"]["name"])
            if not route.is_batch:
                self._accuracy.offer(requests)
        elif route.endpoint is ASSIGN_CLUSTER:
            self._clusters += [answer["cluster"]["name"] for answer in answers]
        elif route.endpoint is RECOMMEND_MOVE:
            self._recommended += [answer["move"] for answer in answers]

    def flush(self) -> None:
        """Move everything counted since the last flush to Prometheus."""
        for tally in self._tallies.values():
            tally.flush()
        self._flush_predictions()
        self._accuracy.flush()
        self._flush_devices()

    def _flush_predictions(self) -> None:
        if self._p_cooperate:
            observe_all(metrics.P_COOPERATE, self._p_cooperate)
        for cluster, count in Counter(self._clusters).items():
            metrics.CLUSTERS.labels(cluster).inc(count)
        for move, count in Counter(self._recommended).items():
            metrics.RECOMMENDED.labels(move).inc(count)
        self._p_cooperate, self._clusters, self._recommended = [], [], []

    def _flush_devices(self) -> None:
        counts = (
            sum(graph.cpu_runs for graph in self._graphs),
            sum(graph.cuda_runs for graph in self._graphs),
            sum(graph.gpu.errors for graph in self._graphs if graph.gpu),
        )
        changes = zip(self._device_counters, counts, self._device_counts, strict=True)
        for counter, count, before in changes:
            counter.inc(count - before)
        self._device_counts = counts
