"""`nextmove evaluate` and `nextmove score`: the models on a user's own files."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import ModelsOption, OverwriteOption
from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions

if TYPE_CHECKING:
    from nextmove.repeated.dilemma.model import DilemmaModel

_REPORT_TITLE = "nextmove evaluation"

commands = typer.Typer()


@commands.command()
@with_log_options
def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Move logs, or files of one-shot games.")],
    models: ModelsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write a report to this page.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace any --html.")] = False,
    *,
    log_options: LogOptions,
) -> None:
    """Measure how well the models predict your players, beside simple baselines."""
    from nextmove.bundles.bundle import open_bundle
    from nextmove.evaluation.report.terminal import print_section
    from nextmove.files.tables.destination import check_destination
    from nextmove.files.tables.writing import write_text

    if html:
        inputs, mark = [*files, log_options.page_times], f"<title>{_REPORT_TITLE}<"
        check_destination(html, inputs, mark, overwrite=overwrite)
    if _hold_games(files, log_options):
        from nextmove.evaluation.games.evaluating import evaluate_games, evaluation_section

        result = evaluate_games(files, open_bundle(models))
        section = evaluation_section(result)
    else:
        from nextmove.evaluation.moves.evaluating import evaluate_logs

        result, section = evaluate_logs(files, log_options, _repeated_model(models))
    if html:
        from nextmove.evaluation.report.page import render_page

        write_text(render_page(_REPORT_TITLE, [section]), html)
    if as_json:
        typer.echo(json.dumps(result, indent=2))
    else:
        print_section(section)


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

    inputs = [file, log_options.page_times]
    if _hold_games([file], log_options):
        from nextmove.evaluation.games.scoring import score_games

        check_destination(out, inputs, "best_response", overwrite=overwrite)
        _announce(score_games(file, out, open_bundle(models)), "game", out)
        return
    from nextmove.evaluation.moves.scoring import score_log

    check_destination(out, inputs, "predicted_move", overwrite=overwrite)
    rows, notes = score_log(file, out, log_options, _repeated_model(models))
    for note in notes:
        typer.echo(f"note: {note['field']}: {note['message']}", err=True)
    _announce(rows, "decision", out)


def _announce(count: int, noun: str, out: Path) -> None:
    typer.echo(f"Scored {count:,} {noun}{'' if count == 1 else 's'}: {out}")


def _hold_games(files: list[Path], log_options: LogOptions) -> bool:
    from nextmove.files.games.reading import holds_games

    games = [file for file in files if holds_games(file)]
    if games and len(games) < len(files):
        raise InvalidInputError(f"{games[0]} holds one-shot games: evaluate move logs separately")
    if games and log_options != LogOptions():
        raise InvalidInputError(f"{games[0]} holds one-shot games: leave out the move-log options")
    return bool(games)


def _repeated_model(models: Path | None) -> DilemmaModel:
    from nextmove.bundles.bundle import open_bundle
    from nextmove.inference.runtime import Runtime
    from nextmove.repeated.dilemma.model import DilemmaModel

    return DilemmaModel(open_bundle(models), Runtime("cpu"))
