"""`nextmove data`: the public studies that the shipped models learn from."""

from pathlib import Path
from typing import Annotated

import typer

DataOption = Annotated[
    Path | None,
    typer.Option(
        "--data", envvar="NEXTMOVE_DATA", help="The data folder, in place of one in your cache."
    ),
]

commands = typer.Typer()


@commands.command()
def fetch(
    folder: DataOption = None,
    mirror: Annotated[
        str | None, typer.Option(help="A server to use in place of raw.githubusercontent.com.")
    ] = None,
) -> None:
    """Download the studies from their authors' repositories, and check each file's digest."""
    from nextmove_training.datasets import fetch as studies

    destination = studies.data_folder(folder)
    for path in studies.fetch(destination, studies.FILES, mirror or studies.UPSTREAM):
        typer.echo(path)
