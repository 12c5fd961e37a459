"""All of a worker's connections: how many there may be, and one timer that checks them."""

import asyncio
import heapq
from operator import attrgetter

from nextmove import limits
from nextmove.api.connections.connection import Connection
from nextmove.api.connections.uploads import Budget
from nextmove.api.http.replies import OverloadedError, refusal
from nextmove.resources import allow_open_files
from nextmove.settings import Settings

_OTHER_FILES = 64
"""Descriptors kept for all else, such as pipes, metrics and a new bulk process."""
_DROPPED_AT_ONCE = 1 / 16  # Of the limit. Finding them takes a look at every connection.
_NO_ROOM = refusal(OverloadedError("too many connections are open: try again shortly"))


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._client_timeout = settings.client_timeout
        self._most = max(
            1, allow_open_files(settings.max_connections + _OTHER_FILES) - _OTHER_FILES
        )
        self._connections: set[Connection] = set()
        self._timer: asyncio.TimerHandle | None = None
        self.keep_alive = settings.keep_alive
        self.budget = Budget(settings.max_held_mib * limits.MIB)

    def add(self, connection: Connection) -> None:
        """Past the limit, those that have been quiet for longest make room."""
        self._connections.add(connection)
        if len(self._connections) > self._most:
            spare = (each for each in self._connections if not each.is_answering)
            count = 1 + int(self._most * _DROPPED_AT_ONCE)
            for quiet in heapq.nsmallest(count, spare, key=attrgetter("last_active")):
                quiet.drop(_NO_ROOM)
        self._timer = self._timer or asyncio.get_running_loop().call_later(1, self._count_second)

    def remove(self, connection: Connection) -> None:
        self._connections.discard(connection)

    def _count_second(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(1, self._count_second)
        for connection in list(self._connections):
            connection.count_second(self._client_timeout)
