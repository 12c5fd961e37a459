"""numba's cache, but in our folders, which may be read-only or have been moved."""

import hashlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler import CompileResult

from nextmove.compiling.folders import kernel_folders
from nextmove.compiling.sources import source_digest

_PYTHON = sys.implementation.cache_tag


class KernelCache(FunctionCache):
    """Each signature has files of its own, so processes that compile at once can't mix them up."""

    def __init__(self, py_func: Any) -> None:
        self._py_func, self._cache_path = py_func, None
        self._digest = source_digest(Path(py_func.__code__.co_filename))

    def holds(self, sig: Any, codegen: Any) -> bool:
        """Whether this signature has been saved, whole."""
        files = self._files(self._index_key(sig, codegen))
        return any(os.access(file._data_path(file._data_name(1)), os.R_OK) for _, file in files)

    @contextmanager
    def turn(self, sig: Any, codegen: Any) -> Iterator[None]:
        """Wait for any process that is compiling this signature, and make others wait for this."""
        with ExitStack() as held:
            for folder, file in self._files(self._index_key(sig, codegen)):
                with suppress(OSError):
                    folder.mkdir(parents=True, exist_ok=True)
                    held.enter_context(FileLock(f"{file._index_path}.lock"))
                    break
            yield

    def _load_overload(self, sig: Any, target_context: Any) -> CompileResult | None:
        key = self._index_key(sig, target_context.codegen())
        for _, file in self._files(key):
            with suppress(OSError):
                if stored := file.load(key):
                    return CompileResult._rebuild(target_context, *stored)
        return None

    def _save_overload(self, sig: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses that are this process's own.
            warnings.warn(f"{self._py_func.__name__} can't be cached", stacklevel=1)
            return
        key, stored = self._index_key(sig, result.codegen), result._reduce()
        for folder, file in self._files(key):
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                file.save(key, stored)
                return

    def _files(self, key: Any) -> Iterator[tuple[Path, IndexDataCacheFile]]:
        module, name = self._py_func.__module__, self._py_func.__name__
        variant = hashlib.sha256(repr((key, self._py_func.__qualname__)).encode()).hexdigest()[:12]
        for root in kernel_folders():
            folder = root / f"{module}-{self._digest}"
            yield folder, IndexDataCacheFile(folder, f"{name}-{variant}", _PYTHON)
