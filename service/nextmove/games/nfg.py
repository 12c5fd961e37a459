"""Gambit's .nfg format, as a list of payoffs or as a table of outcomes.

NFG 1 R "title" { "Row" "Column" } { 2 2 } "comment"  3 3  5 0  0 5  1 1

NFG 1 R "title" { "Row" "Column" } { { "C" "D" } { "C" "D" } } "comment"
{ { "reward" 3, 3 } { "" 5, 0 } { "" 0, 5 } }  1 2 3 0

The row player's action varies fastest, and outcome 0 pays nothing.
"""

import math
import re
from collections.abc import Callable

import numpy as np

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.games.matrix_game import MatrixGame

Pair = tuple[float, float]

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+(?P<closed>")?|[{}]|[^\s{}",]+', re.DOTALL)
_DECIMAL = r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_WHOLE_NUMBER = re.compile(r"\d{1,18}", re.ASCII)
_ESCAPE = re.compile(r'\\(["\\])')

_SLACK = 100
_LONGEST_LABEL = 10_000
_SPARE_OUTCOMES = 200  # Gambit keeps the outcomes that an edited game no longer uses.


class _Reader:
    """The text, one token at a time. `next` is empty at the end."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = _TOKEN.finditer(text)
        self.next = ""
        self.take()

    def take(self) -> str:
        taken, self._match = self.next, next(self._matches, None)
        self.next = self._match[0] if self._match else ""
        return taken

    def expect(self, *choices: str) -> None:
        if self.next.upper() not in choices:
            raise self.unexpected(" or ".join(choices))
        self.take()

    def string(self) -> str:
        """As it is written, with its escapes."""
        if not (self._match and self._match["closed"]):
            raise self.unexpected("text between quotation marks")
        return self.take()[1:-1]

    def label(self) -> str:
        if len(self.next) > _LONGEST_LABEL + 2:
            raise self.fault(f"a label has more than the limit of {_LONGEST_LABEL:,} characters")
        return _ESCAPE.sub(r"\1", self.string())

    def whole_number(self) -> int:
        if not _WHOLE_NUMBER.fullmatch(self.next):
            raise self.unexpected("a whole number")
        return int(self.take())

    def payoff(self) -> float:
        number = _NUMBER.fullmatch(self.next)
        divisor = float(number[2] or 1) if number else 0
        value = float(number[1]) / divisor if number and divisor else math.nan
        if not math.isfinite(value):
            raise self.unexpected("a finite payoff, such as 3, -0.5 or 5/2")
        self.take()
        return value

    def until[ItemT](
        self, end: str, item: Callable[[], ItemT], most: int, what: str
    ) -> list[ItemT]:
        """Reads a little past `most`, so that the caller can say by how much a slip is off."""
        items: list[ItemT] = []
        while self.next not in (end, ""):
            if len(items) == most + _SLACK:
                message = (
                    f"line {self._line()}: there are far too many {what}: the most is {most:,}"
                )
                raise TooLargeError(message, "nfg")
            items.append(item())
        return items

    def braced[ItemT](self, item: Callable[[], ItemT], most: int, what: str) -> list[ItemT]:
        self.expect("{")
        items = self.until("}", item, most, what)
        self.expect("}")
        return items

    def unexpected(self, wanted: str) -> InvalidInputError:
        found = repr(self.next[:30]) if self.next else "the end of the text"
        return self.fault(f"expected {wanted}, and found {found}")

    def fault(self, message: str) -> InvalidInputError:
        return _invalid(f"line {self._line()}: {message}")

    def _line(self) -> int:
        return self._text.count("\n", 0, self._match.start() if self._match else None) + 1


def parse_nfg(text: str) -> MatrixGame:
    """The game in `text`. An error names the line at fault."""
    reader = _Reader(text.removeprefix("\ufeff"))
    _read_header(reader)
    (rows, row_actions), (cols, col_actions) = _read_actions(reader)
    if reader.next.startswith('"'):
        reader.string()
    read_cells = _read_outcomes if reader.next == "{" else _read_payoffs
    cells = read_cells(reader, rows, cols)
    return MatrixGame(np.reshape(cells, (cols, rows, 2)).T.copy(), row_actions, col_actions)


def _read_header(reader: _Reader) -> None:
    reader.expect("NFG")
    reader.expect("1")
    reader.expect("R", "D")
    reader.string()
    players = len(reader.braced(reader.string, 2, "players"))
    if players != 2:
        raise _invalid(f"only games of two players are supported, and this one has {players}")


def _read_actions(reader: _Reader) -> list[tuple[int, list[str] | None]]:
    """Each player's number of actions, with their labels if the file has them."""

    def of_one_player() -> tuple[int, list[str] | None]:
        has_labels = reader.next == "{"
        labels = reader.braced(reader.label, limits.ACTIONS, "actions") if has_labels else None
        count = reader.whole_number() if labels is None else len(labels)
        if count > limits.ACTIONS:
            message = f"a player has {count:,} actions, and the limit is {limits.ACTIONS}"
            raise TooLargeError(message, "nfg")
        if count == 0:
            raise _invalid("a player has no actions")
        return count, labels

    actions = reader.braced(of_one_player, 2, "players")
    if len(actions) != 2:
        raise _invalid(f"the game names two players, but lists actions for {len(actions)}")
    return actions


def _read_payoffs(reader: _Reader, rows: int, cols: int) -> list[Pair]:
    payoffs = _read_the_rest(reader, reader.payoff, 2 * rows * cols, f"{rows}×{cols}", "payoffs")
    return list(zip(payoffs[::2], payoffs[1::2], strict=True))


def _read_outcomes(reader: _Reader, rows: int, cols: int) -> list[Pair]:
    most = 2 * rows * cols + _SPARE_OUTCOMES
    outcomes = [(0.0, 0.0), *reader.braced(lambda: _read_outcome(reader), most, "outcomes")]
    size = f"{rows}×{cols}"
    numbers = _read_the_rest(reader, reader.whole_number, rows * cols, size, "outcome numbers")
    if max(numbers) >= len(outcomes):
        raise _invalid(f"outcome {max(numbers)} is used, but the table has {len(outcomes) - 1}")
    return [outcomes[number] for number in numbers]


def _read_outcome(reader: _Reader) -> Pair:
    reader.expect("{")
    reader.string()
    payoffs = reader.until("}", reader.payoff, 2, "payoffs in an outcome")
    if len(payoffs) != 2:
        raise reader.fault(f"wrong number of payoffs: an outcome needs 2, not {len(payoffs)}")
    reader.expect("}")
    return payoffs[0], payoffs[1]


def _read_the_rest[ItemT](
    reader: _Reader, item: Callable[[], ItemT], needed: int, size: str, what: str
) -> list[ItemT]:
    items = reader.until("", item, needed, what)
    if len(items) != needed:
        raise _invalid(
            f"wrong number of {what}: a {size} game needs {needed:,}, and this has {len(items):,}"
        )
    return items


def _invalid(message: str) -> InvalidInputError:
    return InvalidInputError(message, "nfg")
