"""A game whose pairs of payoffs take two cells each, side by side or one above the other."""

import re
from typing import Any

import numpy as np

from nextmove.files.games.sheets import Sheet

ROLES = {"row": r"\brow\b|\bp(layer)?.?1\b", "col": r"\bcol(umn)?\b|\bp(layer)?.?2\b"}

_TOTALS = ["total", "sum"]
_OWNERS = {"row": rf"{ROLES['row']}|\b(you|own|self|me)\b", "col": rf"{ROLES['col']}|\bother\b"}


def read_split_pairs(sheet: Sheet) -> dict[str, Any] | None:
    """The request for the game, if each label along one side spans two lines of numbers."""
    is_total = np.isin(np.strings.lower(sheet.texts.astype(str)), _TOTALS).any(axis=1)
    used = np.ix_(sheet.is_filled.any(axis=1) & ~is_total, sheet.is_filled.any(axis=0))
    texts, numbers = sheet.texts[used], sheet.numbers[used]
    if across := _across(texts, numbers):
        payoffs, row_actions, col_actions = across
    elif down := _across(texts.T, numbers.T):
        payoffs, col_actions, row_actions = down[0].mT, *down[1:]
    else:
        return None
    labels = {"row_actions": row_actions, "col_actions": col_actions}
    request = dict(zip(["row_payoffs", "col_payoffs"], payoffs.tolist(), strict=True))
    return request | {field: each for field, each in labels.items() if each}


def _across(
    texts: np.ndarray, numbers: np.ndarray
) -> tuple[np.ndarray, list[str], list[str]] | None:
    """Both players' payoffs, the labels beside them, and the labels that span two columns."""
    is_number = ~np.isnan(numbers)
    rows = np.flatnonzero((is_number[:, 1:] & is_number[:, :-1]).any(axis=1))
    if len(rows) < 2 or rows[0] == 0:
        return None
    cols = np.flatnonzero(is_number[rows].all(axis=0))
    cols = cols[len(cols) % 2 :]  # An odd one out holds labels that are numbers.
    if len(cols) < 4 or np.ptp(rows) >= len(rows) or np.ptp(cols) >= len(cols):
        return None
    owners = _owners(texts[rows[0] - 1, cols]) if rows[0] > 1 else None
    spanning = _spanning(texts[rows[0] - (2 if owners else 1), cols])
    beside = [col for col in (cols[0] - 1, cols[-1] + 1) if 0 <= col < texts.shape[1]]
    labels = next((list(texts[rows, col]) for col in beside if all(texts[rows, col])), [])
    # A number outside the block and its labels means that a mistyped cell cut the game short.
    strays = is_number[rows[0] :].copy()
    strays[: len(rows), max(cols[0] - 1, 0) : cols[-1] + 1] = False
    if not spanning or strays.any():
        return None
    payoffs = numbers[np.ix_(rows, cols)].reshape(len(rows), -1, 2).transpose(2, 0, 1)
    return payoffs[::-1] if owners == ("col", "row") else payoffs, labels, spanning


def _spanning(header: np.ndarray) -> list[str]:
    """The labels, if each is merged over two cells or written in both, and none names a player."""
    firsts, seconds = list(header[::2]), list(header[1::2])
    spans = all(firsts) and (not any(seconds) or seconds == firsts)
    return (
        firsts if spans and len(set(firsts)) == len(firsts) and not all(map(_owner, firsts)) else []
    )


def _owners(header: np.ndarray) -> tuple[str | None, ...] | None:
    """Whose payoff comes first and whose second, where a line below the labels says so."""
    owners = tuple(map(_owner, header))
    alternates = set(owners[:2]) == {"row", "col"} and owners == owners[:2] * (len(owners) // 2)
    return owners[:2] if alternates else None


def _owner(text: str) -> str | None:
    return next((role for role, words in _OWNERS.items() if re.search(words, text.lower())), None)
