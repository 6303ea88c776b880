"""Preparing many files on all cores.

Workers are plain subprocesses. `multiprocessing` would either fork a process that has threads,
or run the caller's script again.
"""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO

from docmap.errors import DocmapError
from docmap.index.records import Job, Prepared

_BYTES_PER_WORKER = 400_000  # less than this is done before a worker has started
_MAX_WORKERS = 6  # beyond that, the one writer is the limit
_BACKLOG = 32  # results that may wait for the writer


@contextlib.contextmanager
def preparing(root: str, jobs: list[Job]) -> Iterator[Iterator[Prepared]]:
    """Start on the files at once. The results come in any order."""
    total_size = sum(job.size for job in jobs)
    count = min(
        os.process_cpu_count() or 1, _MAX_WORKERS, total_size // _BYTES_PER_WORKER, len(jobs)
    )
    if not (count and sys.executable):
        yield _prepare_here(root, jobs)
        return
    jobs = sorted(jobs, key=lambda job: -job.size)
    results: queue.Queue[Prepared | None] = queue.Queue(_BACKLOG)
    # -P keeps the current folder, which may be anybody's repo, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    workers, threads = [], []
    try:
        for number in range(count):
            pipe = subprocess.PIPE
            worker = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True
            )
            workers.append(worker)
            arguments = (worker.stdin, worker.stdout, (root, jobs[number::count]), results)
            threads.append(threading.Thread(target=_converse, args=arguments, daemon=True))
            threads[-1].start()
        yield _collect(results, count, len(jobs))
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        while any(thread.is_alive() for thread in threads):  # they may be waiting for room
            with contextlib.suppress(queue.Empty):
                results.get(timeout=0.001)


def _prepare_here(root: str, jobs: list[Job]) -> Iterator[Prepared]:
    for job in jobs:
        from docmap.index.prepare import prepare  # with no jobs, nothing need be loaded

        yield from prepare(root, job)


def _collect(
    results: queue.Queue[Prepared | None], running: int, expected: int
) -> Iterator[Prepared]:
    while expected and running:
        if result := results.get():
            if not result.is_partial:
                expected -= 1
            yield result
        else:
            running -= 1
    if expected:
        raise DocmapError("an indexing process died. Check free memory, then try again.")


def _converse(
    stdin: IO[bytes], stdout: IO[bytes], job: object, results: queue.Queue[Prepared | None]
) -> None:
    try:
        with stdin:
            pickle.dump(job, stdin)
        with stdout:
            while True:
                results.put(pickle.load(stdout))
    except EOFError, OSError, pickle.UnpicklingError:
        results.put(None)


def _work() -> None:
    gc.set_threshold(50_000)  # almost all that is allocated here is freed without its help
    root, jobs = pickle.load(sys.stdin.buffer)
    try:
        for file in _prepare_here(root, jobs):
            pickle.dump(file, sys.stdout.buffer)
        sys.stdout.flush()
    except BrokenPipeError:  # the parent is gone
        os._exit(1)


if __name__ == "__main__":
    _work()
