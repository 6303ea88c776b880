"""Where things lie in a Markdown file, for code that writes one or loads it as agents do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.scan.markdown.blocks import Leaf, parse_blocks
from docmap.scan.markdown.frontmatter import read_front_matter

START = "<!-- docmap:start -->"
END = "<!-- docmap:end -->"

_IMPORT = re.compile(r"`[^`]*`|(?<!\S)@((?:\\ |[^\s`])+)")
_BLOCK_COMMENT = re.compile(r"(?ms)^(```|~~~).*?^\1|^ {0,3}<!--.*?-->[ \t]*\n?")


class Layout(NamedTuple):
    """Lines count from 0."""

    top: int  # the first line under the front matter and the title
    shell: range | None  # the lines of docmap's own block, with its markers


def layout_of(text: str) -> Layout:
    """`text` has LF line ends."""
    lines = text.split("\n")
    top, leaves = leaves_of(lines)
    first = leaves[0] if leaves else None
    if (
        first
        and first.level == 1
        and not "".join(lines[top : first.start]).strip()
        and not lines[first.start].lstrip().startswith((">", "-", "*", "+", "1"))
    ):
        last = len(lines) - 1 if text.endswith("\n") else len(lines)
        top = next((n for n in range(first.end, last) if lines[n].strip()), last)
    return Layout(top, find_shell(lines, leaves))


def find_shell(lines: list[str], leaves: list[Leaf]) -> range | None:
    """Markers that are shown in code are examples."""
    marked = [
        n for n, line in enumerate(lines) if "docmap:" in line and line.strip() in (START, END)
    ]
    code = lines_of_code(leaves) if marked else set()
    if not (found := [number for number in marked if number not in code]):
        return None
    if [lines[number].strip() for number in found] != [START, END]:
        seen = ", ".join(f"{lines[number].strip()} on line {number + 1}" for number in found[:4])
        raise DocmapError(f"broken markers ({seen}). Leave one start and then one end, or neither.")
    return range(found[0], found[1] + 1)


def lines_of_code(leaves: list[Leaf]) -> set[int]:
    """The numbers of the lines inside code blocks, not counting their fences."""
    code = [leaf for leaf in leaves if leaf.kind == "code"]
    return {n for leaf in code for n in range(leaf.start + (leaf.info is not None), leaf.end)}


def imports(text: str) -> Iterator[str]:
    """The files that an agent would load for the `@path` mentions outside code and comments."""
    if re.search(r"(?<!\S)@", text):
        for paragraph in prose_of(text):
            yield from (path.replace("\\ ", " ") for path in _IMPORT.findall(paragraph) if path)


def prose_of(text: str) -> list[str]:
    """The blocks that are neither code nor comments."""
    _, leaves = leaves_of(text.split("\n"))
    return [x.text for x in leaves if x.kind != "code" and not x.text.lstrip().startswith("<!--")]


def without_block_comments(text: str) -> str:
    """The text as Claude Code sends it: without comments that stand on lines of their own."""
    return _BLOCK_COMMENT.sub(lambda match: match[0] if match[1] else "", text)


def leaves_of(lines: list[str]) -> tuple[int, list[Leaf]]:
    """The length of the front matter, and the leaves under it."""
    skipped = read_front_matter(lines).length
    return skipped, parse_blocks("\n" * skipped + "\n".join(lines[skipped:]) + "\n").leaves
