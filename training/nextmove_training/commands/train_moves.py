"""`nextmove train moves`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import (
    FromScratchOption,
    ModelsOption,
    OutBundleOption,
    OverwriteOption,
    SeedOption,
)
from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions

if TYPE_CHECKING:
    import polars as pl

    from nextmove.bundles.bundle import Bundle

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
    """Fit the next-move models to move logs of any games, and write a whole bundle."""
    from nextmove.bundles.bundle import open_bundle
    from nextmove.evaluation.moves.matrix_replay import by_model
    from nextmove.files.logs.reading import read_logs
    from nextmove_training.fitting.bundling import check_destination, write_bundle

    check_destination(out, overwrite=overwrite)
    base, decisions = open_bundle(models), read_logs(logs, log_options)

    dilemmas, others = by_model(
        decisions, has_matrix_model=from_scratch or bool(base.manifest.matrix)
    )
    if classifier != "network" and len(others):
        raise InvalidInputError(
            "--classifier is for the prisoner's dilemma, and the log has other games"
        )

    bundle, verdicts = base, list[str]()
    if len(dilemmas):
        bundle, verdicts = _fit_dilemmas(dilemmas, base, classifier, from_scratch, seed)
    if len(others):
        from nextmove_training.matrix import custom

        fit = custom.bundle_from_scratch if from_scratch else custom.adapt_bundle
        bundle, verdict = fit(others, bundle, seed)
        verdicts.append(verdict)
    write_bundle(bundle, out, overwrite=overwrite)
    typer.echo("\n".join([*verdicts, f"Wrote bundle {bundle.manifest.version} to {out}"]))


def _fit_dilemmas(
    decisions: pl.DataFrame, base: Bundle, classifier: str, from_scratch: bool, seed: int
) -> tuple[Bundle, list[str]]:
    # After the input is known to be good, since torch takes seconds to import.
    from nextmove_training.dilemma.custom import adapt_bundle, bundle_from_scratch

    if classifier != "network":
        from nextmove_training.studies.paper.bundle import train_paper_models

        return bundle_from_scratch(decisions, base, partial(train_paper_models, classifier), seed)
    if from_scratch:
        return bundle_from_scratch(decisions, base, seed=seed)
    return adapt_bundle(decisions, base, seed)
