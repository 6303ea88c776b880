"""Telling from a `stat` alone that a file or folder has not changed."""

import os
import time
from collections.abc import Iterator

MISSING = -1  # no hash has this value
UNSETTLED = 0  # never matches, so the path is looked at again

_SECOND = 10**9
CLOCK_TICK = 20_000_000  # file systems that keep nanoseconds still read a clock this coarse


def stamp(path: str) -> int:
    try:
        return _stamp_of(os.stat(path))
    except OSError:
        return MISSING


def changed(root: str, stamps: dict[str, int]) -> Iterator[str]:
    """The paths that no longer have those stamps."""
    prefix = os.path.join(root, "")
    for path, recorded in stamps.items():
        # Only on Windows, and for a file on another drive, is a path here absolute.
        if stamp(path if path[1:2] == ":" and os.path.isabs(path) else prefix + path) != recorded:
            yield path


def _stamp_of(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def settled_stamp(path: str) -> int:
    """The stamp to record before reading `path`.

    A second write within the same tick of the clock would leave the stamp as it is. So a path
    written just now gets one that never matches, and is looked at again next time.
    """
    now = time.time_ns()
    try:
        status = os.stat(path)
    except OSError:
        return MISSING
    # On Windows `st_ctime` is the time of creation, which says nothing of how writes are timed.
    last_change = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    is_precise = status.st_mtime_ns % _SECOND or last_change % _SECOND
    tick = CLOCK_TICK if is_precise else 2 * _SECOND
    age = min(abs(now - status.st_mtime_ns), abs(now - last_change))
    return UNSETTLED if age < tick else _stamp_of(status)
