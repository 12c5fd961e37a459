"""Where compiled kernels are kept.

Loading one runs whatever its file holds, so a folder must be either a part of the installed code or
this user's alone.
"""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

BESIDE_THE_CODE = Path(__file__).parents[1] / "__pycache__/kernels"


def kernel_folders() -> Iterator[Path]:
    """The folders to read from, best first. The first that can be written takes new kernels."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield from _if_private(Path(chosen, "nextmove-kernels"))
    else:
        yield BESIDE_THE_CODE
        yield from _if_private(user_cache_path("nextmove") / "kernels")
    with suppress(FileNotFoundError):  # There is no temporary folder.
        yield from _if_private(Path(tempfile.gettempdir(), f"nextmove-kernels-{_user()}"))


def _if_private(folder: Path) -> Iterator[Path]:
    """The folder, made if need be, unless another user could change or replace it."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = folder.parent.resolve() / folder.name
        if os.name == "nt" or (_is_ours_alone(folder) and all(map(_is_guarded, folder.parents))):
            yield folder


def _is_ours_alone(folder: Path) -> bool:
    status = folder.lstat()
    return stat.S_ISDIR(status.st_mode) and status.st_uid == _user() and not _is_shared(status)


def _is_guarded(parent: Path) -> bool:
    """In a sticky folder, such as /tmp, only an entry's owner can replace it."""
    status = parent.lstat()
    is_sticky = bool(status.st_mode & stat.S_ISVTX)
    return status.st_uid in (0, _user()) and (is_sticky or not _is_shared(status))


def _is_shared(status: os.stat_result) -> bool:
    return bool(status.st_mode & (stat.S_IWGRP | stat.S_IWOTH))


def _user() -> int:
    """Windows has no such number, and gives each user a temporary folder of their own."""
    return 0 if os.name == "nt" else os.geteuid()
