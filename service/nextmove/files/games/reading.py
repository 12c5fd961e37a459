"""Files of one-shot games: Gambit's .nfg, JSON Lines, and matrices saved from a spreadsheet."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nextmove.errors import InvalidInputError
from nextmove.files.games.matrices import looks_like_matrix, read_matrix
from nextmove.files.tables.grid import read_grids
from nextmove.files.tables.json_rows import JSON
from nextmove.files.tables.opening import opening, read_text
from nextmove.files.tables.reading import BINARY

if TYPE_CHECKING:
    from nextmove.files.games.observations import Observation
    from nextmove.files.games.records import Record

_GAME_FIELD = re.compile(rb'"(row.?payoffs|col.?payoffs|nfg)"\s*:', re.IGNORECASE)
_NFG_HEADER = re.compile(rb"\W*NFG\s+\d", re.IGNORECASE)
_OPENING_BYTES = 1 << 16
_LARGEST_MATRIX_BYTES = 1 << 21


def holds_games(path: Path) -> bool:
    """Whether `path` is for the one-shot model. It is quick, and false for an unreadable file."""
    suffix = path.suffix.lower()
    if suffix in JSON:
        return bool(_GAME_FIELD.search(opening(path, _OPENING_BYTES)))
    if _is_nfg(path):
        return True
    try:
        small = suffix not in BINARY and path.stat().st_size <= _LARGEST_MATRIX_BYTES
        return small and looks_like_matrix(read_grids(path))
    except OSError, InvalidInputError:
        return False


def read_records(path: Path) -> list[Record]:
    """The games in a file of any supported kind."""
    # Imported late, so that asking `holds_games` about a move log does not load the model's code.
    from nextmove.files.games.records import read_json_records, record_of

    if path.suffix.lower() in JSON:
        records = list(read_json_records(path))
        if not records:
            raise InvalidInputError(f"{path} holds no games")
        return records
    request = {"nfg": read_text(path)} if _is_nfg(path) else read_matrix(read_grids(path))
    return [record_of({"game": path.stem, **request}, str(path))]


def read_observations(paths: Sequence[Path]) -> list[Observation]:
    """The games in `paths` with what people chose, which each of them must state."""
    from nextmove.files.games.records import observation_of

    if len({path.resolve() for path in paths}) < len(paths):
        raise InvalidInputError("a file is given twice, which would count its games twice")
    for path in paths:
        if path.suffix.lower() not in JSON:
            raise InvalidInputError(
                f"{path} can't say what people chose: give a .jsonl file with row_payoffs, "
                "col_payoffs and counts on each line, or use `nextmove score` for predictions"
            )
    return [observation_of(record) for path in paths for record in read_records(path)]


def _is_nfg(path: Path) -> bool:
    return path.suffix.lower() == ".nfg" or bool(_NFG_HEADER.match(opening(path, _OPENING_BYTES)))
