"""Keeping a long-running process's memory from creeping up."""

import contextlib
import ctypes

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """glibc gives threads heaps of their own and keeps them, and each commit has new threads."""
    with contextlib.suppress(AttributeError, OSError, TypeError):  # it is another C library
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
