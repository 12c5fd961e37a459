"""A spreadsheet's cells as payoffs, and the blocks that they form."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.grid import Grid
from nextmove.files.tables.numbers import parse_numbers
from nextmove.files.tables.table import quoted

_NUMBER = r"[+\-−]?[.,]?\d[\d.,]*?(?:[eE][+-]?\d+)?"
_PAIR = rf"^[(\[]?\s*({_NUMBER})(?:\s*[;|/]\s*|\s*,?\s+|\s*,)({_NUMBER})\s*[)\]]?$"
_UNCLEAR_COMMAS = r"^[^\s;|/]*,[^\s;|/]*,[^\s;|/]*$"
_THOUSANDS = r"^[+\-−]?[1-9]\d{0,2},\d{3}$"
_TWO_AMOUNTS = r"^\W*\d[^\p{L}]*[,;|][^\p{L}]*\d\W*$"


class Sheet:
    """A grid's cells as text, as numbers and as pairs, the last two NaN where they are not."""

    def __init__(self, grid: Grid) -> None:
        self.source, self.name, shape = grid.source, grid.sheet or "", grid.cells.shape
        self.texts = np.array(grid.texts(), object).reshape(shape)
        cells = pl.Series(self.texts.ravel().tolist(), dtype=pl.String).str.replace_all("–", "-")
        self.numbers = parse_numbers(cells, grid.separator).to_numpy().reshape(shape)
        halves = cells.set(
            cells.str.contains(f"{_UNCLEAR_COMMAS}|{_THOUSANDS}"), ""
        ).str.extract_groups(_PAIR)
        both = parse_numbers(pl.concat(halves.struct.unnest().get_columns()), grid.separator)
        self.pairs = both.to_numpy().reshape(2, *shape)
        self.is_number, self.is_pair = ~np.isnan(self.numbers), ~np.isnan(self.pairs).any(axis=0)
        self.is_filled = self.texts != ""
        two_amounts = cells.str.contains(_TWO_AMOUNTS).to_numpy().reshape(shape)
        self.is_meant_as_pair = self.is_pair | (two_amounts & ~self.is_number)

    def error(self, row: int, col: int, wanted: str) -> InvalidInputError:
        """An error about a cell that does not hold what is `wanted`."""
        found = quoted(self.texts[row, col]) if self.is_filled[row, col] else "an empty cell"
        place = f"{self.source}, row {row + 1}, column {col + 1}"
        return InvalidInputError(f"{place}: expected {wanted}, and found {found}")


@dataclass(frozen=True)
class Block:
    """The cells of a sheet that lie in both these rows and these columns."""

    sheet: Sheet
    rows: np.ndarray
    cols: np.ndarray

    def check(self, is_valid: np.ndarray, wanted: str) -> None:
        for row, col in np.argwhere(~is_valid[np.ix_(self.rows, self.cols)])[:1]:
            raise self.sheet.error(self.rows[row], self.cols[col], wanted)

    def of(self, values: np.ndarray) -> list[list[float]]:
        return values[np.ix_(self.rows, self.cols)].tolist()

    def labels(self) -> dict[str, list[str]]:
        """The cells beside the block and above it, where they name each of its actions."""
        sheet, top, left = self.sheet, self.rows[0], self.cols[0]
        beside, above = np.s_[self.rows, :left], np.s_[:top, self.cols]
        nearest = {
            "row_actions": _nearest(sheet.texts[beside].T, sheet.is_number[beside].T)
            or self._labels_on_the_right(),
            "col_actions": _nearest(sheet.texts[above], sheet.is_number[above]),
        }
        return {field: line for field, line in nearest.items() if line and all(line)}

    def has_crossed_labels(self) -> bool:
        """Words down its side and labels along its top, with an empty corner between them."""
        sheet, top, left = self.sheet, self.rows[0] - 1, self.cols[0] - 1
        is_worded = len(self.labels()) == 2 and not sheet.is_number[self.rows, left].any()
        return left >= 0 and is_worded and not sheet.is_filled[top, left]

    def _labels_on_the_right(self) -> list[str]:
        sheet, right = self.sheet, self.cols[-1] + 1
        if right == sheet.texts.shape[1] or sheet.is_number[self.rows, right].any():
            return []
        return list(sheet.texts[self.rows, right])


def number_blocks(sheets: list[Sheet]) -> list[Block]:
    """The matrices of numbers. Empty rows part them only where nothing else does."""
    blocks = [block for each in sheets for block in _split(each, at_empty_rows=False)]
    if len(blocks) == 1:
        blocks = _split(blocks[0].sheet, at_empty_rows=True)
    return [_without_numbered_labels(block) for block in blocks]


def _split(sheet: Sheet, *, at_empty_rows: bool) -> list[Block]:
    has_number = sheet.is_number.any(axis=1)
    parts_rows = ~has_number & (at_empty_rows | sheet.is_filled.any(axis=1))
    return [
        Block(sheet, rows, cols)
        for rows in _runs(has_number, parts_rows)
        for cols in _runs(sheet.is_number[rows].any(axis=0), ~sheet.is_filled[rows].any(axis=0))
    ]


def _runs(belongs: np.ndarray, parts: np.ndarray) -> list[np.ndarray]:
    members, run = np.flatnonzero(belongs), parts.cumsum()[belongs]
    return [members[run == each] for each in np.unique(run)]


def _without_numbered_labels(block: Block) -> Block:
    """Actions may be labelled with numbers. A corner that holds no payoff gives them away."""
    sheet, rows, cols = block.sheet, block.rows, block.cols
    top, left = rows[0], cols[0]
    if len(rows) > 1 and len(cols) > 1 and not sheet.is_number[top, left]:
        return Block(sheet, rows[1:], cols[1:])
    if top and _all_but_first(sheet.is_filled[top - 1, cols]):
        cols = cols[1:]
    if left and _all_but_first(sheet.is_filled[rows, left - 1]):
        rows = rows[1:]
    return Block(sheet, rows, cols)


def _all_but_first(is_filled: np.ndarray) -> bool:
    return len(is_filled) > 2 and not is_filled[0] and bool(is_filled[1:].all())


def _nearest(lines: np.ndarray, is_number: np.ndarray) -> list[str]:
    """The last line that has text, unless it is numbers past a gap: those are the other matrix."""
    for index in np.flatnonzero((lines != "").any(axis=1))[-1:]:
        if index == len(lines) - 1 or not is_number[index].any():
            return list(lines[index])
    return []
