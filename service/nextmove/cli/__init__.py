"""The `nextmove` command."""

import re
import sys
from importlib.metadata import requires

from nextmove.cli.app import app
from nextmove.cli.interruption import quiet_interruption
from nextmove.errors import NextmoveError

_DISTRIBUTIONS = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn"}
"""Those that are not imported under their own name."""
_FOR_FILES = {"fastexcel", "matplotlib", "polars", "pooch", "pyreadstat", "rdata", "xlsxwriter"}
"""What a full install has, and a serving image has not."""


def main() -> None:
    """Run a command, with one line in place of a traceback for what a user can mend."""
    try:
        with quiet_interruption():
            app()
    except NextmoveError as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        if error.name in _FOR_FILES:
            remedy = "the serving image leaves it out, and `pip install .` in a checkout adds it"
        elif extra := _extra_with(error.name or ""):
            remedy = f"install the `{extra}` extra, or run `make install`"
        else:
            raise
        sys.exit(f"error: this needs {error.name}: {remedy}")


def _extra_with(module: str) -> str | None:
    """The extra that installs `module`. None means that its absence is some other fault."""
    pattern = rf"{re.escape(_DISTRIBUTIONS.get(module, module))}(?![\w-]).*extra == '(?!dev)(\w+)'"
    return next(
        (m[1] for line in requires("nextmove") or () if (m := re.match(pattern, line))), None
    )
