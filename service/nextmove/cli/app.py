"""The command tree. Other packages add theirs through the `nextmove.commands` entry point."""

from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from nextmove.cli import compile, evaluate, score, serve
from nextmove.cli.typer_hooks import StrictGroup

app = typer.Typer(
    cls=StrictGroup,
    help="Predict what a person will do next in a game.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("nextmove"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the release and exit.")
    ] = False,
) -> None:
    pass


app.add_typer(serve.commands)
app.add_typer(compile.commands)
app.add_typer(evaluate.commands)
app.add_typer(score.commands)
for _entry_point in entry_points(group="nextmove.commands"):
    app.add_typer(_entry_point.load())
