"""How many processor cores there are to work with."""

import math
import os
from pathlib import Path


def usable_cores() -> int:
    """The cores that we may run on, or a container's CPU quota if that is less."""
    cores = len(os.sched_getaffinity(0))
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return min(cores, math.ceil(int(quota) / int(period)))
    except (OSError, ValueError):
        return cores
