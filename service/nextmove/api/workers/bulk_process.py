"""The process that answers large requests, one at a time, through its standard streams.

It speaks first, once it is warm, and ends when its input does. Its first argument is the device.
"""

import logging
import os
import signal
import sys
from contextlib import suppress

from nextmove.api.monitoring.logs import configure_logs
from nextmove.api.workers.messages import write_message
from nextmove.errors import NextmoveError

TRIAL = "--trial"
"""Follows the device if the process is only to prove that the models load."""


def main() -> None:
    # The supervisor signals the whole family, while the worker may still be waiting for answers.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What a library prints must not land among the replies.
        from nextmove.api.workers.bulk_server import BulkServer

        configure_logs()
        try:
            BulkServer(sys.argv[1], replies, TRIAL in sys.argv).serve(sys.stdin.buffer)
        except NextmoveError as error:
            write_message(replies, {"error": str(error)})
        except MemoryError:
            logging.getLogger("nextmove").error("the process for large requests ran out of memory")
            sys.exit(1)


if __name__ == "__main__":
    main()
