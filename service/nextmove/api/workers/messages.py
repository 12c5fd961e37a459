"""What a worker and its bulk process send each other: a line of JSON, and then a body."""

from collections.abc import Sequence
from typing import IO, Any

import orjson


def write_message(stream: IO[bytes], head: dict[str, Any], parts: Sequence[bytes] = ()) -> None:
    """Send `head`, and `parts` as the body."""
    stream.write(orjson.dumps({**head, "length": sum(map(len, parts))}) + b"\n")
    stream.writelines(parts)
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
