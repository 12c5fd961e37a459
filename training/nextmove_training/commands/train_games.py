"""`nextmove train games`."""

from pathlib import Path
from typing import Annotated

import typer

from nextmove.cli.options import (
    FromScratchOption,
    ModelsOption,
    OutBundleOption,
    OverwriteOption,
    SeedOption,
)

commands = typer.Typer()


@commands.command()
def games(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Games and choices, in JSON Lines.")
    ],
    out: OutBundleOption,
    from_scratch: FromScratchOption = False,
    models: ModelsOption = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
) -> None:
    """Fit the one-shot model to what people chose in your games, and write a whole bundle."""
    from nextmove.bundles.bundle import open_bundle
    from nextmove.files.games.reading import read_observations
    from nextmove_training.fitting.bundling import check_destination, write_bundle

    check_destination(out, overwrite=overwrite)
    base, observations = open_bundle(models), read_observations(files)

    # After the input is known to be good, since torch takes seconds to import.
    from nextmove_training.oneshot.custom import adapt_bundle, bundle_from_scratch

    fit = bundle_from_scratch if from_scratch else adapt_bundle
    bundle, verdict = fit(observations, base, seed)
    write_bundle(bundle, out, overwrite=overwrite)
    typer.echo(f"{verdict}\nWrote bundle {bundle.manifest.version} to {out}")
