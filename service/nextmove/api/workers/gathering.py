"""One model call for the single requests that are already waiting."""

import types
from collections.abc import Callable, Generator, Sequence
from typing import Any

from nextmove.api.http.replies import OverloadedError, Reply


class Gatherer:
    """Nothing waits for company: a request only lets those read with it reach this point too."""

    def __init__(self, answer_each: Callable[[Sequence[Any]], list[Reply]], most: int) -> None:
        self._answer_each = answer_each
        self._most = most
        self._requests: list[Any] = []
        self._replies: list[Reply] = []

    @types.coroutine
    def answer(self, request: Any) -> Generator[None, None, Reply]:
        """Await the reply to `request`, from a call shared with any others that are waiting."""
        requests, replies = self._requests, self._replies
        place = len(requests)
        if place >= self._most:
            raise OverloadedError(f"{place} requests are already waiting: try again shortly")
        requests.append(request)
        yield  # One turn of the event loop, as in asyncio.sleep(0), with no future or timer.
        if not replies:  # The first to resume answers for all.
            self._requests, self._replies = [], []
            replies += self._answer_each(requests)
        return replies[place]
