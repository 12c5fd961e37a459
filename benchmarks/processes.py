"""Starting a program on chosen cores, and accounting for it and all its descendants."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
MB = 1_000_000


def server_core() -> int:
    return min(os.sched_getaffinity(0))


def load_core() -> int:
    return max(os.sched_getaffinity(0))


def on_core(core: int, command: Sequence[object]) -> list[str]:
    return ["taskset", "--cpu-list", str(core), *map(str, command)]


class Family:
    """A process and its descendants."""

    def __init__(self, leader: subprocess.Popen, log: Path) -> None:
        self.leader = leader
        self._log = log

    def cpu_seconds(self) -> float:
        times = (member.cpu_times() for member in self._members())
        return sum(t.user + t.system + t.children_user + t.children_system for t in times)

    def peak_mb(self) -> float:
        """The leader's largest resident set so far, or 0 once it has ended."""
        status = Path(f"/proc/{self.leader.pid}/status").read_text()
        return sum(int(kib) * 1024 / MB for kib in re.findall(r"VmHWM:\s*(\d+)", status))

    def busiest_mb(self) -> float:
        """The resident set of the member that has used the most CPU: under load, the worker."""
        busiest = max(self._members(), key=lambda member: member.cpu_times().user)
        return busiest.memory_info().rss / MB

    def total_mb(self) -> float:
        """Every member's own memory, and the libraries that they share counted once."""
        sizes = [member.memory_info() for member in self._members()]
        return (sum(s.rss - s.shared for s in sizes) + max(s.shared for s in sizes)) / MB

    def wait_until_idle(self) -> None:
        """So that what one run left unfinished is not charged to the next."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.025:
            before = now
            time.sleep(0.1)

    def kill(self) -> None:
        """One by one: BentoML puts each worker in a process group of its own."""
        for member in self._members() if self.leader.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.leader.wait()

    def failure(self) -> RuntimeError:
        return RuntimeError(f"{self.leader.args!r} failed:\n{self._log.read_text()[-3000:]}")

    def _members(self) -> list[psutil.Process]:
        leader = psutil.Process(self.leader.pid)
        return [leader, *leader.children(recursive=True)]


@contextmanager
def started(command: Sequence[str], env: Mapping[str, str] | None = None) -> Iterator[Family]:
    """Runs `command` with the product's default settings, whatever this shell has set."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("NEXTMOVE_")}
    with tempfile.NamedTemporaryFile() as log:
        leader = subprocess.Popen(
            command,
            env={**inherited, **(env or {})},
            cwd=ROOT,
            stdout=log,
            stderr=log,
        )
        family = Family(leader, Path(log.name))
        try:
            yield family
        finally:
            family.kill()
