"""One worker's state, and its choice of where each request is answered."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring import metrics
from nextmove.api.monitoring.monitor import FLUSH_SECONDS, Monitor
from nextmove.api.workers.bulk_queue import BulkQueue, Job
from nextmove.api.workers.gathering import Deliver, Gatherer
from nextmove.api.workers.responder import Responder
from nextmove.compiling.abstaining import only_from_cache
from nextmove.errors import NotCompiledError
from nextmove.inference.sessions import CPU
from nextmove.predictor import Predictor
from nextmove.settings import Settings

SMALL_BODY = 16 * 1024
"""Bytes. A larger body is answered by the bulk process."""
LIGHT_WORK = 64
"""In next-move predictions. More work than this goes there too."""

_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._supervisor = os.getppid()
        self._bulk = BulkQueue(settings)  # First, to load alongside this process.
        self.predictor = Predictor(settings.models, device="cpu", threads=1)
        self.monitor = (
            Monitor(self.predictor, settings.accuracy_sample) if settings.monitoring else None
        )
        self._responder = Responder(
            self.predictor, self.monitor.count_call if self.monitor else None
        )
        self._is_warm = self._responder.warm_up_from_cache()
        self._gatherers = {
            route: Gatherer(partial(self._responder.answer_each, route), settings.max_waiting)
            for route in ROUTES.values()
            if not route.is_batch
        }

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Entered once all is warm, or on a first start at once, to answer what it already can."""
        housekeeping = asyncio.create_task(self._keep_house())
        starting = asyncio.create_task(self._get_ready())
        if self._is_warm:
            await starting
        else:
            log.info("answering /predict-move, and the rest as it is compiled")
            starting.add_done_callback(_stop_if_failed)
        yield
        starting.cancel()
        housekeeping.cancel()
        self._bulk.stop()

    async def _get_ready(self) -> None:
        with only_from_cache():  # The bulk process compiles whatever is missing.
            await self._bulk.start(self.monitor.answered_in_bulk if self.monitor else None)
        self._responder.warm_up()
        self._is_warm = True
        gc.freeze()  # A full collection of all that is imported would pause a request.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        log.info("worker ready")

    def check_ready(self) -> None:
        """Raises if some requests can't be answered."""
        if not self._is_warm:
            raise NotCompiledError("a first start is still compiling")
        self._bulk.check_ready()

    def answer(self, route: Route, parts: list[bytes], deliver: Deliver) -> Job | None:
        """Answer light work here, and the rest in the bulk process. A small body is one part."""
        if len(parts[0]) <= SMALL_BODY:
            request = route.validator.from_json(parts[0])
            if not route.is_batch:
                if route.endpoint.work(request) <= LIGHT_WORK:
                    self._gatherers[route].add(request, deliver)
                    return None
            elif sum(map(route.endpoint.work, request.items)) <= LIGHT_WORK:
                deliver(self._responder.answer_batch(route, request.items))
                return None
        return self._bulk.add(route.path, parts, deliver)

    def flush(self) -> None:
        """Bring the metrics up to date, if there are any."""
        if self.monitor:
            with suppress(NotCompiledError):  # Live accuracy has kernels of its own.
                self.monitor.flush()

    def describe(self) -> dict[str, Any]:
        """The bundle, and the devices that this worker's large requests have run on."""
        manifest, graphs = self.predictor.manifest, self._bulk.process.graphs
        return {
            "model": manifest.version,
            "providers": sorted({CPU, *(graph["provider"] for graph in graphs.values())}),
            "graphs": graphs,
            "manifest": manifest.model_dump(mode="json"),
        }

    async def _keep_house(self) -> None:
        while True:
            await asyncio.sleep(FLUSH_SECONDS)
            self._stop_if_orphaned()
            self._bulk.check_deadlines()
            if self._bulk.gpu.is_lost:
                metrics.GPU_LOST.inc(FLUSH_SECONDS)
            try:
                self.flush()
            except Exception:
                log.exception("the metrics could not be updated")

    def _stop_if_orphaned(self) -> None:
        if os.getppid() != self._supervisor:
            self._supervisor = os.getppid()
            log.warning("the supervisor has gone, so this worker stops")
            signal.raise_signal(signal.SIGTERM)


def _stop_if_failed(starting: asyncio.Task) -> None:
    if not starting.cancelled() and (error := starting.exception()):
        log.error("this worker can't get ready, and stops to be replaced: %s", error)
        signal.raise_signal(signal.SIGTERM)
