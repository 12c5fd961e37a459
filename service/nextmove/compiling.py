"""Compiling kernels with numba, cached on disk."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba

_CONFIG: Any = numba.config
_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^from (nextmove[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def source_digest(module: str, root: Path = _PACKAGE.parent) -> str:
    """A digest of `module` and of every module of the package that it imports, however indirectly.

    numba checks only a kernel's own file, and would keep stale copies of the kernels and constants
    that it takes from others.
    """
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _source_and_imports(name, root)
            waiting += imported
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:12]


@cache
def _source_and_imports(module: str, root: Path) -> tuple[bytes, list[str]]:
    """Each imported name is tried as a module too. One that is not a module has no source."""
    path = root.joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_bytes() if path.is_file() else b""
    return source, [
        name
        for origin, names in _IMPORT.findall(source.decode())
        for name in (origin, *(f"{origin}.{each}" for each in re.findall(r"\w+", names)))
    ]


def compiled[FunctionT: Callable](function: FunctionT) -> FunctionT:
    """Compile `function` on first use. Division by zero follows numpy, not Python."""
    configured = _CONFIG.CACHE_DIR
    folder = f"kernels-{source_digest(function.__module__)}"
    _CONFIG.CACHE_DIR = str(Path(configured or _PACKAGE / "__pycache__", folder))
    try:
        return cast(FunctionT, numba.njit(cache=True, error_model="numpy", nogil=True)(function))
    finally:
        _CONFIG.CACHE_DIR = configured
