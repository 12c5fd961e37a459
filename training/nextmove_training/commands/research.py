"""`nextmove simulate`, `nextmove report` and `nextmove reproduce`."""

from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nextmove.cli.log_options import with_log_options
from nextmove.cli.options import ContendersOption, OverwriteOption, SeedOption
from nextmove.cli.typed_options import typed_options
from nextmove.errors import InvalidInputError, NextmoveError, TooLargeError
from nextmove.files.logs.options import LogOptions
from nextmove_training.commands.data import DataOption

if TYPE_CHECKING:
    from nextmove.evaluation.report.section import Section

_TITLE = "nextmove report"
_MOST_PLAYER_ROUNDS = 2_500_000  # about ten million decisions

commands = typer.Typer()


@commands.command()
def simulate(
    mode: Annotated[Literal["classic", "dissipative"], typer.Option(help="The paper's game.")],
    out: Annotated[Path, typer.Option(help="A .csv, .tsv, .xlsx, .parquet or .jsonl file.")],
    players: Annotated[int, typer.Option(min=2, help="They play in sessions of up to 20.")] = 400,
    networks: Annotated[
        int, typer.Option(min=1, max=1000, help="How many a session plays on.")
    ] = 4,
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="On each network.")] = 10,
    time_effect: Annotated[
        float, typer.Option(help="On the log odds of C, from none of a player's time to all.")
    ] = 3.0,
    balance_effect: Annotated[float, typer.Option(help="The same, as a balance doubles.")] = 0.5,
    neighbors_effect: Annotated[float, typer.Option(help="The same, for each neighbour.")] = -0.25,
    seed: SeedOption = 0,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a move log of simulated players, with planted types and effects, for testing."""
    from nextmove.files.tables.destination import check_destination
    from nextmove.files.tables.writing import check_format, write_table
    from nextmove_training.studies.simulation.play import play_sessions
    from nextmove_training.studies.simulation.players import Effects

    if players * networks * rounds > _MOST_PLAYER_ROUNDS:
        raise TooLargeError(f"--players × --networks × --rounds may be {_MOST_PLAYER_ROUNDS:,}")
    if not isfinite(time_effect + balance_effect + neighbors_effect):
        raise InvalidInputError("each effect must be a finite number")
    check_format(out)
    check_destination(out, [], overwrite=overwrite)
    effects = Effects(time_effect, balance_effect, neighbors_effect)
    log = play_sessions(mode, effects, players=players, networks=networks, rounds=rounds, seed=seed)
    write_table(log, out)
    typer.echo(f"Simulated {len(log):,} decisions by {players:,} players: {out}")


@commands.command()
@with_log_options
def report(
    context: typer.Context,
    logs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG]...", help="Move logs. Without any, the published results."),
    ] = None,
    out: Annotated[Path, typer.Option(help="The HTML page to write.")] = Path("report.html"),
    models: ContendersOption = None,
    seed: SeedOption = 0,
    overwrite: OverwriteOption = False,
    *,
    log_options: LogOptions,
) -> None:
    """Write one self-contained page: how well a log is predicted, and its kinds of player."""
    from nextmove.files.tables.destination import check_destination

    check_destination(out, [*(logs or []), *log_options.files], overwrite=overwrite)
    if logs:
        from nextmove.evaluation.contenders import open_contenders
        from nextmove_training.studies.log_report import LEAD, log_sections

        contenders = open_contenders(models or [])
        sections = log_sections(logs, log_options, typed_options(context), contenders, seed)
        _write_page(sections, LEAD, out)
    elif log_options != LogOptions() or seed:
        raise InvalidInputError("--seed and the options for reading a log need a log")
    else:
        from nextmove_training.studies.overview import LEAD, overview_sections

        if models:
            folders = " or ".join(map(str, models))
            typer.echo(f"note: the published results are not those of {folders}", err=True)
        _write_page(overview_sections(), LEAD, out)


@commands.command()
def reproduce(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Experiments or areas. Without any, all."),
    ] = None,
    data: DataOption = None,
    only_list: Annotated[bool, typer.Option("--list", help="Name them, and run none.")] = False,
    publish: Annotated[
        bool, typer.Option("--publish", help="Store the results as the published ones.")
    ] = False,
) -> None:
    """Rebuild the published accuracy figures, and fail if any has changed."""
    from nextmove_training.datasets.fetch import data_folder
    from nextmove_training.studies.reproduction import find_experiments, rebuild

    experiments = find_experiments(names or [])
    if only_list:
        for experiment in experiments:
            typer.echo(f"{experiment.name}: {', '.join(experiment.needs) or 'needs no data'}")
    elif changed := rebuild(experiments, data_folder(data), republish=publish):
        raise NextmoveError(f"not as published: {', '.join(changed)}")


def _write_page(sections: list[Section], lead: str, out: Path) -> None:
    from nextmove.evaluation.report.page import render_page
    from nextmove.files.tables.writing import write_text

    write_text(render_page(_TITLE, sections, lead), out)
    typer.echo(f"Wrote {out}")
