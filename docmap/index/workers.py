"""Preparing many files on all cores.

Workers are plain subprocesses. `multiprocessing` would either fork a process that has threads,
or run the caller's script again.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO

from docmap.errors import DocmapError
from docmap.index.documents import Prepared, prepare

_BYTES_PER_WORKER = 1_000_000  # less than this is done before a worker has started
_MAX_WORKERS = 6  # beyond that, the one writer is the limit
_BACKLOG = 256


def prepare_all(root: str, sizes: dict[str, int]) -> Iterator[Prepared]:
    """Start on the files at once; the results come in any order."""
    count = min(os.cpu_count() or 1, _MAX_WORKERS, sum(sizes.values()) // _BYTES_PER_WORKER)
    if count < 2 or not sys.executable:
        return (prepare(root, path) for path in sizes)
    paths = sorted(sizes, key=sizes.__getitem__, reverse=True)
    return _collect(root, [paths[number::count] for number in range(count)])


def _collect(root: str, shares: list[list[str]]) -> Iterator[Prepared]:
    results: queue.Queue[Prepared | None] = queue.Queue(_BACKLOG)
    # -P keeps the current folder, which may be anybody's repo, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    workers = [
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        for _ in shares
    ]
    running = len(workers)
    for worker, share in zip(workers, shares, strict=True):
        arguments = (worker.stdin, worker.stdout, (root, share), results)
        threading.Thread(target=_converse, args=arguments, daemon=True).start()
    try:
        while running:
            if result := results.get():
                yield result
            else:
                running -= 1
        if any(worker.wait() for worker in workers):
            raise DocmapError("an indexing process died. Check free memory, then try again.")
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        while running:  # let the threads finish
            running -= results.get() is None


def _converse(
    stdin: IO[bytes], stdout: IO[bytes], job: object, results: "queue.Queue[Prepared | None]"
) -> None:
    try:
        with stdin:
            pickle.dump(job, stdin)
        with stdout:
            while True:
                results.put(pickle.load(stdout))
    except (EOFError, OSError, pickle.UnpicklingError):
        results.put(None)


def _work() -> None:
    root, paths = pickle.load(sys.stdin.buffer)
    try:
        for path in paths:
            pickle.dump(prepare(root, path), sys.stdout.buffer)
        sys.stdout.flush()
    except BrokenPipeError:  # the parent is gone
        os._exit(1)


if __name__ == "__main__":
    _work()
