"""A Markdown file as a tree of parts that can be moved whole. Lines count from 0."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from docmap.scan.markdown.blocks import Leaf
from docmap.scan.markdown.layout import leaves_of, lines_of_code

# The first five hold other parts. A "lead" is a paragraph with the list or code that it brings in.
PartKind = Literal[
    "file", "section", "tag", "lead", "list", "text", "item", "code", "table", "fixed"
]

_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>\s*")
_MANAGED = re.compile(r"(?i)<!--.{0,80}?(?<![a-z])(?:(begin|start)|end)(?![a-z]).{0,80}-->\s*")
_BOLD_OPENING = re.compile(r"\*\*([^*]{2,80})\*\*")
_MAX_TAG_DEPTH = 20
_LONG_PARAGRAPH = 1500  # characters


@dataclass(eq=False)
class Part:
    kind: PartKind
    start: int
    end: int  # the line after it and after the blank lines under it
    text: str = ""  # its own, without that of its children
    title: str = ""
    level: int = 0  # a section's
    children: list[Part] = field(default_factory=list)
    is_numbered: bool = False  # an item, or a list
    closing: int = 0  # how many lines at its end close it

    @property
    def head(self) -> range:
        """Its lines before its first child."""
        return range(self.start, self.children[0].start if self.children else self.end)

    @property
    def foot(self) -> range:
        return range(self.end - self.closing, self.end) if self.children else range(0)

    def walk(self) -> Iterator[Part]:
        yield self
        for child in self.children:
            yield from child.walk()


def parts_of(text: str) -> Part:
    """`text` has LF line ends. Each line lies in the head or the foot of exactly one part."""
    lines = text.removesuffix("\n").split("\n")
    code = lines_of_code(leaves_of(lines)[1])
    managed = _managed_blocks(lines, code)
    hidden = {number for span in managed for number in span}
    tags = _tag_pairs(lines, code | hidden)
    blanked = hidden | tags.keys() | set(tags.values())
    _, leaves = leaves_of(["" if n in blanked else line for n, line in enumerate(lines)])

    flat = {part.start: part for part in _blocks(leaves, lines)}
    flat |= {span.start: Part("fixed", span.start, 0) for span in managed}
    flat |= {number: Part("tag", number, 0) for number in (*tags, *tags.values())}
    starts = sorted(flat)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        flat[start].end = end
    root = _nested([flat[start] for start in starts], tags, lines)
    for part in list(root.walk()):
        if part.kind in ("file", "section", "tag"):
            part.children = _with_leads(_with_lists(part.children))
    return root


def _managed_blocks(lines: list[str], code: set[int]) -> list[range]:
    """What lies between two comments that some tool owns, as docmap owns its shell."""
    spans, start = [], None
    for number, line in enumerate(lines):
        if number not in code and (marker := _MANAGED.fullmatch(line.strip())):
            if marker[1] and start is None:
                start = number
            elif not marker[1] and start is not None:
                spans.append(range(start, number + 1))
                start = None
    return spans


def _tag_pairs(lines: list[str], skipped: set[int]) -> dict[int, int]:
    """From the line of each tag that stands alone to the line that closes it."""
    pairs: dict[int, int] = {}
    opened: list[tuple[str, int]] = []
    for number, line in enumerate(lines):
        if number in skipped or not (tag := _TAG.fullmatch(line)):
            continue
        if not tag[1]:
            opened = [*opened[1 - _MAX_TAG_DEPTH :], (tag[2], number)]
        elif any(name == tag[2] for name, _ in opened):
            while (last := opened.pop())[0] != tag[2]:
                pass
            pairs[last[1]] = number
    return pairs


def _blocks(leaves: list[Leaf], lines: list[str]) -> Iterator[Part]:
    """The blocks at the top level, and each item of a list there."""
    block = None
    for leaf in leaves:
        is_item = leaf.marker[:1].strip() != "" and not leaf.marker.startswith("[")
        if block and leaf.continues and not is_item:
            block.text += f"\n\n{leaf.text}" if leaf.kind != "code" else ""
            continue
        if leaf.kind == "paragraph" and not is_item and _is_a_line_a_thought(leaf.text):
            block = None
            for number, line in enumerate(leaf.text.split("\n"), leaf.start):
                yield Part("text", number, 0, line)
            continue
        block = Part("item" if is_item else "text", leaf.start, 0, leaf.text)
        block.is_numbered = leaf.marker[:1].isdigit()
        if leaf.level and not is_item and not lines[leaf.start].lstrip().startswith(">"):
            block.kind, block.title, block.level = "section", leaf.text, leaf.level
        elif leaf.text.lstrip().startswith("<!--") and leaf.text.rstrip().endswith("-->"):
            block.kind = "fixed"
        elif leaf.kind in ("code", "table") and not is_item:
            block.kind = "code" if leaf.kind == "code" else "table"
        elif bold := _BOLD_OPENING.match(leaf.text):
            block.title = bold[1].strip(" :：.")
        yield block


def _is_a_line_a_thought(paragraph: str) -> bool:
    """As in a file that was typed without blank lines, and not in wrapped prose."""
    lines = paragraph.split("\n")
    run_on = sum(
        line[:1].islower() and above[-1:] not in ".。!?" for above, line in pairwise(lines)
    )
    ended = sum(
        line.rstrip().endswith(tuple(".。!！?？:：;；")) or line[:1].isupper() for line in lines
    )
    return len(paragraph) > _LONG_PARAGRAPH and run_on < len(lines) / 5 and ended > len(lines) / 2


def _nested(flat: list[Part], tags: dict[int, int], lines: list[str]) -> Part:
    """Headings within a tag start afresh, whatever their level."""
    stack = [Part("file", 0, len(lines))]
    closings = set(tags.values())
    for part in flat:
        if part.start in closings:
            while stack[-1].kind == "section":
                stack.pop()
            stack[-1].closing = part.end - part.start
        while part.level and stack[-1].level >= part.level:
            stack.pop()
        for above in stack[1:]:
            above.end = part.end
        if part.start in closings:
            stack.pop()
            continue
        stack[-1].children.append(part)
        if part.kind == "tag" and (tag := _TAG.match(lines[part.start])):
            part.title = re.sub("[_-]", " ", tag[2])
        if part.kind in ("section", "tag"):
            stack.append(part)
    return stack[0]


def _with_lists(parts: list[Part]) -> list[Part]:
    grouped: list[Part] = []
    for part in parts:
        if part.kind == "item" and not (grouped and grouped[-1].kind == "list"):
            grouped.append(Part("list", part.start, part.end, is_numbered=part.is_numbered))
        is_under_item = part.kind == "code" and grouped and grouped[-1].kind == "list"
        if part.kind == "item" or is_under_item:
            grouped[-1].children.append(part)
            grouped[-1].end = part.end
        else:
            grouped.append(part)
    for group in grouped:
        if group.kind == "list":
            group.children = _with_leads(group.children)
    return grouped


def _with_leads(parts: list[Part]) -> list[Part]:
    grouped: list[Part] = []
    for part in parts:
        last = grouped[-1] if grouped else None
        if last and last.kind in ("text", "item") and _brings_in(last, part):
            last.kind, last.children, last.end = "lead", [part], part.end
        else:
            grouped.append(part)
    return grouped


def _brings_in(text: Part, part: Part) -> bool:
    is_open = text.text.rstrip("* ").endswith((":", "：")) or text.text.strip("*") == text.title
    return part.kind == "code" or (is_open and part.kind in ("list", "table"))
