"""`nextmove serve` and `nextmove check-gpu`."""

import ipaddress
import logging
import os
import signal
import socket
import sys
import tempfile
from enum import StrEnum
from typing import Annotated

import typer

from nextmove.cli.options import ModelsOption
from nextmove.errors import InvalidInputError

log = logging.getLogger(__name__)


class DeviceChoice(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to other machines.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 3000,
    workers: Annotated[
        int | None, typer.Option(min=1, help="By default, as many as the CPUs allow.")
    ] = None,
    models: ModelsOption = None,
    device: Annotated[
        DeviceChoice | None, typer.Option(help="Where large batches run; auto by default.")
    ] = None,
) -> None:
    """Serve predictions over HTTP."""
    address = _free_address(host, port)
    for name, value in {"WORKERS": workers, "MODELS": models, "DEVICE": device}.items():
        if value is not None:  # The workers are new processes, which read the environment.
            os.environ[f"NEXTMOVE_{name}"] = str(value)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Until the supervisor handles it.
    # BentoML would otherwise leave a folder in the user's home.
    with tempfile.TemporaryDirectory(prefix="nextmove-") as home:
        os.environ["BENTOML_HOME"] = home
        _run_service(address, port)


@commands.command()
def check_gpu(
    models: ModelsOption = None,
    items: Annotated[
        int, typer.Option(min=1000, max=200_000, help="3×3 games, and as many matches.")
    ] = 100_000,
) -> None:
    """Check that the GPU gives the CPU's answers to 1e-4, and time both."""
    from nextmove.cli.gpu_check import compare_devices

    comparisons = list(compare_devices(models, items))
    typer.echo("\n".join(map(str, comparisons)))
    if any(comparison.fault for comparison in comparisons):
        raise typer.Exit(1)


def _run_service(address: str, port: int) -> None:
    from nextmove.resources import check_memory
    from nextmove.settings import read_settings

    check_memory(read_settings().workers)  # Before the imports, which would be the first to abort.

    from nextmove.api.monitoring.logs import configure_logs
    from nextmove.api.service import service, settings
    from nextmove.bundles.bundle import SHIPPED

    configure_logs()
    log.info("starting on http://%s:%d", f"[{address}]" if ":" in address else address, port)
    if not settings.api_keys and not ipaddress.ip_address(address).is_loopback:
        log.warning("other machines can call this service, and NEXTMOVE_API_KEYS is not set")
    # Workers import from their working folder first. This one holds no user's numpy.py, and no
    # cleaner removes it.
    service.working_dir = str(SHIPPED)
    service.serve_http(host=address, port=port)


def _free_address(host: str, port: int) -> str:
    """The host as the IP address that BentoML needs, having checked that it can be bound."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server(address, family=family).close()
    except OSError as error:
        raise InvalidInputError(f"can't listen on {host}:{port}: {error.strerror}") from None
    return str(address[0])
