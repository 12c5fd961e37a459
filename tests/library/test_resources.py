import pytest

from nextmove.errors import NextmoveError
from nextmove.resources import allowed_cpus, check_memory, default_workers


@pytest.mark.parametrize(
    ("files", "cpus", "workers"),
    [
        ({}, 16, 8),
        ({"cpu.max": "max 100000", "memory.max": "max"}, 16, 8),
        ({"cpu.max": "350000 100000"}, 3, 3),
        ({"cpu.max": "50000 100000"}, 1, 1),
        ({"cpu.max": "6400000 100000"}, 16, 8),
        ({"memory.max": str(2 << 30)}, 16, 2),
        ({"memory/memory.limit_in_bytes": str(1 << 29)}, 16, 1),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16, 8),
    ],
)
def test_workers_follow_the_containers_limits(tmp_path, monkeypatch, files, cpus, workers):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert (allowed_cpus(tmp_path), default_workers(tmp_path)) == (cpus, workers)


def test_more_workers_than_the_containers_memory_can_hold_are_refused(tmp_path):
    (tmp_path / "memory.max").write_text(f"{512 << 20}\n")
    check_memory(1, tmp_path)
    with pytest.raises(NextmoveError, match=r"WORKERS=2, the container allows 512 MiB, .* 700 MiB"):
        check_memory(2, tmp_path)
