"""Failures, and how GitHub Actions is told of them."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from docmap.escaping import without_controls
from docmap.filenames import relative_to

_SUMMARY_CHARACTERS = 200_000  # GitHub drops a summary over 1 MiB


class Failure(NamedTuple):
    file: str
    line: int
    kind: str
    message: str
    subject: str = ""  # what it is about, such as a link's target
    fix: str = ""  # what `check --fix` would write in its place
    amount: int = 1  # for a floor, its characters without the shell

    def __str__(self) -> str:
        return without_controls(" ".join(f"{self.file}:{self.line}: {self.message}".splitlines()))


def annotations(failures: list[Failure], level: str) -> Iterator[str]:
    workspace = os.path.realpath(os.environ.get("GITHUB_WORKSPACE", "."))
    for failure in failures:
        file = relative_to(workspace, os.path.realpath(failure.file)).replace(os.sep, "/")
        place = f"file={_escaped(file, ':,')},line={failure.line},title=docmap {failure.kind}"
        yield f"::{level} {place}::{_escaped(failure.message)}"


def append_step_summary(title: str, passed: bool, text: str) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        # In a fence that no query can close, nothing is Markdown or HTML.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        heading = f"### {title}: {'passed' if passed else 'failed'}"
        with open(path, "a", encoding="utf-8") as summary:
            print(heading, "", fence, text[:_SUMMARY_CHARACTERS], fence, sep="\n", file=summary)


def _escaped(text: str, also: str = "") -> str:
    text = re.sub(f"[%\r\n{also}]", lambda special: f"%{ord(special[0]):02X}", text)
    return without_controls(text)
