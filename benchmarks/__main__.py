"""python -m benchmarks [PART...] [--quick] [--seconds N] [--repeats N]"""

import argparse
import os
import platform
import re
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

from benchmarks import commands, comparisons, library, matrix, readers, scaling, startup, steadiness
from benchmarks.effort import FULL, QUICK
from benchmarks.tables import Target, markdown, targets_table
from nextmove.bundles.bundle import open_bundle

USUAL = {
    "peers": comparisons.peers,
    "endpoints": comparisons.endpoints,
    "batches": comparisons.batches,
    "matrix": matrix.matrix,
    "monitoring": comparisons.monitoring,
    "histories": scaling.histories,
    "games": scaling.games,
    "interference": steadiness.interference,
    "library": library.calls,
    "gpu": library.gpu,
    "files": commands.files,
    "memory": commands.memory,
    "readers": readers.readers,
    "startup": startup.starts,
}
LONG = {"train": commands.train, "soak": steadiness.soak}
PARTS = USUAL | LONG


def main() -> None:
    options = _options()
    given = {name: value for name in ("seconds", "repeats") if (value := getattr(options, name))}
    effort = replace(QUICK if options.quick else FULL, **given)
    print(_conditions(), end="\n\n")
    targets: list[Target] = []
    for name in PARTS if "all" in options.parts else options.parts or USUAL:
        started = time.monotonic()
        table = PARTS[name](effort)
        targets += table.targets
        print(markdown(table), flush=True)
        print(f"({name} took {time.monotonic() - started:.0f} s)", file=sys.stderr)
    if targets:
        print(markdown(targets_table(targets)))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Prints Markdown tables.")
    names = f"{', '.join(USUAL)} (the default is all of these); {', '.join(LONG)}; or all"
    parser.add_argument("parts", nargs="*", metavar="PART", help=names)
    parser.add_argument("--quick", action="store_true", help="short runs, too noisy to publish")
    parser.add_argument("--seconds", type=int, help="the length of each run of wrk")
    parser.add_argument("--repeats", type=int, help="runs of each case in a comparison")
    options = parser.parse_args()
    if unknown := set(options.parts) - {*PARTS, "all"}:
        parser.error(f"there is no part named {min(unknown)}: choose from {names}")
    if not (shutil.which("wrk") and shutil.which("taskset")):
        parser.error("this needs Linux, wrk and taskset: apt-get install wrk util-linux")
    if len(os.sched_getaffinity(0)) < 2:
        parser.error("this needs two cores: one for the server and one for the load")
    return options


def _conditions() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{names[0] if names else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"Python {platform.python_version()}, bundle {open_bundle().manifest.version}."
    )


if __name__ == "__main__":
    main()
