"""How long to wait before trying again."""

import random

_MOST_DOUBLINGS = 30  # Far past any `longest`, and far from overflow.


def backoff(failures: int, *, longest: float, first: float = 0.5, jitter: bool = False) -> float:
    """Seconds to wait after so many failures in a row: `first` after one, then doubling.

    `jitter` shortens it by up to half, so that clients of one server do not all return at once.
    """
    wait = min(longest, first * (1 << min(max(0, failures - 1), _MOST_DOUBLINGS)))
    return wait * random.uniform(0.5, 1) if jitter else wait
