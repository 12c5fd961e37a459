"""What BentoML has no option for: a worker's server, and the supervisor's settings."""

import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bentoml
from bentoml._internal.utils import circus
from starlette.types import ASGIApp


def service_with(make_app: Callable[[bentoml.Service], ASGIApp]) -> type[bentoml.Service]:
    """A `service_class` whose workers give uvicorn this app, and never build BentoML's own."""

    class Service(bentoml.Service):
        def to_asgi(self, is_main: bool = True) -> ASGIApp:
            return make_app(self)

    return Service


def tune_circus(metrics_folder: Path, each_second: Callable[[], None]) -> None:
    """BentoML creates the arbiter, which supervises the workers, next. It passes on no options."""

    class Arbiter(circus.Arbiter):
        def __init__(self, watchers: list[Any], **given: Any) -> None:
            for watcher in watchers:  # BentoML's folder is shared by all of a user's instances.
                watcher.env["PROMETHEUS_MULTIPROC_DIR"] = str(metrics_folder)
            for port in given["sockets"]:
                port.listen = partial(_reserve, port)
            # It would look for dead workers only every ten seconds, and take commands on a port
            # that any local user can reach.
            ours = {"check_delay": 1, "endpoint": "inproc://in", "pubsub_endpoint": "inproc://out"}
            super().__init__(watchers, **given | ours)

        def manage_watchers(self) -> Any:
            each_second()
            return super().manage_watchers()

        def stop(self) -> Any:
            if self._exclusive_running_command:  # The signal would be refused, and forgotten.
                return self.loop.call_later(0.05, self.stop)
            # While this copy of the socket is open, the kernel accepts what no worker will answer.
            self.sockets.close_all()
            return super().stop()

    circus.Arbiter = Arbiter  # type: ignore[misc]


def _reserve(port: socket.socket, backlog: int) -> None:
    """In place of listening, which is left to the first worker that is warm. Until then a client is
    refused and can go elsewhere, and no other program can bind the port."""
    port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, False)
