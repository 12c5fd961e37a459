"""Running the commands of a docs page, as a reader would from the root of a checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"

_BLOCK = re.compile(r"(<!-- not run[^\n]*\n+)?^```sh\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run_page(page, folder):
    """Run each `sh` block of docs/`page` in `folder`, and return what each printed.

    The blocks find docs/examples there. One below a `<!-- not run: why -->` line is left out.
    """
    shutil.copytree(DOCS / "examples", folder / "docs/examples", dirs_exist_ok=True)
    found = _BLOCK.findall((DOCS / page).read_text(encoding="utf-8"))
    blocks = [commands for excuse, commands in found if not excuse]
    assert blocks, f"{page} has no commands"
    return [_run(commands, folder) for commands in blocks]


def _run(commands, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", commands],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{commands}\n{done.stdout}\n{done.stderr}"
    return done.stdout
