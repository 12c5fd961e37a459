"""The route table: each endpoint, and its /batch twin."""

from dataclasses import dataclass
from typing import Any

from nextmove import limits
from nextmove.endpoints import ENDPOINTS, Endpoint
from nextmove.errors import TooLargeError
from nextmove.validation.validator import Validator


@dataclass(frozen=True, eq=False, slots=True)
class Route:
    """One POST path."""

    path: str
    name: str
    """The method of `Predictor`, and of BentoML's client."""
    endpoint: Endpoint
    is_batch: bool
    validator: Validator
    max_bytes: int

    @property
    def summary(self) -> str:
        return "Many requests, answered in order." if self.is_batch else self.endpoint.summary

    @property
    def example(self) -> dict[str, Any]:
        return {"items": [self.endpoint.example]} if self.is_batch else self.endpoint.example

    def check_size(self, size: int) -> None:
        """Raises if a body of `size` bytes is too large."""
        if size > self.max_bytes:
            limit = self.max_bytes // limits.MIB
            raise TooLargeError(f"the body is larger than the limit of {limit} MiB")


def _twins(endpoint: Endpoint) -> tuple[Route, Route]:
    name, path = endpoint.name, "/" + endpoint.name.replace("_", "-")
    return (
        Route(path, name, endpoint, False, endpoint.single, limits.REQUEST_BYTES),
        Route(f"{path}/batch", f"{name}_batch", endpoint, True, endpoint.batch, limits.BATCH_BYTES),
    )


ROUTES = {route.path: route for endpoint in ENDPOINTS for route in _twins(endpoint)}
