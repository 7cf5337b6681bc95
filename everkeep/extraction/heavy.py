"""The heavy worker, which runs neural models. A vault has one alive at a time, across all its processes."""

import re
from contextlib import suppress
from math import inf
from pathlib import Path

from everkeep.settings import MB
from everkeep.workers import WorkerPool

HEAVY_MEMORY_MB = 600
_IDLE_S = 3
"""Long enough to keep the models from one job to the next. Others get their turn after it."""
_SERVER_MB = 250


def heavy_pool(cache: Path, *, background: bool) -> WorkerPool:
    """Its `run` raises WorkerBusyError while another heavy pool of the vault has a worker."""
    return WorkerPool(
        memory_mb=HEAVY_MEMORY_MB, background=background, idle_s=_IDLE_S, lock=cache / "heavy.lock"
    )


def spare_memory_mb(root: Path = Path("/")) -> float:
    """What the machine and a container leave for a heavy worker. Infinite if there is no telling."""
    spare = [inf]
    with suppress(OSError):
        spare += (
            int(kb) // 1024 for kb in re.findall(r"MemAvailable: *(\d+)", (root / "proc/meminfo").read_text())
        )
    with suppress(OSError, ValueError):  # With no limit, it says "max".
        spare.append(int((root / "sys/fs/cgroup/memory.max").read_text()) // MB - _SERVER_MB)
    return min(spare)
