"""One worker's state, and its choice of where each request is answered."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import Awaitable
from functools import partial
from typing import Any

from starlette.types import Message, Receive

from nextmove import limits
from nextmove.api.http.replies import ClientGoneError, OverloadedError, Reply
from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring import metrics
from nextmove.api.monitoring.monitor import FLUSH_SECONDS
from nextmove.api.workers.bulk_queue import BulkQueue
from nextmove.api.workers.engine import Engine
from nextmove.api.workers.gathering import Gatherer
from nextmove.errors import TooLargeError
from nextmove.inference.sessions import CPU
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
        self._bulk = BulkQueue(settings.max_bulk_waiting)  # First, to load alongside this process.
        self.engine = Engine(settings, device="cpu", threads=1)
        self._gatherers = {
            route: Gatherer(partial(self.engine.responder.answer_each, route), settings.max_waiting)
            for route in ROUTES.values()
            if not route.is_batch
        }
        self._free_bytes = settings.max_held_mib * limits.MIB

    async def start(self) -> None:
        await asyncio.to_thread(self._bulk.process.wait_until_warm)
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        self._housekeeping = asyncio.create_task(self._keep_house())
        log.info("worker ready")

    def stop(self) -> None:
        self._housekeeping.cancel()
        self._bulk.stop()

    async def answer(self, route: Route, declared_length: bytes | None, receive: Receive) -> Reply:
        """Read a request's body, and answer it here if it is light or else in the bulk process."""
        if declared_length and int(declared_length) > route.max_bytes:
            raise _too_large(route)
        message = await receive()
        if message.get("more_body", True) or len(message["body"]) > SMALL_BODY:
            return await self._answer_in_parts(route, message, receive)
        return await self._answer_small(route, message["body"], receive)

    def flush(self) -> None:
        """Bring the metrics up to date."""
        self.engine.flush()
        if restarts := self._bulk.restarts:
            self._bulk.restarts -= restarts
            metrics.BULK_RESTARTS.inc(restarts)

    def describe(self) -> dict[str, Any]:
        """The bundle, and the devices that this worker's large requests have run on."""
        manifest, graphs = self.engine.predictor.manifest, self._bulk.process.graphs
        return {
            "model": manifest.version,
            "providers": sorted({CPU, *(graph["provider"] for graph in graphs.values())}),
            "graphs": graphs,
            "manifest": manifest.model_dump(mode="json"),
        }

    def _answer_small(self, route: Route, body: bytes, receive: Receive) -> Awaitable[Reply]:
        request = route.validator.from_json(body)
        if route.is_batch:
            if sum(map(route.endpoint.work, request["items"])) <= LIGHT_WORK:
                return self._answer_light_batch(route, request["items"])
        elif route.endpoint.work(request) <= LIGHT_WORK:
            return self._gatherers[route].answer(request)
        return self._bulk.answer(route.path, [body], receive)

    async def _answer_light_batch(self, route: Route, items: list[Any]) -> Reply:
        return self.engine.responder.answer_batch(route, items)

    async def _answer_in_parts(self, route: Route, message: Message, receive: Receive) -> Reply:
        """The parts of a large body are never joined here: that alone would take milliseconds."""
        chunks, size = [], 0
        try:
            while message["type"] == "http.request":
                chunks.append(message["body"])
                size += len(chunks[-1])
                self._free_bytes -= len(chunks[-1])
                if size > route.max_bytes:
                    raise _too_large(route)
                if self._free_bytes < 0 and size > SMALL_BODY:
                    raise OverloadedError("too many large bodies are being held: try again shortly")
                if message.get("more_body"):
                    message = await receive()
                elif size > SMALL_BODY:
                    return await self._bulk.answer(route.path, chunks, receive)
                else:
                    return await self._answer_small(route, b"".join(chunks), receive)
            raise ClientGoneError("the client left")
        finally:
            self._free_bytes += size

    async def _keep_house(self) -> None:
        while os.getppid() == self._supervisor:
            await asyncio.sleep(FLUSH_SECONDS)
            try:
                self.flush()
            except Exception:
                log.exception("the metrics could not be updated")
        log.warning("the supervisor has gone, so this worker stops")
        signal.raise_signal(signal.SIGTERM)


def _too_large(route: Route) -> TooLargeError:
    limit = route.max_bytes // limits.MIB
    return TooLargeError(f"the body is larger than the limit of {limit} MiB")
