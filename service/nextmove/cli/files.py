"""`nextmove evaluate` and `nextmove score`: the models on a user's own files."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextmove.cli.app import ModelsOption, OverwriteOption, app
from nextmove.cli.log_options import with_log_options
from nextmove.errors import InvalidInputError

if TYPE_CHECKING:
    from nextmove.repeated.model import RepeatedModel
    from nextmove_training.logs.options import LogOptions

_REPORT_TITLE = "nextmove evaluation"


@app.command()
@with_log_options
def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Move logs, or files of one-shot games.")],
    models: ModelsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write a report to this page.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace any --html.")] = False,
    *,
    log_options: "LogOptions",
) -> None:
    """Measure how well the models predict your players, beside simple baselines."""
    from nextmove.models.bundle import open_bundle
    from nextmove_training.tables.destination import check_destination
    from nextmove_training.tables.terminal import print_section
    from nextmove_training.tables.writing import write_text

    if html:
        inputs, mark = [*files, log_options.page_times], f"<title>{_REPORT_TITLE}<"
        check_destination(html, inputs, mark, overwrite=overwrite)
    if _hold_games(files, log_options):
        from nextmove_training.oneshot.evaluation import evaluate_games, evaluation_section

        result = evaluate_games(files, open_bundle(models))
        section = evaluation_section(result)
    else:
        from nextmove_training.logs.evaluation import evaluate_logs

        result, section = evaluate_logs(files, log_options, _repeated_model(models))
    if html:
        from nextmove_training.report.page import render_page

        write_text(render_page(_REPORT_TITLE, [section]), html)
    if as_json:
        typer.echo(json.dumps(result, indent=2))
    else:
        print_section(section)


@app.command()
@with_log_options
def score(
    file: Annotated[Path, typer.Argument(help="A move log, or a file of one-shot games.")],
    out: Annotated[Path, typer.Option(help="A .csv, .tsv, .xlsx, .parquet or .jsonl file.")],
    models: ModelsOption = None,
    overwrite: OverwriteOption = False,
    *,
    log_options: "LogOptions",
) -> None:
    """Write your rows again, with the prediction for each."""
    from nextmove.models.bundle import open_bundle
    from nextmove_training.tables.destination import check_destination

    inputs = [file, log_options.page_times]
    if _hold_games([file], log_options):
        from nextmove_training.oneshot.scoring import score_games

        check_destination(out, inputs, "best_response", overwrite=overwrite)
        _announce(score_games(file, out, open_bundle(models)), "game", out)
        return
    from nextmove_training.logs.scoring import score_log

    check_destination(out, inputs, "predicted_move", overwrite=overwrite)
    rows, notes = score_log(file, out, log_options, _repeated_model(models))
    for note in notes:
        typer.echo(f"note: {note['field']}: {note['message']}", err=True)
    _announce(rows, "decision", out)


def _announce(count: int, noun: str, out: Path) -> None:
    typer.echo(f"Scored {count:,} {noun}{'' if count == 1 else 's'}: {out}")


def _hold_games(files: list[Path], log_options: "LogOptions") -> bool:
    from nextmove_training.logs.options import LogOptions
    from nextmove_training.oneshot.files import holds_games

    games = [file for file in files if holds_games(file)]
    if games and len(games) < len(files):
        raise InvalidInputError(f"{games[0]} holds one-shot games: evaluate move logs separately")
    if games and log_options != LogOptions():
        raise InvalidInputError(f"{games[0]} holds one-shot games: leave out the move-log options")
    return bool(games)


def _repeated_model(models: Path | None) -> "RepeatedModel":
    from nextmove.models.bundle import open_bundle
    from nextmove.models.runtime import Runtime
    from nextmove.repeated.model import RepeatedModel

    return RepeatedModel(open_bundle(models), Runtime("cpu"))
