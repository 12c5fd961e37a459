"""`nextmove train moves`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nextmove.cli.app import (
    FromScratchOption,
    ModelsOption,
    OutBundleOption,
    OverwriteOption,
    SeedOption,
    train,
)
from nextmove.cli.log_options import with_log_options

if TYPE_CHECKING:
    from nextmove_training.logs.options import LogOptions


@train.command()
@with_log_options
def moves(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Move logs.")],
    out: OutBundleOption,
    from_scratch: FromScratchOption = False,
    classifier: Annotated[
        Literal["network", "dt", "gbdt", "rf", "svm", "mlp"],
        typer.Option(
            help="All but `network` are the short-memory paper's, and start from scratch."
        ),
    ] = "network",
    models: ModelsOption = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
    *,
    log_options: "LogOptions",
) -> None:
    """Fit the next-move model to move logs, and write a whole bundle."""
    from nextmove.models.bundle import open_bundle
    from nextmove_training.bundling import check_destination, write_bundle
    from nextmove_training.logs.reading import read_logs

    check_destination(out, overwrite=overwrite)
    base, decisions = open_bundle(models), read_logs(logs, log_options)

    # After the input is known to be good, since torch takes seconds to import.
    from nextmove_training.repeated.custom import adapt_bundle, bundle_from_scratch

    if from_scratch or classifier != "network":
        bundle, verdicts = bundle_from_scratch(decisions, base, classifier, seed)
    else:
        bundle, verdicts = adapt_bundle(decisions, base, seed)
    write_bundle(bundle, out, overwrite=overwrite)
    typer.echo("\n".join([*verdicts, f"Wrote bundle {bundle.manifest.version} to {out}"]))
