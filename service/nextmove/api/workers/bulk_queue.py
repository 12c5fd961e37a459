"""Large requests go to another process: parsing one holds the GIL for as long as it takes."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from nextmove.api.http.replies import OverloadedError, refusal
from nextmove.api.monitoring import metrics
from nextmove.api.monitoring.findings import Findings
from nextmove.api.workers.bulk_handle import BulkProcess
from nextmove.api.workers.gathering import Deliver
from nextmove.api.workers.gpu_watch import GpuWatch
from nextmove.errors import NextmoveError
from nextmove.settings import Settings

LONGEST_JOB = 300
"""Seconds, after which the process is taken to be stuck."""
GRACE = 2
"""Seconds for which a job runs on once its client has gone: to stop it takes a new process."""

_PAUSE_AFTER_A_FAULT = 3
_WAITED_TOO_LONG = refusal(
    OverloadedError("large requests are waiting too long: try again shortly")
)

Observer = Callable[[str, Findings, list[int]], None]

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    path: str
    parts: list[bytes]
    deliver: Deliver
    queue: list[Job]
    deadline: float
    """For starting it, and then for finishing it."""
    is_abandoned: bool = False

    def abandon(self) -> None:
        """Nobody is waiting for the reply any more."""
        self.is_abandoned, self.deadline = True, min(self.deadline, monotonic() + GRACE)
        with suppress(ValueError):
            self.queue.remove(self)


class BulkQueue:
    """A worker's bounded queue for its bulk process, which is replaced if it dies."""

    def __init__(self, settings: Settings) -> None:
        self.process = BulkProcess(settings.device)
        self.gpu = GpuWatch()
        self.fault: str | None = None
        """Why a new process could not be started, until one has been."""
        self._settings = settings
        self._waiting: list[Job] = []
        self._running: Job | None = None
        self._start_by = math.inf
        self._woken = asyncio.Event()
        self._task: asyncio.Task | None = None

    async def start(self, observe: Observer | None) -> None:
        """Returns once the process is warm. `observe` is shown what it finds in each request."""
        await self._warm_up()
        self._task = asyncio.create_task(self._serve(observe))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self.process.stop()

    def add(self, path: str, parts: list[bytes], deliver: Deliver) -> Job:
        """Have `deliver` called with the reply to the body in `parts`."""
        self.check_ready()
        if len(self._waiting) + bool(self._running) >= self._settings.max_bulk_waiting:
            raise OverloadedError("too many large requests are waiting: try again shortly")
        job = Job(path, parts, deliver, self._waiting, monotonic() + self._settings.bulk_wait)
        self._waiting.append(job)
        self._woken.set()
        return job

    def check_ready(self) -> None:
        """Raises while no process can be started."""
        if self.fault:
            raise OverloadedError("the process for large requests can't start: the log says why")

    def check_deadlines(self) -> None:
        """To be called several times a second."""
        now = monotonic()
        while self._waiting and (self.fault or self._waiting[0].deadline < now):
            self._waiting.pop(0).deliver(_WAITED_TOO_LONG)
        if now > (self._running.deadline if self._running else self._start_by):
            self.process.kill()
        self._woken.set()

    async def _serve(self, observe: Observer | None) -> None:
        while True:
            try:
                await self._take_a_step(observe)
            except Exception:
                log.exception("the queue for large requests failed unexpectedly")
                await asyncio.sleep(_PAUSE_AFTER_A_FAULT)

    async def _take_a_step(self, observe: Observer | None) -> None:
        if not self.process.is_alive:
            log.warning("the process for large requests %s", self.process.fate)
            metrics.BULK_RESTARTS.inc()
            await self._replace()
        elif self.gpu.is_time_for_a_new_process():
            log.warning("only a new process can use the GPU again, so one is started")
            await self._replace()
        elif self._waiting:
            await self._run(self._waiting.pop(0), observe)
        else:
            self._woken.clear()
            await self._woken.wait()

    async def _run(self, job: Job, observe: Observer | None) -> None:
        self._running, job.deadline = job, monotonic() + LONGEST_JOB
        try:
            head, body = await asyncio.to_thread(self.process.exchange, job.path, job.parts)
        except Exception:  # Whatever went wrong, the two sides are out of step.
            head = {}
        self._running = None
        if head:
            self.gpu.see(self.process.gpu_states)
            job.deliver((head["status"], body))
            if observe:
                observe(job.path, Findings(**head["findings"]), head["runs"])
        elif job.is_abandoned:
            log.info("a large request is stopped, as its client has gone")
            await self._replace()
        else:
            self.process.stop()
            message = "the process for large requests died: try again, or with fewer items"
            job.deliver(refusal(OverloadedError(message)))

    async def _replace(self) -> None:
        # A GPU is required only at the start. Later it is better to answer on the CPU than not.
        device = "cpu" if self._settings.device == "cpu" else "auto"
        while True:
            self.process.stop()
            try:
                self.process = BulkProcess(device)
                return await self._warm_up()
            except (NextmoveError, OSError) as error:
                self.fault = str(error)
                log.error("the process for large requests can't start: %s", error)
                await asyncio.sleep(_PAUSE_AFTER_A_FAULT)

    async def _warm_up(self) -> None:
        self._start_by = monotonic() + LONGEST_JOB
        await asyncio.to_thread(self.process.wait_until_warm)
        self._start_by, self.fault = math.inf, None
        self.gpu.see(self.process.gpu_states)
