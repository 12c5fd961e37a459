"""`nextmove train shipped`."""

import typer

from nextmove.cli.options import OutBundleOption, OverwriteOption, SeedOption
from nextmove_training.commands.data import DataOption

commands = typer.Typer()


@commands.command()
def shipped(
    out: OutBundleOption,
    data: DataOption = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
) -> None:
    """Rebuild the shipped bundle from the public studies."""
    from nextmove_training.datasets.fetch import data_folder
    from nextmove_training.fitting.bundling import check_destination, write_bundle
    from nextmove_training.studies.shipping import train_shipped_bundle

    check_destination(out, overwrite=overwrite)
    bundle = train_shipped_bundle(data_folder(data), seed)
    write_bundle(bundle, out, overwrite=overwrite)
    typer.echo(f"Wrote bundle {bundle.manifest.version} to {out}")
