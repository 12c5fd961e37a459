"""`nextmove score`: a user's own file again, with predictions."""

from pathlib import Path
from typing import Annotated

import typer

from nextmove.cli.inputs import hold_games
from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import ModelsOption, OverwriteOption
from nextmove.files.logs.options import LogOptions

commands = typer.Typer()


@commands.command()
@with_log_options
def score(
    file: Annotated[Path, typer.Argument(help="A move log, or a file of one-shot games.")],
    out: Annotated[Path, typer.Option(help="A .csv, .tsv, .xlsx, .parquet or .jsonl file.")],
    models: ModelsOption = None,
    overwrite: OverwriteOption = False,
    *,
    log_options: LogOptions,
) -> None:
    """Write your rows again, with the prediction for each."""
    from nextmove.bundles.bundle import open_bundle
    from nextmove.files.tables.destination import check_destination

    check_destination(out, [file, *log_options.files], overwrite=overwrite)
    if hold_games([file], log_options):
        from nextmove.evaluation.games.scoring import score_games

        _announce(score_games(file, out, open_bundle(models)), "game", out)
        return
    from nextmove.evaluation.moves.scoring import score_log
    from nextmove.inference.runtime import Runtime
    from nextmove.repeated.model import RepeatedModel

    rows, notes = score_log(
        file, out, log_options, RepeatedModel(open_bundle(models), Runtime("cpu"))
    )
    for note in notes:
        typer.echo(f"note: {note['field']}: {note['message']}", err=True)
    _announce(rows, "decision", out)


def _announce(count: int, noun: str, out: Path) -> None:
    typer.echo(f"Scored {count:,} {noun}{'' if count == 1 else 's'}: {out}")
