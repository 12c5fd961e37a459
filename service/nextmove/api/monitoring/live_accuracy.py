"""Accuracy with no feedback call: a history ends in a real move, which the rest can predict."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from nextmove.api.monitoring import metrics
from nextmove.evaluation.metrics import calibration_totals, log_losses, surprise
from nextmove.repeated.dilemma.hindsight import Hindsight
from nextmove.repeated.matrix.hindsight import GAME_KINDS, MatrixHindsight
from nextmove.repeated.model import RepeatedModel

_DILEMMA = "dilemma"
_PREDICTORS = ("model", "baseline", "uniform")


class LiveAccuracy:
    """Keeps the first few requests between two flushes, so its cost does not grow with load."""

    def __init__(self, model: RepeatedModel, sample_size: float) -> None:
        self._model = model
        self._sample_size = math.ceil(sample_size)
        self._sample: list[Any] = []
        self._served = metrics.LIVE_LOG_LOSS.labels("model")
        self._baseline = metrics.LIVE_LOG_LOSS.labels("memory_one")
        counters = (metrics.LIVE_MOVES, metrics.LIVE_PREDICTED, metrics.LIVE_COOPERATED)
        self._bins = [[counter.labels(name) for name in metrics.BINS] for counter in counters]
        for kind in (_DILEMMA, *GAME_KINDS):  # A series that starts at 0 shows its first rise.
            _count_by_kind(kind, np.empty((0, len(_PREDICTORS))), 0)

    def offer(self, requests: Sequence[Any]) -> None:
        """Keep those that can be scored, a bot's included, while the sample has room."""
        if room := self._sample_size - len(self._sample):
            usable = (r for r in requests if r.history.player and r.monitor)
            self._sample += islice(usable, room)

    def flush(self) -> None:
        """Score the sample, and start a new one."""
        sample, self._sample = self._sample, []
        found = self._model.hindsight(sample) if sample else []
        if dilemmas := [move for move in found if isinstance(move, Hindsight)]:
            self._count_dilemmas(*np.array(dilemmas).T)
        others = [move for move in found if isinstance(move, MatrixHindsight)]
        for kind in {move.kind for move in others}:
            alike = [move for move in others if move.kind == kind]
            chances = np.array([(move.model, move.counts, move.uniform) for move in alike])
            _count_by_kind(kind, chances, sum(move.was_likeliest for move in alike))

    def _count_dilemmas(
        self, predicted: np.ndarray, baseline: np.ndarray, cooperated: np.ndarray
    ) -> None:
        self._served.inc(log_losses(predicted, cooperated).sum().item())
        self._baseline.inc(log_losses(baseline, cooperated).sum().item())
        for counters, totals in zip(
            self._bins, calibration_totals(predicted, cooperated), strict=True
        ):
            for counter, total in zip(counters, totals.tolist(), strict=True):
                counter.inc(total)
        of_cooperating = np.column_stack([predicted, baseline, np.full(len(predicted), 0.5)])
        chances = np.where(cooperated[:, None], of_cooperating, 1 - of_cooperating)
        _count_by_kind(_DILEMMA, chances, int((chances[:, 0] > 0.5).sum()))


def _count_by_kind(kind: str, chances: np.ndarray, hits: int) -> None:
    """`chances` [moves, _PREDICTORS] are those of the moves that were made."""
    metrics.LIVE_GAME_MOVES.labels(kind).inc(len(chances))
    metrics.LIVE_GAME_HITS.labels(kind).inc(hits)
    for predictor, loss in zip(_PREDICTORS, surprise(chances).sum(axis=0).tolist(), strict=True):
        metrics.LIVE_GAME_LOG_LOSS.labels(kind, predictor).inc(loss)
