"""The uses of prometheus-client's private parts."""

import inspect
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from prometheus_client import Histogram, values
from prometheus_client.mmap_dict import MmapedDict

from nextmove.api.scratch import make_private_folder

_FILES: dict[str, MmapedDict] = (
    inspect.getclosurevars(values.ValueClass.close_all_files).nonlocals["files"]
    if values.ValueClass._multiprocess
    else {}
)


def observe_all(histogram: Histogram, observed: Sequence[float]) -> None:
    """`observe` for many values at once. prometheus-client takes a lock or two for each."""
    bounds = histogram._upper_bounds
    counts = np.bincount(np.searchsorted(bounds, observed), minlength=len(bounds))
    for bucket, count in zip(histogram._buckets, counts.tolist(), strict=True):
        if count:
            bucket.inc(count)
    histogram._sum.inc(sum(observed))


def restore_files() -> None:
    """Write again, with their counts, any of this process's files that have been removed."""
    for file in _FILES.values():
        if not (path := Path(file._fname)).exists():
            make_private_folder(path.parent)
            path.with_suffix(".new").write_bytes(file._m)
            path.with_suffix(".new").replace(path)
            file.close()
            MmapedDict.__init__(file, str(path))
