"""Putting text into an instruction file and taking it out, leaving every other byte alone."""

import os

from docmap.errors import DocmapError
from docmap.filenames import resolve_inside
from docmap.layers.shell.review import typed_lines
from docmap.scan.kinds import may_be_written
from docmap.scan.markdown.layout import layout_of
from docmap.textfile import Decoded, lines_with_ends, unix_newlines


def shell_path(root: str, configured: str) -> str:
    """The file that the shell really goes into. A cloned repo must not aim it at anything else."""
    path = resolve_inside(root, configured)
    if path is None:
        raise DocmapError(
            f"{configured} leads outside the root. Set `shell:` in docmap.yaml to a file inside it."
        )
    if not may_be_written(path) or os.path.isdir(os.path.join(root, path)):
        raise DocmapError(f"{path} is not a Markdown file. Set `shell:` in docmap.yaml to one.")
    return path


def current_block(text: str) -> tuple[int, str]:
    """The line where a file's block starts, and the block; which is empty if it has none."""
    layout = layout_of(text := unix_newlines(text))
    if layout.shell is None:
        return layout.top + 1, ""
    lines = text.split("\n")[layout.shell.start : layout.shell.stop]
    return layout.shell.start + 1, "\n".join(lines).strip()


def with_block(file: Decoded, block: str) -> str:
    """Text that somebody typed into the old block is kept, right under the new one."""
    span = layout_of(unix_newlines(file.text)).shell
    if span is None:
        return with_text_at_top(file, block)
    lines = lines_with_ends(file.text)
    old = "".join(lines[span.start : span.stop])
    if typed := typed_lines(unix_newlines(old).strip()):
        block = "\n".join([block, "", *typed])
    ending = old[len(old.rstrip("\r\n")) :]
    return "".join(
        [*lines[: span.start], block.replace("\n", file.newline), ending, *lines[span.stop :]]
    )


def without_block(file: Decoded) -> str:
    """The reverse of `with_block`. Here too, what somebody typed into the block is kept."""
    span = layout_of(unix_newlines(file.text)).shell
    if span is None:
        return file.text
    lines = lines_with_ends(file.text)
    if typed := typed_lines(unix_newlines("".join(lines[span.start : span.stop])).strip()):
        kept = [line + file.newline for line in typed]
        return "".join([*lines[: span.start], *kept, *lines[span.stop :]])
    return _without_lines(file, span)


def with_text_at_top(file: Decoded, text: str) -> str:
    """Under the front matter and the title, since one agent silently cuts off the end."""
    lines, top = lines_with_ends(file.text), layout_of(unix_newlines(file.text)).top
    above, below = "".join(lines[:top]), "".join(lines[top:])
    if above and not above.endswith(("\n", "\r")):
        return above + f"\n{text}".replace("\n", file.newline)
    gap = "\n\n" if below else "\n"
    return above + (text + gap).replace("\n", file.newline) + below


def without_line(file: Decoded, text: str) -> str:
    """The reverse of `with_text_at_top`, for one line of text."""
    stripped = [line.rstrip("\r\n") for line in lines_with_ends(file.text)]
    if text not in stripped:
        return file.text
    return _without_lines(file, range(number := stripped.index(text), number + 1))


def _without_lines(file: Decoded, span: range) -> str:
    lines = lines_with_ends(file.text)
    above, below = "".join(lines[: span.start]), "".join(lines[span.stop :])
    if not lines[span.stop - 1].endswith(("\n", "\r")):
        return above.removesuffix(file.newline)
    return above + below.removeprefix(file.newline)
