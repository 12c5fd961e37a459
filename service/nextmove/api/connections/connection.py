"""One client's connection. It reads a request, waits for the reply, writes it, and goes round."""

import asyncio
from enum import Enum, auto
from time import perf_counter
from typing import cast

from nextmove.api.connections.pace import Pace
from nextmove.api.connections.uploads import Budget, Upload
from nextmove.api.front_door import FrontDoor
from nextmove.api.http.heads import END_OF_HEAD, LARGEST_HEAD, check_opening
from nextmove.api.http.replies import HeadTooLargeError, Reply, error_reply, refusal
from nextmove.api.http.routes import Route
from nextmove.api.plans import UNREAD
from nextmove.api.workers.bulk_queue import Job
from nextmove.api.workers.worker import SMALL_BODY

MOST_PIPELINED = 256
"""Requests sent together. The reply to the last of them closes the connection."""
LONGEST_LINGER = 30
"""Seconds for which a refused client may go on sending."""

_MOST_READ_AHEAD = LARGEST_HEAD
_CLIENT_GONE = 499  # Only ever counted, as in nginx.
_TOO_SLOW = error_reply(408, "timeout", "the request came too slowly")
_CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"


class _State(Enum):
    HEAD = auto()
    BODY = auto()
    ANSWERING = auto()
    ANSWERED = auto()
    """What the client has sent ahead waits for a turn of the loop, and for the client to read."""
    CLOSING = auto()


HEAD, BODY, ANSWERING, ANSWERED, CLOSING = _State


class Connection(asyncio.Protocol):
    def __init__(self, door: FrontDoor, budget: Budget, keep_alive: float) -> None:
        self._door = door
        self._budget = budget
        self._keep_alive = keep_alive
        self._pace = Pace()
        self._state = HEAD
        self._unread = b""
        self._plan = UNREAD
        self._upload: Upload | None = None
        self._job: Job | None = None
        self._pipelined = 0
        self._is_new = True
        self._is_writable = True
        self.is_retiring = False
        """Whether the next reply closes the connection."""
        self.last_active = self._started = perf_counter()

    @property
    def is_answering(self) -> bool:
        return self._state is ANSWERING or self._transport.get_write_buffer_size() > 0

    @property
    def _is_idle(self) -> bool:
        """Whether it has been answered, and no further request has begun."""
        return self._state is HEAD and not (self._unread or self._is_new)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._state in (BODY, ANSWERING):
            self._door.record(self._plan, _CLIENT_GONE, perf_counter() - self._started)
        self._state = CLOSING
        self._let_go()

    def data_received(self, data: bytes) -> None:
        self._pace.received += len(data)
        self._pipelined = 0
        if self._state is not CLOSING:
            self.last_active = perf_counter()
            self._read(data)

    def pause_writing(self) -> None:
        self._is_writable = False

    def resume_writing(self) -> None:
        self._is_writable = True
        asyncio.get_running_loop().call_soon(self._read_ahead)

    def count_second(self, client_timeout: float) -> None:
        """Close the connection if it has been too slow, or idle for too long."""
        unsent, quiet = self._transport.get_write_buffer_size(), perf_counter() - self.last_active
        self._pace.count_second(unsent, self._state is not ANSWERING and not self._is_idle)
        has_idled = self._is_idle and quiet > self._keep_alive
        has_lingered = self._state is CLOSING and quiet > LONGEST_LINGER
        is_done = (has_idled or has_lingered) and not unsent
        if is_done or self._pace.seconds_behind > client_timeout:
            self.drop(_TOO_SLOW)

    def drop(self, reply: Reply) -> None:
        """Close without waiting. A client that is owed a reply gets this one, if it is reading."""
        if self._state in (HEAD, BODY) and not (self._is_idle or self.is_answering):
            self._write(reply, True)
            self._close(lingering=False)
        else:
            self._transport.abort()

    def finish(self) -> None:
        """Close once nothing is in flight. A first request has a second in which to begin."""
        if self._is_idle:
            self._close(lingering=False)
        self.is_retiring, self._is_new, self._keep_alive = True, False, 1

    def _read(self, data: bytes) -> None:
        try:
            if self._state is HEAD:
                self._read_head(data)
            elif self._state is BODY:
                self._read_body(data)
            else:
                self._unread += data
                if len(self._unread) > _MOST_READ_AHEAD:
                    self._transport.pause_reading()
        except Exception as error:
            self._refuse(refusal(error))

    def _read_head(self, data: bytes) -> None:
        begun, self._started = self._unread, self.last_active
        data = (begun + data).lstrip(b"\r\n")
        end = data.find(END_OF_HEAD, 0, LARGEST_HEAD)
        if end < 0:
            self._unread = data
            if not begun:
                check_opening(data[:LARGEST_HEAD])
            if len(data) >= LARGEST_HEAD:
                raise HeadTooLargeError("the headers are larger than the limit of 64 KiB")
            return
        end += len(END_OF_HEAD)
        self._plan = self._door.plan(data[:end])
        length = self._plan.head.length
        if length is not None and length <= SMALL_BODY and end + length <= len(data):
            self._answer([data[end : end + length]], data[end + length :])
        else:
            self._begin_body(data[end:])

    def _begin_body(self, data: bytes) -> None:
        head, target = self._plan.head, self._plan.target
        self._state, self._unread = BODY, b""
        route = target if isinstance(target, Route) else None
        if not route and (head.expects_continue or head.length is None or head.length > SMALL_BODY):
            self._door.answer(self._plan, [b""], self._refuse)  # Its body is not worth waiting for.
            return
        if head.expects_continue and not data:
            self._transport.write(_CONTINUE)
        self._upload = Upload(route, head.length, self._budget)
        self._read_body(data)

    def _read_body(self, data: bytes) -> None:
        upload = cast(Upload, self._upload)
        rest = upload.take(data)
        if upload.body.is_whole:
            self._answer(upload.parts, rest)

    def _answer(self, parts: list[bytes], rest: bytes) -> None:
        self._state, self._unread = ANSWERING, rest
        self._pipelined += 1
        self._job = self._door.answer(self._plan, parts, self._deliver)

    def _deliver(self, reply: Reply) -> None:
        if self._state is not ANSWERING:  # The client has gone.
            return
        is_last = self.is_retiring or not self._plan.head.keep_alive
        is_last = is_last or self._pipelined >= MOST_PIPELINED
        self._write(reply, is_last)
        if is_last:
            self._close(lingering=bool(self._unread))
        elif self._unread or not self._is_writable:
            self._state = ANSWERED
            asyncio.get_running_loop().call_soon(self._read_ahead)
        else:
            self._state = HEAD

    def _read_ahead(self) -> None:
        if self._state is ANSWERED and self._is_writable:
            data, self._unread, self._state = self._unread, b"", HEAD
            self._read(data)
            if len(self._unread) <= _MOST_READ_AHEAD:
                self._transport.resume_reading()

    def _refuse(self, reply: Reply) -> None:
        """Reply before the request has been read to its end."""
        self._write(reply, True)
        self._close(lingering=True)

    def _write(self, reply: Reply, is_last: bool) -> None:
        self.last_active = perf_counter()
        seconds = self.last_active - self._started
        head, body = self._door.seal(self._plan, reply, is_last, seconds)
        if len(body) <= SMALL_BODY:
            self._transport.write(head + body)
        else:
            self._transport.writelines((head, body))
        self._plan, self._is_new, self._pace.seconds_behind = UNREAD, False, 0
        self._let_go()

    def _close(self, lingering: bool) -> None:
        """To close on a client that is still sending resets it, before it has read its reply."""
        self._state, self._unread = CLOSING, b""
        if not lingering:
            self._transport.close()
            return
        self._transport.resume_reading()
        if self._transport.can_write_eof():
            self._transport.write_eof()

    def _let_go(self) -> None:
        if self._upload:
            self._upload.release()
            self._upload = None
        if self._job:
            self._job.abandon()
            self._job = None
