"""Large requests go to another process: parsing one holds the GIL for as long as it takes."""

import asyncio
import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, cast

from starlette.types import Receive

from nextmove.api.http.replies import ClientGoneError, OverloadedError, Reply
from nextmove.api.workers import bulk_process
from nextmove.api.workers.bulk_process import read_message, write_message
from nextmove.errors import NextmoveError

LONGEST_WAIT = 20
"""Seconds in the queue, after which a request is refused instead of being started."""
LONGEST_JOB = 300
"""Seconds, after which the process is taken to be stuck."""

log = logging.getLogger(__name__)


class BulkProcess:
    """A handle on one such process. Its methods block."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", bulk_process.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # A bento installs nothing.
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self.graphs: dict[str, Any] = {}
        """What the process last said of its devices."""

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_warm(self) -> None:
        """Raises the reason if the models can't be loaded."""
        try:
            head, _ = read_message(self._replies)
        except EOFError:
            head = {"error": "the models failed to load: the log above says why"}
        if "error" in head:
            raise NextmoveError(head["error"])
        self.graphs = head["graphs"]

    def exchange(self, path: str, chunks: list[bytes]) -> Reply:
        """Send one request's body, emptying `chunks`, and wait for its reply."""
        watchdog = threading.Timer(LONGEST_JOB, self._process.kill)
        watchdog.start()
        try:
            write_message(self._requests, {"path": path}, chunks)
            chunks.clear()
            head, body = read_message(self._replies)
        finally:
            watchdog.cancel()
        self.graphs = head["graphs"]
        return head["status"], body

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


class BulkQueue:
    """A worker's bounded queue for its bulk process, which is replaced if it dies."""

    def __init__(self, most_waiting: int) -> None:
        self.process = BulkProcess()
        self.restarts = 0
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="bulk")
        self._most_waiting = most_waiting
        self._waiting = 0

    async def answer(self, path: str, chunks: list[bytes], receive: Receive) -> Reply:
        """`receive` has given the whole body, so it returns next when the client leaves."""
        if self._waiting >= self._most_waiting:
            raise OverloadedError("too many large requests are waiting: try again shortly")
        self._waiting += 1
        job = self._thread.submit(self._run, path, chunks, time.monotonic())
        reply, gone = asyncio.wrap_future(job), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((reply, gone), return_when=asyncio.FIRST_COMPLETED)
            if not reply.done():
                raise ClientGoneError("the client left")
            return reply.result()
        finally:
            self._waiting -= 1
            gone.cancel()
            reply.cancel()
            if job.cancel():
                chunks.clear()

    def stop(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self.process.stop()

    def _run(self, path: str, chunks: list[bytes], queued_at: float) -> Reply:
        if time.monotonic() - queued_at > LONGEST_WAIT:
            raise OverloadedError("large requests are waiting too long: try again shortly")
        try:
            if not self.process.is_alive:
                self._restart()
            return self.process.exchange(path, chunks)
        except (EOFError, OSError, NextmoveError) as error:
            self.process.stop()
            raise OverloadedError("the process for large requests died: try again") from error

    def _restart(self) -> None:
        log.warning("the process for large requests has died, and is being replaced")
        self.restarts += 1
        self.process.stop()
        self.process = BulkProcess()
        self.process.wait_until_warm()
