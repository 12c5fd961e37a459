"""The `nextmove` command. Each module adds its commands to `app`, and imports lazily."""

import sys

from nextmove.cli import data, files, research, serve, train_games, train_moves, train_shipped  # noqa: F401
from nextmove.cli.app import app
from nextmove.errors import NextmoveError


def main() -> None:
    try:
        app()
    except NextmoveError as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        sys.exit(
            f"error: this needs {error.name}: install the `train` extra, or run `make install`"
        )
