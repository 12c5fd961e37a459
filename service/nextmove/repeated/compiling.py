"""Compiling the repeated-game kernels with numba, cached on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba

FunctionT = TypeVar("FunctionT", bound=Callable)

_PACKAGE = Path(__file__).parent
_SHARED_SOURCES = ("game", "strategies", "state", "profile", "features", "tape", "planning_tree")


def _cache_folder() -> str:
    # numba checks only a kernel's own file, and would keep stale copies of the ones that it calls.
    sources = b"".join((_PACKAGE / f"{name}.py").read_bytes() for name in _SHARED_SOURCES)
    root = Path(numba.config.CACHE_DIR or _PACKAGE / "__pycache__")
    return str(root / f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}")


_CACHE_FOLDER = _cache_folder()


def compiled(function: FunctionT) -> FunctionT:
    """Compile `function` on first use. Division by zero follows numpy, not Python."""
    configured, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(FunctionT, numba.njit(cache=True, error_model="numpy", nogil=True)(function))
    finally:
        numba.config.CACHE_DIR = configured
