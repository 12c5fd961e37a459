"""A file's bytes and its text, or the reason why it has none."""

import io
from collections.abc import Iterator
from pathlib import Path

from nextmove.errors import InvalidInputError

BLOCK_LENGTH = 2**23


def read_bytes(path: Path) -> bytes:
    """The file's content. One that is unreadable or empty is refused."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"can't read {path}: {error.strerror}") from error
    if not content or content.isspace():
        raise InvalidInputError(f"{path} is empty")
    return content


def read_text(path: Path) -> str:
    """The file without its byte-order mark, and with every kind of line end as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(
            f"{path}, row {line}: this is not UTF-8 text: save the file as UTF-8 "
            '("CSV UTF-8" in Excel), or as .xlsx'
        ) from error


def read_blocks(path: Path) -> Iterator[str]:
    """As `read_text`, in blocks that end with a line and never inside quotation marks."""
    if len(opening(path, BLOCK_LENGTH)) < BLOCK_LENGTH:
        yield read_text(path)
        return
    try:
        with path.open(encoding="utf-8-sig") as file:
            while block := file.read(BLOCK_LENGTH) + file.readline():
                lines, quotes = [block], block.count('"')
                while quotes % 2 and (line := file.readline()):
                    lines.append(line)
                    quotes += line.count('"')
                yield "".join(lines)
    except UnicodeDecodeError, OSError:
        read_text(path)  # which names the cause, and the row
        raise


def opening(path: Path, size: int) -> bytes:
    """The first bytes of the file, and none if it is unreadable."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""
