"""`nextmove compile`."""

import typer

commands = typer.Typer()


@commands.command("compile")
def compile_kernels() -> None:
    """Compile the service's kernels now. Run by an install's owner, it spares every user."""
    from nextmove.api.workers.responder import Responder
    from nextmove.predictor import Predictor

    Responder(Predictor(device="cpu")).warm_up()
