"""Turning the labels that a log gives to moves into C, D, X and ?."""

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.source import Source
from nextmove.files.tables.compaction import Distinct
from nextmove.files.tables.numbers import MISSING, parse_numbers
from nextmove.files.tables.table import quoted

MOVE = pl.Enum(["C", "D", "X", "?"])

_WORDS = {
    "C": ["c", "coop", "cooperate", "cooperated", "cooperates", "cooperation", "co-operate"],
    "D": ["d", "defect", "defected", "defects", "defection"],
    "X": ["x", "refuse", "refused", "refuses", "refusal"],
}
USUAL = {word: move for move, words in _WORDS.items() for word in words}
NOT_RECORDED = dict.fromkeys([*MISSING, "?", "-"], "?")
_BITS = {"0.0", "1.0"}
OWN, SEEN = ["move", "move_realized"], ["partner_move", "partner_previous"]


def read_moves(source: Source) -> dict[str, pl.Series]:
    """The move columns that the log has. A blank is null, and so is a share of neighbours.

    The shares in `partner_move` come back as `partner_move_share`, and so on.
    """
    stated = _stated(source)
    columns = {name: _written(source, name, stated) for name in [*OWN, *SEEN] if name in source}
    labels = {name: plain(column.texts) for name, column in columns.items()}
    moves = {}
    for name in SEEN:
        if name in source and (shares := _shares(source, name, columns[name], stated)) is not None:
            moves[f"{name}_share"] = columns[name].spread(shares)
            labels[name] = labels[name].set(shares.is_not_null(), "")
    meanings = _meanings(source, stated, set(pl.concat(labels.values()).unique()))
    for name, column in columns.items():
        known = labels[name].replace_strict(meanings, default=None, return_dtype=MOVE)
        if known.has_nulls():
            index = column.spread(known).is_null().arg_true()[0]
            raise source.error(name, index, _remedy(labels[name][column.codes[index]], stated))
        moves[name] = column.spread(known.set(known == "?", None))
    return moves


def _written(source: Source, name: str, stated: dict[str, str]) -> Distinct:
    """The column's value labels, unless the options name the codes behind them."""
    labels = source.value_labels(name)
    codes, words = (
        set(plain(pl.Series([*each], dtype=pl.String))) for each in (labels, labels.values())
    )
    return source.distinct(name, as_codes=bool(stated.keys() & (codes - words)))


def plain(texts: pl.Series) -> pl.Series:
    """One spelling for each label: 1, 1.0 and TRUE are the same, as are c and C."""
    words = texts.str.strip_chars().str.to_lowercase().replace({"true": "1", "false": "0"})
    return parse_numbers(words).cast(pl.String).fill_null(words)


def _stated(source: Source) -> dict[str, str]:
    options, stated = source.options, dict[str, str]()
    for move, given in {"C": options.cooperate, "D": options.defect, "X": options.refuse}.items():
        for text, label in zip(given, plain(pl.Series(given, dtype=pl.String)), strict=True):
            if not label:
                raise InvalidInputError("a blank is a move that was not recorded, never a label")
            if stated.setdefault(label, move) != move:
                raise InvalidInputError(f"the label {quoted(text)} is given two meanings")
    return stated


def _shares(
    source: Source, name: str, column: Distinct, stated: dict[str, str]
) -> pl.Series | None:
    """The column's numbers, if they are shares of neighbours and not labels."""
    numbers = parse_numbers(column.texts, source.table.separator)
    fractions = ((numbers > 0) & (numbers < 1)).any()
    in_network = "neighbors" in source and not _BITS & set(stated) and numbers.count() > 0
    if not (fractions or in_network):
        return None
    message = "{value} is not a share of neighbours: give a number from 0 to 1"
    source.refuse(name, column.spread(~numbers.is_between(0, 1)), message)
    return numbers


def _meanings(source: Source, stated: dict[str, str], used: set[str]) -> dict[str, str]:
    """What each label means. Given one of two labels, the other needs no option."""
    redefined = any(USUAL.get(label, move) != move for label, move in stated.items())
    meanings = NOT_RECORDED | ({} if redefined else USUAL) | stated
    unstated = {"C", "D"} - set(stated.values())
    if len(unstated) != 1:
        return meanings
    other, unknown = unstated.pop(), used - set(meanings)
    if any(meanings.get(label) == other for label in used):
        return meanings
    if len(unknown) == 1:
        label = unknown.pop()
        if label not in _BITS:
            written = quoted(label.removesuffix(".0"))
            source.note("move", f"{written} is the only other label, so it is read as {other}")
        return meanings | {label: other}
    if "x" not in stated:
        # Beside a Y that means one move, an X is more likely the other than a refusal.
        meanings.pop("x", None)
    return meanings


def _remedy(label: str, stated: dict[str, str]) -> str:
    if label in _BITS and not stated:
        return (
            "{value} could be either move: say which number means cooperate, "
            "with --cooperate 1 or --cooperate 0"
        )
    return (
        "{value} is not a known move: say what the labels mean with --cooperate, --defect and "
        "--refuse, or write C, D, X or a blank"
    )
