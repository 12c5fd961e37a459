"""One graph's life on the GPU: loading it, learning where it wins, and outliving its errors."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

import numpy as np

from nextmove.errors import DeviceError
from nextmove.inference import sessions
from nextmove.inference.sessions import Feeds, Run

SMALLEST_BATCH = 256
"""Items: more than any single request makes. Below it the GPU is not asked, nor even loaded."""
CHUNK_VALUES = 1 << 20
"""Input values in one call. It halves each time that the device runs out of memory."""
RETRY_SECONDS = 60

GpuState = Literal["unused", "working", "resting", "failed"]
"""`resting` is tried again in this process. After `failed`, only a new process can use CUDA."""

_CLEAR_WIN = 1.2
# Most other errors leave the process's CUDA context broken for good.
_OUT_OF_MEMORY = re.compile(r"out of memory|failed to allocate|alloc(ation)?_failed", re.IGNORECASE)

log = logging.getLogger(__name__)


class GpuGraph:
    """Sizes are counts of input values, so that a few large games weigh as many small ones."""

    def __init__(self, name: str, model: bytes, on_cpu: Run, blank: Callable[[int], Feeds]) -> None:
        self._name, self._model, self._on_cpu, self._blank = name, model, on_cpu, blank
        self._run: Run | None = None
        self._chunk_values = CHUNK_VALUES
        self._load_at = 0.0
        self._wins: dict[int, bool] = {}
        """Whether the GPU is clearly faster, for each power of two in which a call has come."""
        self.wins_from: int | None = None
        """The smallest call at which it has been."""
        self.state: GpuState = "unused"
        self.reason = "no large batch has come yet"
        """Why batches run on the CPU, while they do."""
        self.errors = 0

    def load(self) -> None:
        """Raises DeviceError if CUDA can't be loaded. A graph that it can't run is no error."""
        self._load_at = math.inf
        if sessions.needs_cpu(self._model):
            self.reason = "CUDA lacks some of its operators"
            return
        try:
            run = sessions.open_on_cuda(self._model)
            run(self._blank(SMALLEST_BATCH))
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            self._set_aside(str(error))
            raise DeviceError(f"CUDA can't run {self._name}: {error}") from error
        self._run, self.state, self.reason = run, "working", ""

    def load_if_due(self) -> None:
        """Try CUDA for the first time, or again once the pause after an error is over."""
        if time.monotonic() >= self._load_at:
            with suppress(DeviceError):
                self.load()

    def run(self, feeds: Feeds) -> list[np.ndarray] | None:
        """Every output, or None where the CPU should answer."""
        self.load_if_due()
        if self._run is None:
            return None
        run = partial(_in_chunks, self._run, self._chunk_values)
        try:
            return run(feeds) if self._is_faster(run, feeds) else None
        except Exception as error:
            self.errors += 1
            self._chunk_values //= 2
            self._set_aside(f"the device failed: {error}")
            until = f"for {RETRY_SECONDS} s" if self.state == "resting" else "in this process"
            log.warning("%s runs on the CPU %s: %s", self._name, until, self.reason)
            return None

    def _set_aside(self, reason: str) -> None:
        self._run, self.reason = None, reason
        self._chunk_values = max(self._chunk_values, self.wins_from or 1)
        if _OUT_OF_MEMORY.search(reason):
            self.state, self._load_at = "resting", time.monotonic() + RETRY_SECONDS
        else:
            self.state, self._load_at = "failed", math.inf

    def _is_faster(self, run: Run, feeds: Feeds) -> bool:
        """Timed on real calls, transfers included: only a model knows which sizes it will send."""
        values = _values(feeds)
        power = values.bit_length()
        if power not in self._wins:
            self._wins[power] = _seconds(run, feeds) * _CLEAR_WIN < _seconds(self._on_cpu, feeds)
            if self._wins[power]:
                self.wins_from = min(values, self.wins_from or values)
            self.reason = "" if self.wins_from else "the CPU was as fast at every size tried"
        return self._wins[power]


def _in_chunks(run: Run, most_values: int, feeds: Feeds) -> list[np.ndarray]:
    parts = [run(chunk) for chunk in _chunks(feeds, most_values)]
    return parts[0] if len(parts) == 1 else list(map(np.concatenate, zip(*parts, strict=True)))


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
