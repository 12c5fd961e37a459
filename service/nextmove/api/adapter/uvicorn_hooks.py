"""Uvicorn runs the loop, accepts connections and handles signals. The HTTP on them is ours."""

import asyncio
import socket
from functools import partial
from typing import Any

import uvicorn
from uvicorn.server import ServerState

from nextmove.api.connections.connection import Connection
from nextmove.api.connections.pool import Pool
from nextmove.api.front_door import FrontDoor
from nextmove.settings import Settings


class UvicornConnection(Connection):
    """A connection that uvicorn can drain, and waits for before it exits."""

    def __init__(self, door: FrontDoor, pool: Pool, server_state: ServerState, **_: Any) -> None:
        super().__init__(door, pool.budget, pool.keep_alive)
        self._pool = pool
        self._open: set[Any] = server_state.connections
        self.is_retiring = server_state.lame_duck

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._open.add(self)
        self._pool.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._open.discard(self)
        self._pool.remove(self)
        super().connection_lost(exc)

    def retire(self, within: float) -> None:
        """Called at SIGTERM, as the drain begins."""
        self.is_retiring = True

    def shutdown(self) -> None:
        """Called as the drain ends, once the port is closed."""
        self.finish()


class _Server(uvicorn.server.Server):
    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # The supervisor cleared this to reserve the port. Without it, the connections that have
        # just closed would keep the next start from binding.
        for port in sockets or ():
            port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        super().run(sockets)


def tune_uvicorn(door: FrontDoor, settings: Settings) -> None:
    """BentoML's worker configures uvicorn straight after `to_asgi`, and passes on no options."""
    options: dict[str, Any] = {
        "http": partial(UvicornConnection, door, Pool(settings)),
        "ws": "none",
        "timeout_lame_duck": settings.drain,
    }
    configure = uvicorn.config.Config
    uvicorn.Config = lambda **given: configure(**given | options)  # type: ignore[assignment,misc]
    uvicorn.Server = _Server  # type: ignore[misc]
