"""`nextmove evaluate`: how well the models predict a user's players."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextmove.cli.inputs import hold_games
from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import ContendersOption
from nextmove.cli.typed_options import typed_options
from nextmove.files.logs.options import LogOptions

if TYPE_CHECKING:
    from nextmove.evaluation.contenders import Contenders
    from nextmove.evaluation.report.section import Section

_TITLE = "nextmove evaluation"
_LEAD = "This page shows how well it predicts the people in the files that are listed below."

commands = typer.Typer()


@commands.command()
@with_log_options
def evaluate(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Move logs, or files of one-shot games.")],
    models: ContendersOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write a report to this page.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace any --html.")] = False,
    *,
    log_options: LogOptions,
) -> None:
    """Measure how well the models predict your players, beside simple baselines or each other."""
    from nextmove.evaluation.contenders import open_contenders
    from nextmove.evaluation.report.terminal import print_sections
    from nextmove.files.tables.destination import check_destination
    from nextmove.files.tables.writing import write_text

    if html:
        check_destination(html, [*files, *log_options.files], overwrite=overwrite)
    contenders = open_contenders(models or [])
    result, sections, games = _evaluate(files, log_options, contenders)
    if html:
        from nextmove.evaluation.provenance import provenance_section
        from nextmove.evaluation.report.page import render_page

        used = provenance_section(files, games, typed_options(context), contenders)
        write_text(render_page(_TITLE, [used, *sections], _LEAD), html)
    if as_json:
        typer.echo(json.dumps(result, indent=2))
    else:
        print_sections(sections)


def _evaluate(
    files: list[Path], log_options: LogOptions, contenders: Contenders
) -> tuple[dict[str, Any], list[Section], list[str]]:
    """The result as data and as sections, and the games in words."""
    if hold_games(files, log_options):
        from nextmove.evaluation.games.evaluating import evaluate_games, evaluation_section

        result = evaluate_games(files, contenders)
        return result, [evaluation_section(result)], ["the one-shot games in the files"]
    from nextmove.evaluation.moves.evaluating import evaluate_logs
    from nextmove.evaluation.moves.sections import evaluation_sections, games_in

    result = evaluate_logs(files, log_options, contenders).result
    return result, evaluation_sections(result), games_in(result)
