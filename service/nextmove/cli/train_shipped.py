"""`nextmove train shipped`."""

import typer

from nextmove.cli.app import OutBundleOption, OverwriteOption, SeedOption, train
from nextmove.cli.data import DataOption


@train.command()
def shipped(
    out: OutBundleOption,
    data: DataOption = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
) -> None:
    """Rebuild the shipped bundle from the public studies."""
    from nextmove_training.bundling import check_destination, write_bundle
    from nextmove_training.datasets.fetch import data_folder
    from nextmove_training.shipping import train_shipped_bundle

    check_destination(out, overwrite=overwrite)
    bundle = train_shipped_bundle(data_folder(data), seed)
    write_bundle(bundle, out, overwrite=overwrite)
    typer.echo(f"Wrote bundle {bundle.manifest.version} to {out}")
