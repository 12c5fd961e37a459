"""A game as people lay it out in a spreadsheet, with or without labels and titles.

Each pair of payoffs is in one cell, as in `3, 0`, or in two. Or there are two matrices of numbers,
the row player's and then the column player's: one below the other, side by side, or on two sheets.
"""

import re
from typing import Any

import numpy as np

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.files.games.sheets import Block, Sheet, number_blocks
from nextmove.files.games.split_pairs import ROLES, read_split_pairs
from nextmove.files.tables.grid import Grid

_LOG_HEADING = re.compile(
    r"(^|[._ ])(round|period|match|move)(_?number|[\W_]?\d+)?$", re.IGNORECASE
)
_MOST_LINES = 5 * limits.ACTIONS
_A_PAIR = 'two payoffs, such as "3, 0" or "1,5; 2"'
_LAYOUTS = (
    'write both payoffs in each cell, as "3, 0", or give two matrices with an empty row between '
    "them, the row player's first"
)


def looks_like_matrix(grids: list[Grid]) -> bool:
    """As opposed to a move log, which has a heading over each column, `round` among them."""
    if any(max(grid.cells.shape) > _MOST_LINES for grid in grids):
        return False
    sheets = [Sheet(grid) for grid in grids]
    if any(each.is_meant_as_pair.any() and not each.is_number.any() for each in sheets):
        return True
    if any(_LOG_HEADING.search(cell) for grid in grids for row in grid.texts(10) for cell in row):
        return False
    if len(sheets) == 1 and read_split_pairs(sheets[0]):
        return True
    blocks = number_blocks(sheets)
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
    sheets = [Sheet(grid) for grid in grids]
    if len(sheets) == 1 and (request := read_split_pairs(sheets[0])):
        return request
    blocks = number_blocks(sheets)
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


def _mostly_pairs(sheets: list[Sheet]) -> bool:
    """Numbers outside the pairs may be labels, of which there is one for each row and column."""
    for each in sheets:
        lines = each.is_pair.any(axis=0).sum() + each.is_pair.any(axis=1).sum()
        is_single = each.is_number & ~each.is_pair
        has_clear_pair = (each.is_pair & ~each.is_number).any()
        if each.is_pair.any() and is_single.sum() <= (lines + 1 if has_clear_pair else 0):
            return True
    return False


def _from_pairs(sheets: list[Sheet]) -> dict[str, Any]:
    sheet, *others = sheets
    if others:
        raise InvalidInputError(f"{others[0].source} is a second game: save each in its own file")
    top, left = np.argwhere(sheet.is_meant_as_pair).min(axis=0)
    # A row or a column of mistyped pairs belongs to the game too, so that it is not dropped.
    has_digit = np.vectorize(_could_be_payoffs)(sheet.texts[top:, left:])
    has_digit[:, _worded_columns(sheet.texts[top:, left:])] = False
    rows, cols = np.flatnonzero(has_digit.any(axis=1)), np.flatnonzero(has_digit.any(axis=0))
    last_row, last_col = top + rows[-1] + 1, left + cols[-1] + 1
    filled = sheet.is_filled[top:last_row, left:last_col]
    rows, cols = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    block = Block(sheet, top + rows, left + cols)
    block.check(sheet.is_pair, _A_PAIR)
    row_payoffs, col_payoffs = map(block.of, sheet.pairs)
    return {"row_payoffs": row_payoffs, "col_payoffs": col_payoffs, **block.labels()}


def _could_be_payoffs(text: str) -> bool:
    return any(map(str.isdigit, text))


def _worded_columns(texts: np.ndarray) -> list[bool]:
    """Those in which every text starts with a letter, as labels such as A1 and A2 do."""
    return [all(text[0].isalpha() for text in column if text) for column in texts.T]


def _from_two_matrices(first: Block, second: Block) -> dict[str, Any]:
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


def _is_titled(block: Block, role: str) -> bool:
    top, left = block.rows[0], block.cols[0]
    corner = block.sheet.texts[max(top - 2, 0) : top, max(left - 1, 0) : left + 1]
    titles = [block.sheet.name, *corner.ravel()]
    words = [re.sub(r"_|(?=payoff|player)", " ", title.lower()) for title in titles]
    return any(re.search(ROLES[role], title) for title in words)
