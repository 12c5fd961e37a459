"""Bodies that come in several reads, and the memory that they share."""

from dataclasses import dataclass

from nextmove.api.http.bodies import ChunkedBody, SizedBody
from nextmove.api.http.replies import OverloadedError
from nextmove.api.http.routes import Route
from nextmove.api.workers.worker import SMALL_BODY


@dataclass
class Budget:
    free_bytes: int


class Upload:
    """The parts of a large body are never joined here: that alone would take milliseconds."""

    def __init__(self, route: Route | None, length: int | None, budget: Budget) -> None:
        """With no `route`, nothing will read the body, and it is not kept."""
        self._route = route
        self._budget = budget
        self._size = 0
        self.body = ChunkedBody() if length is None else SizedBody(length)
        self.parts = [b""]

    def take(self, data: bytes) -> bytes:
        """Keep the body's part of `data`, and give what follows it. Raises past a limit."""
        part, rest = self.body.take(data)
        if self._route:
            self._size += len(part)
            self._budget.free_bytes -= len(part)
            self._route.check_size(self._size)
            if self._budget.free_bytes < 0 and self._size > SMALL_BODY:
                raise OverloadedError("too many large bodies are being held: try again shortly")
            if len(self.parts[-1]) <= SMALL_BODY:  # So a small body is always one part.
                self.parts[-1] += part
            else:
                self.parts.append(part)
        return rest

    def release(self) -> None:
        """Give the body's bytes back to the budget."""
        self._budget.free_bytes += self._size
