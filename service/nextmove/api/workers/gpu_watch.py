"""Whether a worker has lost its GPU, which it must remember from one bulk process to the next."""

import time
from collections.abc import Mapping

from nextmove.inference.gpu import RETRY_SECONDS, GpuState

_LONGEST_PAUSE = 15 * 60


class GpuWatch:
    def __init__(self) -> None:
        self._states: dict[str, GpuState] = {}
        """Of the graphs that have ever been on the GPU."""
        self._next_try = 0.0
        self._pause = RETRY_SECONDS

    @property
    def is_lost(self) -> bool:
        return any(state != "working" for state in self._states.values())

    def see(self, states: Mapping[str, GpuState]) -> None:
        """Take note of what a bulk process says of each graph."""
        for graph, state in states.items():
            if state == "working" or graph in self._states:
                self._states[graph] = state

    def is_time_for_a_new_process(self) -> bool:
        """True at once the first time, and then after pauses that double: batches wait for it."""
        if "failed" not in self._states.values() or time.monotonic() < self._next_try:
            return False
        self._next_try = time.monotonic() + self._pause
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        return True
