"""`docmap hook`. Whatever goes wrong, it prints nothing and exits 0, so the agent goes on."""

import contextlib
import gc
import json
import os
import sys
from typing import Any

from docmap.scan.formats import format_of
from docmap.steer.events import added_context, event_from, refusal

_MAX_INPUT = 5_000_000  # bytes


def main() -> None:
    gc.disable()  # it is over in milliseconds
    run(root=None, is_flat="--flat" in sys.argv)
    os._exit(0)


def run(root: str | None, is_flat: bool) -> None:
    with contextlib.suppress(BaseException):  # a panic in tantivy is no `Exception`
        if answer := _answer(json.loads(sys.stdin.buffer.read(_MAX_INPUT)), root, is_flat):
            print(json.dumps(answer), flush=True)


def _answer(sent: dict[str, Any], root: str | None, is_flat: bool) -> dict[str, Any] | None:
    if (event := event_from(sent)) is None:
        return None
    files = [path for path in event.whole_reads if format_of(path) and os.path.isfile(path)]
    if not (event.prompt or files):
        return None
    from docmap.steer.steering import on_prompt, on_whole_reads

    if event.prompt:
        text = on_prompt(event, root)
        return added_context(event, text) if text else None
    text = on_whole_reads(event, files, root)
    return refusal(event, text, is_flat) if text else None
