"""How many CPUs this process may use, which in a container is fewer than the machine has."""

import math
import os
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_AND_PERIOD = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # v2, v1


def allowed_cpus(cgroup: Path = _CGROUP) -> int:
    """Whole CPUs, and at least one: a process for a part of one would only be throttled."""
    pinned = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(min(pinned or 1, _quota(cgroup))))


def _quota(cgroup: Path) -> float:
    for names in _QUOTA_AND_PERIOD:
        if (cgroup / names[0]).exists():
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            if quota.isdigit():  # No limit is written as "max" or as -1.
                return int(quota) / int(period)
    return math.inf
