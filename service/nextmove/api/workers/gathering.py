"""One model call for the single requests that are read in one turn of the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from nextmove.api.http.replies import OverloadedError, Reply

Deliver = Callable[[Reply], None]


class Gatherer:
    """Nothing waits for company: the call is made before the loop next looks at the sockets."""

    def __init__(self, answer_each: Callable[[Sequence[Any]], list[Reply]], most: int) -> None:
        self._answer_each = answer_each
        self._most = most
        self._requests: list[Any] = []
        self._deliveries: list[Deliver] = []

    def add(self, request: Any, deliver: Deliver) -> None:
        """Have `deliver` called with the reply to `request`."""
        waiting = len(self._requests)
        if waiting >= self._most:
            raise OverloadedError(f"{waiting} requests are already waiting: try again shortly")
        if not waiting:
            asyncio.get_running_loop().call_soon(self._answer)
        self._requests.append(request)
        self._deliveries.append(deliver)

    def _answer(self) -> None:
        requests, deliveries = self._requests, self._deliveries
        self._requests, self._deliveries = [], []
        for deliver, reply in zip(deliveries, self._answer_each(requests), strict=True):
            deliver(reply)
