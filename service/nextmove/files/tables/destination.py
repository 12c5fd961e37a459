"""Whether a command may write where it was told to."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.grid import WORKBOOKS, read_grids
from nextmove.files.tables.table import PARQUET

_OPENING_BYTES = 2**16


def check_destination(
    out: Path, inputs: Iterable[Path | None], mark: str, *, overwrite: bool
) -> None:
    """Never an input. Unasked, only the command's own earlier output, known by its `mark`."""
    if not out.exists():
        return
    if not out.is_file():
        raise InvalidInputError(f"{out} is not a file: choose another name")
    if any(each and each.exists() and out.samefile(each) for each in inputs):
        raise InvalidInputError(f"{out} is an input of this command: choose another name")
    if not overwrite and out.stat().st_size and mark not in _opening(out):
        raise InvalidInputError(
            f"{out} exists, and this command did not write it: choose another name, or --overwrite"
        )


def _opening(path: Path) -> str:
    """The file's column names or first lines, and nothing if it can't be read."""
    try:
        if path.suffix.lower() in PARQUET:
            return " ".join(pl.scan_parquet(path, glob=False).collect_schema())
        if path.suffix.lower() in WORKBOOKS:
            grids = read_grids(path)
            return " ".join(grids[0].texts(1)[0]) if len(grids) == 1 else ""
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_OPENING_BYTES)
    except InvalidInputError, OSError, pl.exceptions.PolarsError:
        return ""
