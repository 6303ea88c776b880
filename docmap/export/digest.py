"""One asset, cut down to any size: its card, then each section's leading lines."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from docmap.refs import section_ref
from docmap.scan.document import Block, Document
from docmap.tokens import count_tokens


class _Line(NamedTuple):
    turn: int  # sections take turns to get another line
    section: int
    text: str


class Digest:
    def __init__(self, document: Document) -> None:
        asset = document.outline.asset
        self.size = asset.tokens
        self._path = asset.path
        self._card = f"{asset.path}: {asset.title}"
        self._lines = [_Line(-1, -1, f" - {asset.summary}" if asset.summary else "")]
        for number, section in enumerate(document.outline.sections):
            if texts := list(_texts(document.blocks[section.row])):
                heading = f"[{section_ref('', section.anchor, section.line)}]"
                if section.title and not section.anchor_spells_title:
                    heading += f" {section.title}"
                texts[0] = f"{heading}\n{texts[0]}"
            self._lines += [_Line(turn, number, text) for turn, text in enumerate(texts)]
        self._lines.sort()
        self._card_cost = count_tokens(self._card)
        self._costs = [0]  # of the first so many lines, counted only as far as they are wanted

    def at(self, share: float) -> tuple[str, str]:
        """The card and the text, in about `share` of the asset's size."""
        count = len(self._lines)
        if share < 1:
            count = self._lines_within(self.size * share - self._card_cost)
        card = self._card + self._lines[0].text if count else self._card
        body = [line.text for line in sorted(self._lines[1:count], key=lambda line: line.section)]
        return card, "\n".join([f"== {self._path}", *body]) if body else ""

    def _lines_within(self, tokens: float) -> int:
        costs = self._costs
        while costs[-1] <= tokens and len(costs) <= len(self._lines):
            costs.append(costs[-1] + count_tokens(self._lines[len(costs) - 1].text + "\n"))
        return max(0, bisect_right(costs, tokens) - 1)


def _texts(blocks: list[Block]) -> Iterator[str]:
    columns = ""
    for block in blocks:
        if block.columns and not (block.continues and block.columns == columns):
            yield block.columns
        columns, indent = block.columns, "    " if block.kind == "code" else ""
        yield from (indent + statement.text for statement in block.statements)
