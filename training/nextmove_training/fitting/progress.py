"""Progress bars for long work."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import track


def with_progress[ItemT](items: Sequence[ItemT], description: str) -> Iterable[ItemT]:
    """`items`, counted on standard error, which keeps standard output for results."""
    return track(items, description, console=Console(stderr=True))
