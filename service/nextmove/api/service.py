"""The BentoML service. `nextmove serve`, `bentoml serve` and a built bento all run `service`."""

from functools import cache
from typing import TYPE_CHECKING, Any

import bentoml
from pydantic import create_model
from starlette.types import ASGIApp

from nextmove.api.adapter.bentoml_hooks import service_with, tune_circus
from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring.logs import configure_logs
from nextmove.api.workers import supervisor
from nextmove.settings import read_settings

if TYPE_CHECKING:
    from nextmove.api.workers.worker import Worker

settings = read_settings()


@cache
def _worker() -> Worker:
    from nextmove.api.workers.worker import Worker

    return Worker(settings)


def _app(service: bentoml.Service) -> ASGIApp:
    """It only starts and stops the worker: requests go straight to the front door."""
    from starlette.applications import Starlette

    from nextmove.api.adapter.uvicorn_hooks import tune_uvicorn
    from nextmove.api.front_door import FrontDoor

    configure_logs()
    tune_uvicorn(FrontDoor(_worker(), settings, service.schema()), settings)
    return Starlette(lifespan=lambda _: _worker().running())


class NextMove:
    """Predicts what a person will do next in a game."""

    @bentoml.on_deployment
    def prepare() -> None:
        scratch = supervisor.prepare(settings)
        tune_circus(scratch.metrics, scratch.restore)


def _api_method(route: Route) -> Any:
    """BentoML's clients learn the routes from these methods."""

    def method(self: NextMove, **fields: Any) -> dict[str, Any]:
        answer = getattr(_worker().predictor, route.name)(**fields)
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
    service_class=service_with(_app),
    workers=settings.workers,
    http={"host": "127.0.0.1"},
    metrics={"enabled": False},
    logging={"access": {"enabled": False}},
)(NextMove)
