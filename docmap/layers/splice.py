"""Putting the shell into an instruction file, and leaving every other byte alone."""

import os
import re

from docmap.errors import DocmapError
from docmap.scan.kinds import is_asset
from docmap.scan.markers import find_block
from docmap.textfile import Decoded, resolve_inside, unix_newlines


def shell_path(root: str, configured: str) -> str:
    """The file that the shell really goes into. A cloned repo must not aim it at anything else."""
    path = resolve_inside(root, configured)
    if path is None:
        raise DocmapError(
            f"{configured} leads outside the root. Set `shell:` in docmap.yaml to a file inside it."
        )
    if (
        not is_asset(path)
        or ".git" in path.lower().split("/")
        or os.path.isdir(os.path.join(root, path))
    ):
        raise DocmapError(f"{path} is not a Markdown file. Set `shell:` in docmap.yaml to one.")
    return path


def current_block(text: str) -> tuple[int, str]:
    """The line where a file's block starts, and the block; which is empty if it has none."""
    lines, span, top = _layout(text)
    if span is None:
        return top + 1, ""
    return span.start + 1, unix_newlines("".join(lines[span.start : span.stop])).strip()


def with_block(file: Decoded, block: str) -> str:
    lines, span, top = _layout(file.text)
    if span is not None:
        old = "".join(lines[span.start : span.stop])
        if unix_newlines(old).strip() == block:  # whatever its line ends
            return file.text
        ending = old[len(old.rstrip("\r\n")) :]
        return "".join(
            [*lines[: span.start], block.replace("\n", file.newline), ending, *lines[span.stop :]]
        )
    above, below = "".join(lines[:top]), "".join(lines[top:])
    if above and not above.endswith(("\n", "\r")):
        return above + f"\n{block}".replace("\n", file.newline)
    return above + (block + "\n" * (1 + bool(below))).replace("\n", file.newline) + below


def without_block(file: Decoded) -> str:
    """The reverse of `with_block`."""
    lines, span, _ = _layout(file.text)
    if span is None:
        return file.text
    above, below = "".join(lines[: span.start]), "".join(lines[span.stop :])
    if not lines[span.stop - 1].endswith(("\n", "\r")):
        return above.removesuffix(file.newline)
    return above + below.removeprefix(file.newline)


def _layout(text: str) -> tuple[list[str], range | None, int]:
    """The lines with their ends, those of the block, and where a new block would go."""
    from docmap.scan.document import parse_document

    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    document = parse_document(unix_newlines(text))
    # Near the top, since one agent silently cuts off the end: under the front matter and title.
    top = document.front_matter.length
    opening = re.match(" *h+ *", document.shape[top:])
    if (
        opening
        and document.headings[0].level == 1
        and lines[document.headings[0].line - 1][0] not in "<>-*"
    ):
        second = [heading.line - 1 for heading in document.headings[1:2]]
        top = min([top + opening.end(), *second])
    return lines, find_block(document.lines, document.shape), top
