"""Accuracy with no feedback call: a history ends in a real move, which the rest can predict."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from nextmove.api import metrics
from nextmove.repeated.model import RepeatedModel
from nextmove.repeated.schema import MoveRequest

_LEAST_CHANCE = 1e-6


class LiveAccuracy:
    """Keeps the first few requests between two flushes, so its cost does not grow with load."""

    def __init__(self, model: RepeatedModel, sample_size: float) -> None:
        self._model = model
        self._sample_size = math.ceil(sample_size)
        self._sample: list[MoveRequest] = []
        self._served = metrics.LIVE_LOG_LOSS.labels("model")
        self._baseline = metrics.LIVE_LOG_LOSS.labels("memory_one")
        counters = (metrics.LIVE_MOVES, metrics.LIVE_PREDICTED, metrics.LIVE_COOPERATED)
        self._bins = [[counter.labels(name) for name in metrics.BINS] for counter in counters]

    def offer(self, requests: Sequence[MoveRequest]) -> None:
        if room := self._sample_size - len(self._sample):
            usable = (r for r in requests if "history" in r and r.get("monitor", True))
            self._sample += islice(usable, room)

    def flush(self) -> None:
        sample, self._sample = self._sample, []
        found = filter(None, self._model.hindsight(sample)) if sample else ()
        if scored := [(move.p_cooperate, move.baseline, move.cooperated) for move in found]:
            predicted, baseline, cooperated = np.array(scored).T
            self._served.inc(_total_log_loss(predicted, cooperated))
            self._baseline.inc(_total_log_loss(baseline, cooperated))
            self._count_by_bin(predicted, cooperated)

    def _count_by_bin(self, predicted: np.ndarray, cooperated: np.ndarray) -> None:
        count = len(metrics.BINS)
        bins = np.minimum(predicted * count, count - 1).astype(int)
        for counters, weights in zip(self._bins, (None, predicted, cooperated), strict=True):
            for counter, total in zip(counters, np.bincount(bins, weights, count), strict=True):
                counter.inc(float(total))


def _total_log_loss(p_cooperate: np.ndarray, cooperated: np.ndarray) -> float:
    chance = np.where(cooperated, p_cooperate, 1 - p_cooperate)
    return float(-np.log(np.clip(chance, _LEAST_CHANCE, 1)).sum())
