"""`nextmove evaluate`: how well the models predict a user's players."""

import json
from pathlib import Path
from typing import Annotated

import typer

from nextmove.cli.inputs import hold_games, repeated_model
from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import ModelsOption
from nextmove.files.logs.options import LogOptions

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
        check_destination(html, [*files, *log_options.files], overwrite=overwrite)
    if hold_games(files, log_options):
        from nextmove.evaluation.games.evaluating import evaluate_games, evaluation_section

        result = evaluate_games(files, open_bundle(models))
        section = evaluation_section(result)
    else:
        from nextmove.evaluation.moves.evaluating import evaluate_logs

        result, section = evaluate_logs(files, log_options, repeated_model(models))
    if html:
        from nextmove.evaluation.report.page import render_page

        write_text(render_page(_REPORT_TITLE, [section]), html)
    if as_json:
        typer.echo(json.dumps(result, indent=2))
    else:
        print_section(section)
