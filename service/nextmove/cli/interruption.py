"""Ctrl-C, which ends any command with one line."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_INTERRUPTED = 128 + signal.SIGINT


@contextmanager
def quiet_interruption() -> Iterator[None]:
    """Let the block clean up, and hide the error that a library may have made of the interrupt."""
    pressed, main_thread = threading.Event(), threading.get_ident()

    def interrupt(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    def raise_again(unraisable: Any) -> None:
        # Python can't raise out of a finaliser or a callback from C, as in numba's compiler.
        if unraisable.exc_type is not KeyboardInterrupt:
            return sys.__unraisablehook__(unraisable)
        return threading.Timer(0.01, signal.pthread_kill, [main_thread, signal.SIGINT]).start()

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = raise_again
    try:
        yield
    except BaseException as error:
        if not pressed.is_set() and getattr(error, "code", None) != _INTERRUPTED:
            raise
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("interrupted", file=sys.stderr)
        sys.exit(_INTERRUPTED)
