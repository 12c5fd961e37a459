"""What `score` and `evaluate` both do with their arguments."""

from pathlib import Path

from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions


def hold_games(files: list[Path], log_options: LogOptions) -> bool:
    """Whether the files are of one-shot games. A mixture with move logs is refused."""
    from nextmove.files.games.reading import holds_games

    games = [file for file in files if holds_games(file)]
    if games and len(games) < len(files):
        raise InvalidInputError(f"{games[0]} holds one-shot games: evaluate move logs separately")
    if games and log_options != LogOptions():
        raise InvalidInputError(f"{games[0]} holds one-shot games: leave out the move-log options")
    return bool(games)
