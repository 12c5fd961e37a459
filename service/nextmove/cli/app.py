"""The command tree, and the options that several commands share."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Predict what a person will do next in a game.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
train = typer.Typer(help="Fit the models to your own data.", no_args_is_help=True)
app.add_typer(train, name="train")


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


ModelsOption = Annotated[
    Path | None,
    typer.Option(envvar="NEXTMOVE_MODELS", help="A bundle folder, in place of the shipped one."),
]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
OutBundleOption = Annotated[Path, typer.Option(help="The folder to write the new bundle to.")]
FromScratchOption = Annotated[
    bool, typer.Option("--from-scratch", help="Learn from these files alone.")
]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace what is at --out.")]
