"""Compiling kernels with numba, cached on disk."""

from collections.abc import Callable
from typing import cast

from nextmove.compiling.numba_hooks import Kernel


def compiled[FunctionT: Callable](function: FunctionT) -> FunctionT:
    """Compile `function` on first use. Division by zero follows numpy, not Python."""
    return cast(FunctionT, Kernel(function))


def compiled_in_place[FunctionT: Callable](function: FunctionT) -> FunctionT:
    """The same for one that makes and returns no array, and so can skip counting references."""
    return cast(FunctionT, Kernel(function, counts_references=False))
