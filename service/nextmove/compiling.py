"""Compiling kernels with numba, cached on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

FunctionT = TypeVar("FunctionT", bound=Callable)

_CONFIG: Any = numba.config
_PACKAGE = Path(__file__).parent


def _cache_folder() -> str:
    # numba checks only a kernel's own file, and keeps stale copies of what it uses from others.
    paths = sorted([*_PACKAGE.glob("repeated/*.py"), *_PACKAGE.glob("oneshot/*.py")])
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
    return str(Path(_CONFIG.CACHE_DIR or _PACKAGE / "__pycache__", f"kernels-{digest[:12]}"))


_CACHE_FOLDER = _cache_folder()


def compiled(function: FunctionT) -> FunctionT:
    """Compile `function` on first use. Division by zero follows numpy, not Python."""
    configured, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(FunctionT, numba.njit(cache=True, error_model="numpy", nogil=True)(function))
    finally:
        _CONFIG.CACHE_DIR = configured
