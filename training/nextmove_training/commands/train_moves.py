"""`nextmove train moves`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import (
    FromScratchOption,
    ModelsOption,
    OutBundleOption,
    OverwriteOption,
    SeedOption,
)
from nextmove.files.logs.options import LogOptions

commands = typer.Typer()


@commands.command()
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
    log_options: LogOptions,
) -> None:
    """Fit the next-move model to move logs, and write a whole bundle."""
    from nextmove.bundles.bundle import open_bundle
    from nextmove.files.logs.reading import read_logs
    from nextmove_training.fitting.bundling import check_destination, write_bundle

    check_destination(out, overwrite=overwrite)
    base, decisions = open_bundle(models), read_logs(logs, log_options)

    # After the input is known to be good, since torch takes seconds to import.
    from nextmove_training.dilemma.custom import adapt_bundle, bundle_from_scratch

    if classifier != "network":
        from nextmove_training.studies.paper.bundle import train_paper_models

        trainer = partial(train_paper_models, classifier)
        bundle, verdicts = bundle_from_scratch(decisions, base, trainer, seed)
    elif from_scratch:
        bundle, verdicts = bundle_from_scratch(decisions, base, seed=seed)
    else:
        bundle, verdicts = adapt_bundle(decisions, base, seed)
    write_bundle(bundle, out, overwrite=overwrite)
    typer.echo("\n".join([*verdicts, f"Wrote bundle {bundle.manifest.version} to {out}"]))
