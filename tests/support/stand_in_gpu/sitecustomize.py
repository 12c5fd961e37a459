"""On PYTHONPATH, this gives each bulk process a device that the CPU stands in for.

It fails while the file named by STAND_IN_FAULT exists, and from then on in the same process.
"""

import os
import sys
from pathlib import Path

if "nextmove.api.workers.bulk_process" in sys.orig_argv:
    from nextmove.inference import gpu, sessions

    faults = []

    def open_on_stand_in(model):
        session = sessions.open_on_cpu(model, 1)

        def run(feeds):
            if faults or Path(os.environ["STAND_IN_FAULT"]).exists():
                faults.append(True)
                raise RuntimeError("CUDA failure 700: an illegal memory access was encountered")
            return session.run(None, feeds)

        return run

    sessions.open_on_cuda = open_on_stand_in
    gpu._CLEAR_WIN = 0
