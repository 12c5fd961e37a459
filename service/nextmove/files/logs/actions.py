"""The moves of a log whose games have their own labels."""

from dataclasses import replace

import polars as pl
import polars.selectors as cs

from nextmove.errors import InvalidInputError
from nextmove.files.logs.labels import MOVE, NOT_RECORDED, OWN, SEEN, USUAL, plain, read_moves
from nextmove.files.logs.source import Source
from nextmove.repeated.matrix.seat import Seat
from nextmove.validation.choices import not_one_of


def read_actions(source: Source, seats: list[Seat], seated: pl.Series) -> dict[str, pl.Series]:
    """As `read_moves`, with a game's labels in its rows. A dilemma's become C and D."""
    labels = [label for seat in seats for label in (*seat.labels, *seat.partner_labels)]
    _check_options(source, labels, has_plain_rows=seated.has_nulls())
    dtype = pl.Enum([*dict.fromkeys([*MOVE.categories, *labels])])
    parts = []
    for (index,), rows in (
        seated.to_frame("seat").with_row_index().group_by("seat", maintain_order=True)
    ):
        part = replace(source, table=source.table.filter(seated.eq_missing(index)))
        moves = read_moves(part) if index is None else _in_game(part, seats[index])
        columns = pl.DataFrame(moves).with_columns(cs.enum().cast(pl.String).cast(dtype))
        parts.append(columns.with_columns(rows["index"]))
    return pl.concat(parts, how="diagonal").sort("index").drop("index").to_dict()


def letters_of(seat: Seat) -> tuple[dict[str, str], dict[str, str]]:
    """For the player and for the partner, what the decisions table calls each label."""
    sides = (seat.labels, seat.partner_labels)
    if seat.cooperation is None:
        own, other = ({label: label for label in side} for side in sides)
    else:
        pairs = zip(sides, seat.cooperation, strict=True)
        own, other = ({side[first]: "C", side[1 - first]: "D"} for side, first in pairs)
    return own, other


def _in_game(source: Source, seat: Seat) -> dict[str, pl.Series]:
    own, other = letters_of(seat)
    if seat.rules.payoffs or (seat.cooperation and _has_usual_words(own | other)):
        return read_moves(_with_labels_as_letters(source, own))
    names = [name for name in (*OWN, *SEEN) if name in source]
    return {name: _labelled(source, name, own if name in OWN else other) for name in names}


def _with_labels_as_letters(source: Source, letters: dict[str, str]) -> Source:
    options = source.options
    given = {text: letters.get(action) for text, action in options.labels.items()}
    cooperate, defect = ([text for text in given if given[text] == move] for move in "CD")
    stated = {"cooperate": [*options.cooperate, *cooperate], "defect": [*options.defect, *defect]}
    return replace(source, options=replace(options, **stated))  # type: ignore[arg-type]


def _has_usual_words(letters: dict[str, str]) -> bool:
    return all(USUAL.get(label.lower()) == letter for label, letter in letters.items())


def _labelled(source: Source, name: str, letters: dict[str, str]) -> pl.Series:
    given = dict(source.options.labels)
    as_codes = bool(given.keys() & source.value_labels(name).keys())
    column = source.distinct(name, as_codes=as_codes)
    meanings = _stated_letters(source, letters) | _by_spelling(letters)
    meanings |= _by_spelling(
        {text: letters[each] for text, each in given.items() if each in letters}
    )
    moves = []
    for text, spelling in zip(column.texts, plain(column.texts), strict=True):
        moves.append(
            meanings.get(spelling) if text in given else letters.get(text, meanings.get(spelling))
        )
        if moves[-1] is None and spelling not in NOT_RECORDED:
            unknown = not_one_of(text, list(letters), "game's actions")
            message = f"{unknown} (say how the log writes one with --label TEXT=ACTION)"
            source.refuse(name, column.spread(column.texts == text), message)
    return column.spread(pl.Series(moves, dtype=pl.Enum([*letters.values()])))


def _stated_letters(source: Source, letters: dict[str, str]) -> dict[str, str]:
    """In a dilemma, --cooperate and --defect mean what they always do."""
    if set(letters.values()) != {"C", "D"} or set(letters) == {"C", "D"}:
        return {}
    options = source.options
    return _by_spelling(dict.fromkeys(options.cooperate, "C") | dict.fromkeys(options.defect, "D"))


def _by_spelling(meanings: dict[str, str]) -> dict[str, str]:
    """Under their plain spellings, less any that two of them share, such as a and A."""
    spellings = plain(pl.Series(list(meanings), dtype=pl.String))
    pairs = zip(spellings, meanings.values(), spellings.is_unique(), strict=True)
    return {spelling: meaning for spelling, meaning, is_unique in pairs if is_unique}


def _check_options(source: Source, labels: list[str], *, has_plain_rows: bool) -> None:
    for action in source.options.labels.values():
        if action not in labels:
            raise InvalidInputError(not_one_of(action, dict.fromkeys(labels), "actions"), "--label")
    stated = [*source.options.game.keys() & set("RSTP"), *filter(None, [source.options.mode])]
    if stated and not has_plain_rows:
        raise InvalidInputError("every row has a game already: leave out --payoffs and --mode")
