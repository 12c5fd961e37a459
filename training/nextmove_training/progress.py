"""Progress bars for long work."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import track

ItemT = TypeVar("ItemT")


def with_progress(items: Sequence[ItemT], description: str) -> Iterable[ItemT]:
    """`items`, counted on standard error, which keeps standard output for results."""
    return track(items, description, console=Console(stderr=True))
