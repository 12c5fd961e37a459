"""The CPUs and memory that this process may use, which in a container are not the machine's."""

import math
import os
import sys
from pathlib import Path

from nextmove.errors import NextmoveError
from nextmove.limits import MIB

if sys.platform != "win32":
    import resource

_CGROUP = Path("/sys/fs/cgroup")
# For each limit, its files under cgroup v2 and under v1.
_QUOTA_AND_PERIOD = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
_MEMORY = (("memory.max",), ("memory/memory.limit_in_bytes",))

_MOST_WORKERS = 8
_BYTES_A_WORKER = 1 << 30  # With its bulk process at work on the largest batch.

# What it takes to start and to answer small requests.
_LEAST_SHARED = 100 * MIB
_LEAST_A_WORKER = 300 * MIB
_LEAST_ADDRESS_SPACE = 1024 * MIB
_LEAST_DATA = 400 * MIB


def allowed_cpus(cgroup: Path = _CGROUP) -> int:
    """Whole CPUs, and at least one: a process for a part of one would only be throttled."""
    pinned = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quota, period = _limit(cgroup, _QUOTA_AND_PERIOD) or (math.inf, 1)
    return max(1, int(min(pinned or 1, quota / period)))


def default_workers(cgroup: Path = _CGROUP) -> int:
    """One for each CPU, as far as the memory allows."""
    (memory,) = _limit(cgroup, _MEMORY) or (math.inf,)
    return max(1, int(min(allowed_cpus(cgroup), memory / _BYTES_A_WORKER, _MOST_WORKERS)))


def check_memory(workers: int, cgroup: Path = _CGROUP) -> None:
    """Raises under a limit at which a library would abort, or the kernel kill, with no word why."""
    (memory,) = _limit(cgroup, _MEMORY) or (math.inf,)
    least = _LEAST_SHARED + workers * _LEAST_A_WORKER
    needs = [(f"with NEXTMOVE_WORKERS={workers}, the container", memory, least)]
    if sys.platform != "win32":
        needs += [
            ("`ulimit -v`", resource.getrlimit(resource.RLIMIT_AS)[0], _LEAST_ADDRESS_SPACE),
            ("`ulimit -d`", resource.getrlimit(resource.RLIMIT_DATA)[0], _LEAST_DATA),
        ]
    for limit, allowed, needed in needs:
        if 0 <= allowed < needed:  # No limit may be written as -1.
            raise NextmoveError(
                f"{limit} allows {allowed / MIB:,.0f} MiB, and the service needs at least "
                f"{needed / MIB:,.0f} MiB of memory"
            )


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit on open files to `wanted`, or as near as allowed, and give it."""
    if sys.platform == "win32":
        return wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


def _limit(cgroup: Path, versions: tuple[tuple[str, ...], ...]) -> list[float] | None:
    for names in versions:
        if (cgroup / names[0]).exists():
            numbers = " ".join((cgroup / name).read_text() for name in names).split()
            if numbers[0].isdigit():  # No limit is written as "max" or as -1.
                return [float(number) for number in numbers]
    return None
