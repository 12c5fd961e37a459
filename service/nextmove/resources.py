"""The CPUs and memory that this process may use, which in a container are not the machine's."""

import math
import os
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
# For each limit, its files under cgroup v2 and under v1.
_QUOTA_AND_PERIOD = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
_MEMORY = (("memory.max",), ("memory/memory.limit_in_bytes",))

_MOST_WORKERS = 8
_BYTES_A_WORKER = 1 << 30  # With its bulk process at work on the largest batch.


def allowed_cpus(cgroup: Path = _CGROUP) -> int:
    """Whole CPUs, and at least one: a process for a part of one would only be throttled."""
    pinned = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quota, period = _limit(cgroup, _QUOTA_AND_PERIOD) or (math.inf, 1)
    return max(1, int(min(pinned or 1, quota / period)))


def default_workers(cgroup: Path = _CGROUP) -> int:
    """One for each CPU, as far as the memory allows."""
    (memory,) = _limit(cgroup, _MEMORY) or (math.inf,)
    return max(1, int(min(allowed_cpus(cgroup), memory / _BYTES_A_WORKER, _MOST_WORKERS)))


def _limit(cgroup: Path, versions: tuple[tuple[str, ...], ...]) -> list[float] | None:
    for names in versions:
        if (cgroup / names[0]).exists():
            numbers = " ".join((cgroup / name).read_text() for name in names).split()
            if numbers[0].isdigit():  # No limit is written as "max" or as -1.
                return [float(number) for number in numbers]
    return None
