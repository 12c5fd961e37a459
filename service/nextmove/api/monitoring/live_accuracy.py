"""Accuracy with no feedback call: a history ends in a real move, which the rest can predict."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from nextmove.api.monitoring import metrics
from nextmove.evaluation.metrics import calibration_totals, log_losses
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.schema import MoveRequest


class LiveAccuracy:
    """Keeps the first few requests between two flushes, so its cost does not grow with load."""

    def __init__(self, model: DilemmaModel, sample_size: float) -> None:
        self._model = model
        self._sample_size = math.ceil(sample_size)
        self._sample: list[MoveRequest] = []
        self._served = metrics.LIVE_LOG_LOSS.labels("model")
        self._baseline = metrics.LIVE_LOG_LOSS.labels("memory_one")
        counters = (metrics.LIVE_MOVES, metrics.LIVE_PREDICTED, metrics.LIVE_COOPERATED)
        self._bins = [[counter.labels(name) for name in metrics.BINS] for counter in counters]

    def offer(self, requests: Sequence[MoveRequest]) -> None:
        """Keep those that can be scored, while the sample has room."""
        if room := self._sample_size - len(self._sample):
            usable = (r for r in requests if "history" in r and r.get("monitor", True))
            self._sample += islice(usable, room)

    def flush(self) -> None:
        """Score the sample, and start a new one."""
        sample, self._sample = self._sample, []
        found = filter(None, self._model.hindsight(sample)) if sample else ()
        if scored := [(move.p_cooperate, move.baseline, move.cooperated) for move in found]:
            predicted, baseline, cooperated = np.array(scored).T
            self._served.inc(log_losses(predicted, cooperated).sum().item())
            self._baseline.inc(log_losses(baseline, cooperated).sum().item())
            self._count_by_bin(predicted, cooperated)

    def _count_by_bin(self, predicted: np.ndarray, cooperated: np.ndarray) -> None:
        for counters, totals in zip(
            self._bins, calibration_totals(predicted, cooperated), strict=True
        ):
            for counter, total in zip(counters, totals.tolist(), strict=True):
                counter.inc(total)
