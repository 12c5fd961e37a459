"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelsOption = Annotated[
    Path | None,
    typer.Option(envvar="NEXTMOVE_MODELS", help="A bundle folder, in place of the shipped one."),
]
ContendersOption = Annotated[
    list[Path] | None,
    typer.Option(
        envvar="NEXTMOVE_MODELS",
        help="A bundle folder, or `shipped`. Repeat it to compare bundles on the same decisions.",
    ),
]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
OutBundleOption = Annotated[Path, typer.Option(help="The folder to write the new bundle to.")]
FromScratchOption = Annotated[
    bool, typer.Option("--from-scratch", help="Learn from these files alone.")
]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace what is at --out.")]
