"""Timing commands and MCP calls side by side."""

import contextlib
import json
import subprocess
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

import psutil

Job = Callable[[int], object]  # given the number of the round


def race(jobs: dict[str, Job], rounds: int, before: Job | None = None) -> dict[str, float]:
    """Median seconds. The jobs take turns, so that a busy moment slows them all."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for number in range(rounds):
        if before:
            before(number)
        for name, job in jobs.items():
            start = time.perf_counter()
            job(number)
            times[name].append(time.perf_counter() - start)
    return {name: median(taken) for name, taken in times.items()}


def run(*command: object, given: str = "") -> None:
    """Exit status 1 is a search that found nothing, or a check that found something."""
    done = subprocess.run(list(map(str, command)), capture_output=True, input=given.encode())
    if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
        raise SystemExit(f"{command} failed: {done.stderr.decode(errors='replace')}")


def peak_megabytes(*command: object) -> float:
    """Resident memory of a command and its children together, sampled."""
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(
                peak,
                sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]),
            )
        time.sleep(0.01)
    return peak / 1e6


class McpClient:
    """As thin as can be, so that the time is the server's."""

    def __init__(self, command: Sequence[object]) -> None:
        pipe = subprocess.PIPE
        self._server = subprocess.Popen(
            list(map(str, command)), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self._calls = 0
        client = {"name": "bench", "version": "0"}
        self._request(
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> None:
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise SystemExit(f"{tool} failed: {result}")

    def close(self) -> None:
        self._server.communicate(timeout=30)

    def _request(self, method: str, params: dict[str, Any]) -> Any:
        self._calls += 1
        self._send({"id": self._calls, "method": method, "params": params})
        assert self._server.stdout
        while (message := json.loads(self._server.stdout.readline())).get("id") != self._calls:
            pass
        return message["result"]

    def _send(self, message: dict[str, Any]) -> None:
        assert self._server.stdin
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()
