"""One graph's life on the GPU: loading it, learning where it wins, and outliving its errors."""

import logging
import math
import time
from collections.abc import Callable, Iterator

import numpy as np

from nextmove.errors import DeviceError
from nextmove.inference import sessions
from nextmove.inference.sessions import Feeds, Run

SMALLEST_BATCH = 256
"""Items: more than any single request makes. Below it the GPU is not asked, nor even loaded."""
CHUNK_VALUES = 1 << 20
"""Input values in one call. It halves after an error, which may have been a lack of memory."""
RETRY_SECONDS = 60

_PROBE_ITEMS = tuple(SMALLEST_BATCH * 4**step for step in range(4))
_CLEAR_WIN = 1.2

log = logging.getLogger(__name__)


class GpuGraph:
    """Sizes are counts of input values, so that a few large games weigh as many small ones."""

    def __init__(self, name: str, model: bytes, on_cpu: Run, blank: Callable[[int], Feeds]) -> None:
        self._name, self._model, self._on_cpu, self._blank = name, model, on_cpu, blank
        self._run: Run | None = None
        self._chunk_values = CHUNK_VALUES
        self._load_at = 0.0
        self.wins_from = math.inf
        self.reason = "no large batch has come yet"
        """Why batches run on the CPU, while they do."""
        self.errors = 0

    @property
    def is_loaded(self) -> bool:
        return self._run is not None

    def load(self) -> None:
        """Raises DeviceError if CUDA can't be loaded. A graph that it can't run is no error."""
        self._load_at = math.inf
        if sessions.needs_cpu(self._model):
            self.reason = "CUDA lacks some of its operators"
            return
        try:
            run = sessions.open_on_cuda(self._model)
            self.wins_from = self._measure_break_even(run)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            self.reason = str(error)
            raise DeviceError(f"CUDA can't run {self._name}: {error}") from error
        self._run = run if self.wins_from < math.inf else None
        self.reason = "" if self._run else "the CPU was as fast at every size tried"

    def load_if_due(self) -> None:
        """Try CUDA for the first time, or again once the pause after an error is over."""
        if time.monotonic() >= self._load_at:
            try:
                self.load()
            except DeviceError:
                if self.errors:  # It has worked before, so it may again.
                    self._load_at = time.monotonic() + RETRY_SECONDS

    def run(self, feeds: Feeds) -> list[np.ndarray] | None:
        """Every output, or None where the CPU should answer."""
        self.load_if_due()
        run = self._run
        if run is None or _values(feeds) < self.wins_from:
            return None
        try:
            parts = [run(chunk) for chunk in _chunks(feeds, self._chunk_values)]
        except Exception as error:
            self._set_aside(error)
            return None
        return parts[0] if len(parts) == 1 else list(map(np.concatenate, zip(*parts, strict=True)))

    def _set_aside(self, error: Exception) -> None:
        self.errors += 1
        self.reason = f"the device failed: {error}"
        self._run = None
        self._chunk_values = max(self._chunk_values // 2, int(self.wins_from))
        self._load_at = time.monotonic() + RETRY_SECONDS
        log.warning("%s runs on the CPU for %d s: %s", self._name, RETRY_SECONDS, self.reason)

    def _measure_break_even(self, run: Run) -> float:
        """The smallest size tried at which the GPU is clearly faster, transfers included."""
        for items in _PROBE_ITEMS:
            feeds = self._blank(items)
            if _seconds(run, feeds) * _CLEAR_WIN < _seconds(self._on_cpu, feeds):
                return _values(feeds)
        return math.inf


def _values(feeds: Feeds) -> int:
    return sum(array.size for array in feeds.values())


def _chunks(feeds: Feeds, most_values: int) -> Iterator[Feeds]:
    items = len(next(iter(feeds.values())))
    step = max(1, most_values * items // _values(feeds))
    for start in range(0, items, step):
        yield {name: array[start : start + step] for name, array in feeds.items()}


def _seconds(run: Run, feeds: Feeds) -> float:
    """The best of three, as the first call at a size allocates."""
    taken = []
    for _ in range(3):
        started = time.perf_counter()
        run(feeds)
        taken.append(time.perf_counter() - started)
    return min(taken)
