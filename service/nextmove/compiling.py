"""Compiling kernels with numba, cached on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba

FunctionT = TypeVar("FunctionT", bound=Callable)

_PACKAGE = Path(__file__).parent


def _cache_folder() -> str:
    # numba checks only a kernel's own file, and keeps stale copies of what it uses from others.
    paths = sorted([*_PACKAGE.glob("repeated/*.py"), *_PACKAGE.glob("oneshot/*.py")])
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
    return str(Path(numba.config.CACHE_DIR or _PACKAGE / "__pycache__", f"kernels-{digest[:12]}"))


_CACHE_FOLDER = _cache_folder()


def compiled(function: FunctionT) -> FunctionT:
    """Compile `function` on first use. Division by zero follows numpy, not Python."""
    configured, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(FunctionT, numba.njit(cache=True, error_model="numpy", nogil=True)(function))
    finally:
        numba.config.CACHE_DIR = configured
