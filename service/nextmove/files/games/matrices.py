"""A game as people lay it out in a spreadsheet, with or without labels and titles.

Either each cell holds both payoffs, as in `3, 0`, or there are two matrices of numbers, the row
player's and then the column player's: one below the other, side by side, or on two sheets.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.files.tables.grid import Grid
from nextmove.files.tables.numbers import parse_numbers
from nextmove.files.tables.table import quoted

_NUMBER = r"[+\-−]?[.,]?\d[\d.,]*?(?:[eE][+-]?\d+)?"
_PAIR = rf"^[(\[]?\s*({_NUMBER})(?:\s*[;|/]\s*|\s*,?\s+|\s*,)({_NUMBER})\s*[)\]]?$"
_UNCLEAR_COMMAS = r"^[^\s;|/]*,[^\s;|/]*,[^\s;|/]*$"
_THOUSANDS = r"^[+\-−]?[1-9]\d{0,2},\d{3}$"
_TWO_AMOUNTS = r"^\W*\d[^\p{L}]*[,;|][^\p{L}]*\d\W*$"
_TITLES = {"row": r"\brow\b|player.?1\b", "col": r"\bcol(umn)?\b|player.?2\b"}
_LOG_HEADING = re.compile(r"(^|[._ ])(round|period|match|move)(_?number)?$", re.IGNORECASE)
_MOST_LINES = 5 * limits.ACTIONS
_A_PAIR = 'two payoffs, such as "3, 0" or "1,5; 2"'
_LAYOUTS = (
    'write both payoffs in each cell, as "3, 0", or give two matrices with an empty row between '
    "them, the row player's first"
)


class _Sheet:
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
        found = quoted(self.texts[row, col]) if self.is_filled[row, col] else "an empty cell"
        place = f"{self.source}, row {row + 1}, column {col + 1}"
        return InvalidInputError(f"{place}: expected {wanted}, and found {found}")


@dataclass(frozen=True)
class _Block:
    sheet: _Sheet
    rows: np.ndarray
    cols: np.ndarray

    def check(self, is_valid: np.ndarray, wanted: str) -> None:
        for row, col in np.argwhere(~is_valid[np.ix_(self.rows, self.cols)])[:1]:
            raise self.sheet.error(self.rows[row], self.cols[col], wanted)

    def of(self, values: np.ndarray) -> list[list[float]]:
        return values[np.ix_(self.rows, self.cols)].tolist()

    def labels(self) -> dict[str, list[str]]:
        """The cells left of the block and above it, where they name each of its actions."""
        sheet, top, left = self.sheet, self.rows[0], self.cols[0]
        beside, above = np.s_[self.rows, :left], np.s_[:top, self.cols]
        nearest = {
            "row_actions": _nearest(sheet.texts[beside].T, sheet.is_number[beside].T),
            "col_actions": _nearest(sheet.texts[above], sheet.is_number[above]),
        }
        return {field: line for field, line in nearest.items() if line and all(line)}

    def has_crossed_labels(self) -> bool:
        """Words down its side and labels along its top, with an empty corner between them."""
        sheet, top, left = self.sheet, self.rows[0] - 1, self.cols[0] - 1
        is_worded = len(self.labels()) == 2 and not sheet.is_number[self.rows, left].any()
        return is_worded and not sheet.is_filled[top, left]


def looks_like_matrix(grids: list[Grid]) -> bool:
    """As opposed to a move log, which has a heading over each column, `round` among them."""
    if any(max(grid.cells.shape) > _MOST_LINES for grid in grids):
        return False
    sheets = [_Sheet(grid) for grid in grids]
    if any(each.is_meant_as_pair.any() and not each.is_number.any() for each in sheets):
        return True
    if any(_LOG_HEADING.search(cell) for grid in grids for row in grid.texts(10) for cell in row):
        return False
    blocks = _number_blocks(sheets)
    shapes = {(len(block.rows), len(block.cols)) for block in blocks}
    if len(blocks) == 2 and len(shapes) == 1:
        return True
    if _mostly_pairs(sheets) or (blocks and blocks[0].has_crossed_labels()):
        return True
    return all(each.is_number.any() and each.is_number[each.is_filled].all() for each in sheets)


def read_matrix(grids: list[Grid]) -> dict[str, Any]:
    """The request for the game that the grids of one file hold."""
    for grid in grids:
        if max(grid.cells.shape) > _MOST_LINES:
            raise TooLargeError(f"{grid.source}: a player may have {limits.ACTIONS} actions")
    sheets = [_Sheet(grid) for grid in grids]
    blocks = _number_blocks(sheets)
    surely_pairs = any((each.is_pair & ~each.is_number).any() for each in sheets)
    if _mostly_pairs(sheets) and (surely_pairs or len(blocks) != 2):
        return _from_pairs([each for each in sheets if each.is_pair.any()])
    if len(blocks) != 2:
        for sheet in sheets:
            for row, col in np.argwhere(sheet.is_meant_as_pair & ~sheet.is_pair)[:1]:
                raise sheet.error(row, col, f"{_A_PAIR}, or one without any thousands mark")
        found = f"{len(blocks)} matrices" if len(blocks) != 1 else "one player's payoffs only"
        raise InvalidInputError(f"{grids[0].source} seems to hold {found}: {_LAYOUTS}")
    return _from_two_matrices(*blocks)


def _mostly_pairs(sheets: list[_Sheet]) -> bool:
    """Numbers outside the pairs may be labels, of which there is one for each row and column."""
    for each in sheets:
        lines = each.is_pair.any(axis=0).sum() + each.is_pair.any(axis=1).sum()
        is_single = each.is_number & ~each.is_pair
        has_clear_pair = (each.is_pair & ~each.is_number).any()
        if each.is_pair.any() and is_single.sum() <= (lines + 1 if has_clear_pair else 0):
            return True
    return False


def _from_pairs(sheets: list[_Sheet]) -> dict[str, Any]:
    sheet, *others = sheets
    if others:
        raise InvalidInputError(f"{others[0].source} is a second game: save each in its own file")
    top, left = np.argwhere(sheet.is_meant_as_pair).min(axis=0)
    # A row or a column of mistyped pairs belongs to the game too, so that it is not dropped.
    has_digit = np.vectorize(lambda text: any(map(str.isdigit, text)))(sheet.texts[top:, left:])
    rows, cols = np.flatnonzero(has_digit.any(axis=1)), np.flatnonzero(has_digit.any(axis=0))
    last_row, last_col = top + rows[-1] + 1, left + cols[-1] + 1
    filled = sheet.is_filled[top:last_row, left:last_col]
    rows, cols = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    block = _Block(sheet, top + rows, left + cols)
    block.check(sheet.is_pair, _A_PAIR)
    row_payoffs, col_payoffs = map(block.of, sheet.pairs)
    return {"row_payoffs": row_payoffs, "col_payoffs": col_payoffs, **block.labels()}


def _from_two_matrices(first: _Block, second: _Block) -> dict[str, Any]:
    for block in (first, second):
        block.check(block.sheet.is_number, "a payoff, without any thousands mark")
    if _is_titled(first, "col") and _is_titled(second, "row"):
        first, second = second, first
    labels, others = first.labels(), second.labels()
    for field in labels.keys() & others.keys():
        if [*map(str.casefold, labels[field])] != [*map(str.casefold, others[field])]:
            raise InvalidInputError(
                f"{second.sheet.source}: the two matrices have different {field}: put the row "
                "player's actions down the side of both, in the same order, under an empty corner"
            )
    return {
        "row_payoffs": first.of(first.sheet.numbers),
        "col_payoffs": second.of(second.sheet.numbers),
        **(others | labels),
    }


def _nearest(lines: np.ndarray, is_number: np.ndarray) -> list[str]:
    """The last line that has text, unless it is numbers past a gap: those are the other matrix."""
    for index in np.flatnonzero((lines != "").any(axis=1))[-1:]:
        if index == len(lines) - 1 or not is_number[index].any():
            return list(lines[index])
    return []


def _is_titled(block: _Block, role: str) -> bool:
    top, left = block.rows[0], block.cols[0]
    corner = block.sheet.texts[max(top - 2, 0) : top, max(left - 1, 0) : left + 1]
    titles = [block.sheet.name, *corner.ravel()]
    words = [re.sub(r"_|(?=payoff|player)", " ", title.lower()) for title in titles]
    return any(re.search(_TITLES[role], title) for title in words)


def _number_blocks(sheets: list[_Sheet]) -> list[_Block]:
    """Empty rows part the matrices only where nothing else does."""
    blocks = [block for each in sheets for block in _split(each, at_empty_rows=False)]
    if len(blocks) == 1:
        blocks = _split(blocks[0].sheet, at_empty_rows=True)
    return [_without_numbered_labels(block) for block in blocks]


def _split(sheet: _Sheet, *, at_empty_rows: bool) -> list[_Block]:
    has_number = sheet.is_number.any(axis=1)
    parts_rows = ~has_number & (at_empty_rows | sheet.is_filled.any(axis=1))
    return [
        _Block(sheet, rows, cols)
        for rows in _runs(has_number, parts_rows)
        for cols in _runs(sheet.is_number[rows].any(axis=0), ~sheet.is_filled[rows].any(axis=0))
    ]


def _runs(belongs: np.ndarray, parts: np.ndarray) -> list[np.ndarray]:
    members, run = np.flatnonzero(belongs), parts.cumsum()[belongs]
    return [members[run == each] for each in np.unique(run)]


def _without_numbered_labels(block: _Block) -> _Block:
    """Actions may be labelled with numbers. A corner that holds no payoff gives them away."""
    sheet, rows, cols = block.sheet, block.rows, block.cols
    top, left = rows[0], cols[0]
    if len(rows) > 1 and len(cols) > 1 and not sheet.is_number[top, left]:
        return _Block(sheet, rows[1:], cols[1:])
    if top and _all_but_first(sheet.is_filled[top - 1, cols]):
        cols = cols[1:]
    if left and _all_but_first(sheet.is_filled[rows, left - 1]):
        rows = rows[1:]
    return _Block(sheet, rows, cols)


def _all_but_first(is_filled: np.ndarray) -> bool:
    return len(is_filled) > 2 and not is_filled[0] and bool(is_filled[1:].all())
