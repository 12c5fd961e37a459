"""Leaving the compiling to another process, since it stops this one for seconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from nextmove.errors import NotCompiledError

_is_abstaining = Event()


@contextmanager
def only_from_cache() -> Iterator[None]:
    """Meanwhile, anywhere in this process, a kernel that is not cached raises NotCompiledError."""
    _is_abstaining.set()
    try:
        yield
    finally:
        _is_abstaining.clear()


def check_not_abstaining() -> None:
    """Raises inside `only_from_cache`."""
    if _is_abstaining.is_set():
        raise NotCompiledError("the service is compiling, as it does once: try again shortly")
