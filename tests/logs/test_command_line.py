"""What holds for every command: repeated options, and Ctrl-C."""

import shutil
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from nextmove.cli import app
from nextmove.errors import InvalidInputError
from tests.support.pages import DOCS


def single_valued(command, words=()):
    for name, each in getattr(command, "commands", {}).items():
        yield from single_valued(each, (*words, name))
    for option in command.params if words else []:
        if option.opts[0].startswith("--") and not (option.multiple or option.is_flag):
            yield words, option.opts[0]


def test_no_option_drops_a_repeated_value():
    command = typer.main.get_command(app)
    options = list(single_valued(command))
    assert {(("score",), "--payoffs"), (("train", "moves"), "--out")} <= set(options)
    for words, option in options:
        with pytest.raises(InvalidInputError, match=f"{option} is given 2 times"):
            command([*words, option, "1", f"{option}=2"], standalone_mode=False)


@pytest.mark.parametrize("second", ["player=b", "Player=b"])
def test_a_field_takes_one_column(second):
    words = ["evaluate", str(DOCS / "examples/moves.csv"), "--column", "player=a", "--column"]
    with pytest.raises(InvalidInputError, match="a field"):
        CliRunner().invoke(app, [*words, second], catch_exceptions=False)


INTERRUPTED_WHILE_WRITING = """
import signal, sys, threading
from nextmove.cli import main
from nextmove.files.tables import writing

def plainly():
    signal.raise_signal(signal.SIGINT)

def in_a_library():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None

def in_a_finaliser():
    type("Doomed", (), {"__del__": lambda _: plainly()})()
    threading.Event().wait()

interrupt = globals()[sys.argv.pop()]
writing.os.fsync = lambda _: interrupt()
main()
"""


@pytest.mark.parametrize("where", ["plainly", "in_a_library", "in_a_finaliser"])
def test_ctrl_c_gives_one_line_and_leaves_no_file(tmp_path, where):
    shutil.copy(DOCS / "examples/stag-hunt.csv", tmp_path)
    command = ["-c", INTERRUPTED_WHILE_WRITING, "score", "stag-hunt.csv", "--out", "out.csv", where]
    done = subprocess.run(
        [sys.executable, *command], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout + done.stderr) == (130, "interrupted\n")
    assert [path.name for path in tmp_path.iterdir()] == ["stag-hunt.csv"]
