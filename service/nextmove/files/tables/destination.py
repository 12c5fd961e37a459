"""Whether a command may write where it was told to."""

from collections.abc import Iterable
from pathlib import Path

from nextmove.errors import InvalidInputError


def check_destination(out: Path, inputs: Iterable[Path], *, overwrite: bool) -> None:
    """Refuse to replace an input ever, or any other file unless asked to `overwrite`."""
    if not out.exists():
        return
    if not out.is_file():
        raise InvalidInputError(f"{out} is not a file: choose another name")
    if any(each.exists() and out.samefile(each) for each in inputs):
        raise InvalidInputError(f"{out} is an input of this command: choose another name")
    if not overwrite:
        raise InvalidInputError(f"{out} exists: choose another name, or --overwrite")
