"""Telling from a `stat` alone that a file or folder has not changed."""

import os
import time

MISSING = -1  # no hash has this value
UNSETTLED = 0

_SECOND = 10**9
CLOCK_TICK = 20_000_000  # file systems that keep nanoseconds still read a clock this coarse


def stamp(path: str) -> int:
    try:
        return _stamp_of(os.stat(path))
    except OSError:
        return MISSING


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
    tick = (
        CLOCK_TICK if status.st_mtime_ns % _SECOND or status.st_ctime_ns % _SECOND else 2 * _SECOND
    )
    age = min(abs(now - status.st_mtime_ns), abs(now - status.st_ctime_ns))
    return UNSETTLED if age < tick else _stamp_of(status)
