"""What the commands share: the root, and printing."""

import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from docmap.api import DocMap
from docmap.config import find_root
from docmap.errors import DocmapError

_Command = TypeVar("_Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def budget_option(default: int) -> Callable[[_Command], _Command]:
    return click.option(
        "--budget", type=int, metavar="TOKENS", help=f"The most to print (default: {default})."
    )


def open_docs() -> DocMap:
    root = click.get_current_context().find_root().params["root"] or find_root(os.getcwd())
    if not os.path.isdir(root):
        raise DocmapError(f"{root} is not a folder. Give -C the repo's root.")
    return DocMap(root)


def prepare_streams() -> None:
    """Programs get UTF-8. A terminal keeps its encoding, and escapes what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def say(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say_json(value: object) -> None:
    say(json.dumps(plain(value), ensure_ascii=False, indent=2))


def warn(message: str) -> None:
    print("docmap:", " ".join(message.splitlines()), file=sys.stderr)


def plain(value: Any) -> Any:
    """Records as JSON objects."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value
