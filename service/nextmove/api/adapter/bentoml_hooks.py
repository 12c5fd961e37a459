"""What BentoML has no option for: a layer outside all of its own, and the supervisor's settings."""

from collections.abc import Callable

import bentoml
from bentoml._internal.utils import circus
from starlette.types import ASGIApp


def wrapped_service(wrap: Callable[[ASGIApp], ASGIApp]) -> type[bentoml.Service]:
    """A `service_class` whose workers serve `wrap(BentoML's own app)`."""

    class WrappedService(bentoml.Service):
        def to_asgi(self, is_main: bool = True) -> ASGIApp:
            return wrap(super().to_asgi(is_main))

    return WrappedService


def tune_circus() -> None:
    """BentoML has it look for dead workers only every ten seconds, and take commands on a port
    that any local user can reach. It creates the arbiter next, and passes on no options."""
    options = {"check_delay": 1, "endpoint": "inproc://in", "pubsub_endpoint": "inproc://out"}
    create = circus.Arbiter
    circus.Arbiter = lambda watchers, **given: create(watchers, **given | options)  # type: ignore[assignment,misc]
