"""Going through a tree of any depth. Before Python 3.12, `os.walk` and `rglob` recurse."""

import os
from collections.abc import Callable, Iterator


def walk(
    root: os.PathLike[str] | str, onerror: Callable[[OSError], object] | None = None
) -> Iterator[tuple[str, list[str], list[str]]]:
    """As `os.walk`: top down, following no link, and heeding changes to the list of folders."""
    left = [os.fspath(root)]
    while left:
        # The first step of a walk reads one folder, and does not descend.
        if step := next(os.walk(left.pop(), onerror=onerror), None):
            yield step
            below = (os.path.join(step[0], name) for name in reversed(step[1]))
            left += (path for path in below if not os.path.islink(path))
