"""Starting a bulk process, and talking to it."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any, cast

from nextmove.api.workers import bulk_process
from nextmove.api.workers.messages import read_message, write_message
from nextmove.errors import NextmoveError
from nextmove.limits import MIB

_KEEP_PAGES = dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(32 * MIB))
"""Or glibc hands an ordinary batch's memory back each time, and the next one faults it in again."""


class BulkProcess:
    """A handle on one such process. Its methods block."""

    def __init__(self, device: str, *options: str) -> None:
        path = os.pathsep.join(sys.path)  # A bento installs nothing.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", bulk_process.__name__, device, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_KEEP_PAGES, **os.environ, "PYTHONPATH": path},
        )
        self._is_killed = False
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self.graphs: dict[str, Any] = {}
        """What the process last said of its devices."""
        self.gpu_states: dict[str, Any] = {}

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._process.poll() is None

    @property
    def fate(self) -> str:
        """How the process ended, in words."""
        code = self._process.wait()
        if self._is_killed:
            return "took too long, and was stopped"
        if code >= 0:
            return f"exited with status {code}"
        return f"was ended by signal {-code}, most likely for want of memory"

    def wait_until_warm(self) -> None:
        """Raises the reason if the models can't be loaded."""
        try:
            self._read()
        except EOFError:
            raise NextmoveError(f"the process that loads the models {self.fate}") from None

    def exchange(self, path: str, parts: list[bytes]) -> tuple[dict[str, Any], bytes]:
        """Send one request's body, emptying `parts`, and wait for its reply."""
        write_message(self._requests, {"path": path}, parts)
        parts.clear()
        return self._read()

    def kill(self) -> None:
        """Does not block. An exchange that is under way raises."""
        self._is_killed = True
        self._process.kill()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()

    def _read(self) -> tuple[dict[str, Any], bytes]:
        head, body = read_message(self._replies)
        if "error" in head:
            raise NextmoveError(head["error"])
        self.graphs, self.gpu_states = head["graphs"], head["gpu"]
        return head, body
