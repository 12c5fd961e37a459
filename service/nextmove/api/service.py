"""The BentoML service. `nextmove serve`, `bentoml serve` and a built bento all run `service`."""

from functools import cache, partial
from typing import TYPE_CHECKING, Any

import bentoml
import uvicorn
from pydantic import create_model
from starlette.types import ASGIApp

from nextmove.api import supervisor
from nextmove.api.connection import Connection
from nextmove.api.logs import configure_logs
from nextmove.api.routes import ROUTES, Route
from nextmove.settings import read_settings

if TYPE_CHECKING:
    from nextmove.api.worker import Worker

settings = read_settings()


@cache
def _worker() -> "Worker":
    from nextmove.api.worker import Worker  # Not at the top: the supervisor needs no models.

    return Worker(settings)


class FastService(bentoml.Service):
    """Puts our own layer outside all of BentoML's."""

    def to_asgi(self, is_main: bool = True) -> ASGIApp:
        from nextmove.api.app import create_app

        configure_logs()
        _tune_uvicorn()
        return create_app(_worker(), settings, super().to_asgi(is_main))


def _tune_uvicorn() -> None:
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


class NextMove:
    """Predicts what a person will do next in a game."""

    @bentoml.on_deployment
    def prepare() -> None:
        supervisor.prepare(settings)

    @bentoml.on_startup
    async def start(self) -> None:
        await _worker().start()

    @bentoml.on_shutdown
    def stop(self) -> None:
        _worker().stop()


def _api_method(route: Route) -> Any:
    """BentoML's clients learn the routes from these methods."""

    def method(self: NextMove, **fields: Any) -> dict[str, Any]:
        answer = getattr(_worker().engine.predictor, route.name)(**fields)
        return {"items": answer} if route.is_batch else answer

    method.__name__, method.__doc__ = route.name, route.summary
    # Names only: given the nested schemas, the client would drop a misspelt field unannounced.
    fields: Any = dict.fromkeys(route.validator.json_schema["properties"], (Any, None))
    request = create_model(route.name, __base__=bentoml.IODescriptor, **fields)
    return bentoml.api(route=route.path, input_spec=request)(method)


for _route in ROUTES.values():
    setattr(NextMove, _route.name, _api_method(_route))

service = bentoml.service(
    name="nextmove",
    service_class=FastService,
    workers=settings.workers,
    http={"host": "127.0.0.1"},
    metrics={"enabled": False},
    logging={"access": {"enabled": False}},
)(NextMove)
