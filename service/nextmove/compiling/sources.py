"""Which source a kernel was compiled from."""

import hashlib
import re
from functools import cache
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (nextmove[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def source_digest(file: Path, root: Path = _SOURCE_ROOT) -> str:
    """A digest of `file` and of every module of the package that it imports, however indirectly.

    numba checks only a kernel's own file, and would keep stale copies of the kernels and constants
    that it takes from others.
    """
    sources: dict[Path, bytes] = {}
    waiting = [file]
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path], imported = _source_and_imports(path, root)
            waiting += imported
    return hashlib.sha256(b"".join(sorted(sources.values()))).hexdigest()[:12]


@cache
def _source_and_imports(file: Path, root: Path) -> tuple[bytes, list[Path]]:
    """Each imported name is tried as a module too."""
    source = file.read_bytes()
    return source, [
        path
        for origin, names in _IMPORT.findall(source.decode())
        for name in (origin, *(f"{origin}.{each}" for each in re.findall(r"\w+", names)))
        for path in _files_of(name, root)
    ]


def _files_of(module: str, root: Path) -> list[Path]:
    path = root.joinpath(*module.split("."))
    return [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
