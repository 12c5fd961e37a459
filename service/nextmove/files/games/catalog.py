"""The games that `--game` stands for: a well-known one, a file of one, or a file of several."""

from pathlib import Path
from typing import Any

from msgspec import structs

from nextmove.errors import InvalidInputError
from nextmove.files.games.reading import read_records
from nextmove.files.games.records import parse_json, placed, with_distinct_labels
from nextmove.files.tables.opening import read_text
from nextmove.files.tables.table import matching
from nextmove.games.named import NAMED_GAMES
from nextmove.games.requests import fields_of, game_of
from nextmove.repeated.matrix.seat import resolve_game
from nextmove.repeated.requests import Game
from nextmove.validation.choices import not_one_of
from nextmove.validation.validator import Validator

WELL_KNOWN: dict[str, Game] = {name: Game(name=name) for name in NAMED_GAMES}
UNNAMED = ""

_GAME = Validator(Game)


def read_catalog(name_or_path: str) -> dict[str, Game]:
    """Each game as a request would spell it, under its name. A lone game is UNNAMED."""
    path = Path(name_or_path)
    if path.suffix or path.is_file():
        return _from_json(path) if path.suffix.lower() == ".json" else _from_records(path)
    for name in matching(list(WELL_KNOWN), name_or_path):
        return {UNNAMED: WELL_KNOWN[name]}
    raise InvalidInputError(
        f"there is no such file, and {not_one_of(name_or_path, WELL_KNOWN, 'games')}", "--game"
    )


def _from_json(path: Path) -> dict[str, Game]:
    content = parse_json(read_text(path), str(path))
    if not isinstance(content, dict):
        return _from_records(path)
    if (
        not content
        or "payoffs" in content
        or not all(isinstance(g, dict) for g in content.values())
    ):
        return {UNNAMED: _checked(content, str(path))}
    return {name: _checked(game, f"{path}, game {name}") for name, game in content.items()}


def _from_records(path: Path) -> dict[str, Game]:
    records = read_records(path)
    games = [Game(**fields_of(record.game)) for record in records]
    if len(records) == 1:
        return {UNNAMED: games[0]}
    names = [str(record.fields.get("game") or UNNAMED) for record in records]
    if UNNAMED in names or len(set(names)) < len(names):
        raise InvalidInputError(f"{path} has several games: give each its own name, as `game`")
    return dict(zip(names, games, strict=True))


def _checked(content: dict[str, Any], place: str) -> Game:
    with placed(place):
        game = _GAME.from_python(content)
        if game.nfg is not None:
            matrices = fields_of(with_distinct_labels(game_of(game)))
            game = structs.replace(game, nfg=None, **matrices)
        if resolve_game(game) is None:
            raise InvalidInputError("give row_payoffs and col_payoffs, nfg, name or payoffs")
        return game
