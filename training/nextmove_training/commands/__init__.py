"""Training's part of the `nextmove` command. Each imports its heavy libraries only when it runs."""

import typer

from nextmove_training.commands import data, research, train_games, train_moves, train_shipped

_train = typer.Typer(help="Fit the models to your own data.", no_args_is_help=True)
for _module in (train_moves, train_games, train_shipped):
    _train.add_typer(_module.commands)

commands = typer.Typer()
commands.add_typer(research.commands)
commands.add_typer(_train, name="train")
commands.add_typer(
    data.commands, name="data", help="Get the public data sets.", no_args_is_help=True
)
