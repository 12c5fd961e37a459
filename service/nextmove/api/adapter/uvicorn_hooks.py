"""Uvicorn's options, and its connection with limits on what a slow or endless client can hold."""

import asyncio
from functools import partial
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from nextmove import limits
from nextmove.api.http.replies import Reply, error_reply
from nextmove.settings import Settings

LARGEST_HEAD = 64 * 1024
SLOWEST_BYTES_A_SECOND = 64 * 1024

_MOST_HEADERS = 200
_MOST_PIPELINED = 256
# A refused body is read and dropped, so that the client gets to read the refusal. But not forever.
_LARGEST_MESSAGE = 2 * limits.BATCH_BYTES

_TOO_SLOW = error_reply(408, "timeout", "the request came too slowly")
_HEAD_TOO_LARGE = error_reply(431, "too_large", "the headers are too large")


class Connection(HttpToolsProtocol):
    """One check a second replaces the timer that uvicorn would set and cancel for each request."""

    def __init__(self, *args: Any, client_timeout: int, **options: Any) -> None:
        super().__init__(*args, **options)
        self._client_timeout = client_timeout
        self._head_bytes = self._message_bytes = self._recent_bytes = self._unsent_bytes = 0
        self._idle_seconds = 0
        self._seconds_behind = 0.0
        self._running: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(1, self._check_progress)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        if self._running:  # Uvicorn tells only the last of several pipelined requests.
            self._running.disconnected = True
            self._running.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        HttpToolsProtocol.data_received(self, data)
        self._message_bytes += len(data)
        self._recent_bytes += len(data)
        if self.cycle is None or self.cycle.scope is not self.scope:  # Still in the headers.
            self._head_bytes += len(data)
            if self._head_bytes > LARGEST_HEAD:
                self._drop(_HEAD_TOO_LARGE)
        elif (
            self._message_bytes > _LARGEST_MESSAGE
            or len(self.headers) > _MOST_HEADERS  # A chunked body's trailers land there too.
            or len(self.pipeline) > _MOST_PIPELINED
        ):
            self.transport.abort()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        HttpToolsProtocol._start_asgi_task(self, cycle, app)

    def on_response_complete(self) -> None:
        self._head_bytes = self._message_bytes = self._idle_seconds = self._seconds_behind = 0
        if self.pipeline:
            super().on_response_complete()
        elif self.flow.read_paused and not self.transport.is_closing():
            self.flow.resume_reading()

    def _check_progress(self) -> None:
        self._timer = self.loop.call_later(1, self._check_progress)
        unsent = self.transport.get_write_buffer_size()
        moved = self._recent_bytes + max(0, self._unsent_bytes - unsent)
        self._recent_bytes, self._unsent_bytes = 0, unsent
        if unsent or self._is_receiving():
            behind = self._seconds_behind + 1 - moved / SLOWEST_BYTES_A_SECOND
            self._seconds_behind = max(0, behind)
            if self._seconds_behind > self._client_timeout:
                self._drop(_TOO_SLOW)
        elif self.cycle.response_complete:
            self._idle_seconds += 1
            if self._idle_seconds > self.timeout_keep_alive:
                self.transport.close()

    def _is_receiving(self) -> bool:
        if self.cycle is None:
            return True
        if self.cycle.response_complete:
            return self._message_bytes > 0
        return self.cycle.more_body and not self.pipeline

    def _drop(self, reply: Reply) -> None:
        """Say why, if the client can be told, and close without waiting for it."""
        if self.transport.is_closing() or self.transport.get_write_buffer_size():
            self.transport.abort()
            return
        status, body = reply
        head = b"content-type: application/json\r\nconnection: close\r\ncontent-length: %d\r\n\r\n"
        self.transport.write(STATUS_LINE[status] + head % len(body) + body)
        self.transport.close()


def tune_uvicorn(settings: Settings) -> None:
    """BentoML's worker configures uvicorn straight after `to_asgi`, and passes on no options."""
    options: dict[str, Any] = {
        "http": partial(Connection, client_timeout=settings.client_timeout),
        "ws": "none",
        "interface": "asgi3",
        "proxy_headers": False,
        "access_log": False,
        "date_header": False,
        "timeout_keep_alive": settings.keep_alive,
        "timeout_lame_duck": settings.drain,
    }
    configure = uvicorn.config.Config
    uvicorn.Config = lambda **given: configure(**given | options)  # type: ignore[assignment,misc]
