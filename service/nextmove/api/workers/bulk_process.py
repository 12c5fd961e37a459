"""The process that answers large requests, one at a time, through its standard streams.

A message either way is a line of JSON, which gives the length of the body that follows it. The
process speaks first, once it is warm, and ends when its input does.
"""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

import orjson

from nextmove.errors import NextmoveError

_NICENESS = 19


def write_message(stream: IO[bytes], head: dict[str, Any], chunks: Sequence[bytes] = ()) -> None:
    """Send `head`, and `chunks` as the body."""
    stream.write(orjson.dumps({**head, "length": sum(map(len, chunks))}) + b"\n")
    stream.writelines(chunks)
    stream.flush()


def read_message(stream: IO[bytes]) -> tuple[dict[str, Any], bytes]:
    """The next head and body. Raises EOFError if the other side has gone."""
    line = stream.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    head = orjson.loads(line)
    body = stream.read(head["length"])
    if len(body) < head["length"]:
        raise EOFError
    return head, body


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    # Imported here because the worker and the supervisor import this module for its messages.
    from nextmove.api.monitoring.logs import configure_logs
    from nextmove.api.workers.engine import Engine
    from nextmove.settings import read_settings

    configure_logs()
    # Scoring a long history in hindsight would double the time that its caller waits.
    settings = read_settings().model_copy(update={"accuracy_sample": 0})
    engine = Engine(settings, settings.device, settings.bulk_threads)
    gc.disable()  # A batch makes no cycles, and collections in mid-batch would only slow it.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    write_message(replies, {"graphs": engine.predictor.runtime.report()})
    while True:
        head, body = read_message(requests)
        status, body = engine.responder.respond(head["path"], body)
        engine.flush()
        head = {"status": status, "graphs": engine.predictor.runtime.report()}
        write_message(replies, head, [body])
        gc.collect()


def main() -> None:
    # The supervisor signals the whole family, while the worker may still be waiting for answers.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What a library prints must not land among the replies.
        try:
            _serve(sys.stdin.buffer, replies)
        except NextmoveError as error:
            write_message(replies, {"error": str(error)})


if __name__ == "__main__":
    main()
