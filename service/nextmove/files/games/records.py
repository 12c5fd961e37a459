"""Game files in JSON Lines: a request on each line, with what people did where that is known."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from pydantic_core import from_json

from nextmove.errors import InvalidInputError
from nextmove.files.games.observations import Observation
from nextmove.files.tables.opening import read_text
from nextmove.files.tables.table import key, told_apart
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.requests import game_of
from nextmove.oneshot.schema import DistributionRequest
from nextmove.schema import Fields
from nextmove.validation.validator import Validator

_Amounts = list[Annotated[float, Meta(ge=0, le=1e15)]]
_ROUNDING = 0.03


class _Observed(Fields, frozen=True):
    counts: _Amounts | None = None
    frequencies: _Amounts | None = None
    n: Annotated[float, Meta(gt=0, le=1e15)] | None = None


_REQUEST, _OBSERVED = Validator(DistributionRequest), Validator(_Observed)
_NAMES = ("source", "game", *DistributionRequest.__struct_fields__, *_Observed.__struct_fields__)
_KNOWN = {key(name): name for name in _NAMES}


class Record(NamedTuple):
    place: str
    """The file and line, for messages."""
    game: MatrixGame
    fields: dict[str, Any]
    """Everything that the file says about this game."""


def read_json_records(path: Path) -> Iterator[Record]:
    """The games of a .jsonl file, or of a .json file with a list of them."""
    text = read_text(path)
    if path.suffix.lower() == ".json":
        content = parse_json(text, str(path))
        items = content if isinstance(content, list) else [content]
        return (record_of(item, f"{path}, game {n}") for n, item in enumerate(items, 1))
    lines = ((f"{path}, line {n}", line) for n, line in enumerate(text.split("\n"), 1))
    return (record_of(parse_json(line, place), place) for place, line in lines if line.strip())


def record_of(stated: object, place: str) -> Record:
    """One game from a file's JSON object, whose field names may be in any case and spacing."""
    with placed(place):
        if not isinstance(stated, dict):
            raise InvalidInputError("should be a JSON object with row_payoffs and col_payoffs")
        fields = {_KNOWN.get(key(name), str(name)): value for name, value in stated.items()}
        if len(fields) < len(stated):
            raise InvalidInputError("a field is given twice, in two spellings")
        request = _REQUEST.from_python(_part(fields, DistributionRequest))
        return Record(place, with_distinct_labels(game_of(request)), fields)


def observation_of(record: Record) -> Observation:
    """What people chose in the record's game. Raises if the record does not say."""
    with placed(record.place):
        amounts, decisions = _choices(record)
    source, game = record.fields.get("source", ""), record.fields.get("game")
    name = record.place if game in (None, "") else str(game)
    return Observation(str(source), name, record.game, amounts / amounts.sum(), decisions)


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Say where in the file the errors of this block are."""
    try:
        yield
    except InvalidInputError as error:
        raise type(error)(f"{place}: {error}") from None


def with_distinct_labels(game: MatrixGame) -> MatrixGame:
    """Gambit lets labels be blank or repeated, and then they don't say which action is meant."""
    sides = (game.row_actions or [], game.col_actions or [])
    return MatrixGame(game.payoffs, *(told_apart(each) if any(each) else None for each in sides))


def _choices(record: Record) -> tuple[np.ndarray, float | None]:
    observed = _OBSERVED.from_python(_part(record.fields, _Observed))
    field = "frequencies" if observed.counts is None else "counts"
    if (stated := getattr(observed, field)) is None:
        raise InvalidInputError("says nothing of what people chose: add counts or frequencies")
    amounts, rows = np.array(stated), record.game.shape[0]
    if len(amounts) != rows:
        message = f"has {len(amounts)} entries for {rows} rows: put the observed role on the rows"
        raise InvalidInputError(message, field)
    if not amounts.any():
        raise InvalidInputError("holds no decisions: leave this game out", field)
    if field == "counts":
        if (amounts % 1).any() and abs(amounts.sum() - 1) <= _ROUNDING:
            raise InvalidInputError("are shares that add up to 1: call them frequencies", field)
        return amounts, amounts.sum()
    if abs(amounts.sum() - 1) > _ROUNDING:
        message = f"add up to {amounts.sum():g}, not 1: give shares, or call them counts"
        raise InvalidInputError(message, field)
    return amounts, observed.n


def _part(fields: dict[str, Any], schema: type[Fields]) -> dict[str, Any]:
    return {name: fields[name] for name in schema.__struct_fields__ if fields.get(name) is not None}


def parse_json(text: str, place: str) -> object:
    """The value that `text` spells. An error names its `place` in the file."""
    try:
        return from_json(text)
    except ValueError as error:
        remedy = "a .jsonl file has one JSON object on each line, and a .json file a list of them"
        raise InvalidInputError(f"{place}: not JSON ({error}): {remedy}") from error
