"""One asset, cut down to any size: its card, then each section's leading lines."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from docmap.index.records import Source
from docmap.refs import section_ref
from docmap.scan.shapes import CODE, blocks
from docmap.tokens import count_tokens


class _Line(NamedTuple):
    turn: int  # sections take turns to get another line
    section: int
    text: str


class Digest:
    def __init__(self, source: Source) -> None:
        asset = source.asset
        self.size = asset.tokens
        self._path = asset.path
        self._card = f"{asset.path}: {asset.title}"
        self._lines = [_Line(-1, -1, f" - {asset.summary}" if asset.summary else "")]
        for number, section in enumerate(source.sections):
            span = slice(section.line - 1, section.end_line)
            texts = [
                "    " + text if kind == CODE else text
                for _, kind, block in blocks(source.lines[span], source.shape[span])
                for text in block.split("\n")
                if text.strip() and not text.startswith(("!!! ", "??? ", "=== ", ":::"))
            ]
            if texts:
                spelled = section.anchor_spells_title
                ref = section_ref("", section.anchor, section.line)
                texts[0] = (
                    f"[{ref}]{'' if spelled else ' ' + section.title}".rstrip() + f"\n{texts[0]}"
                )
            self._lines += [_Line(turn, number, text) for turn, text in enumerate(texts)]
        self._lines.sort()
        self._costs = list(accumulate(count_tokens(line.text + "\n") for line in self._lines))

    def at(self, share: float) -> tuple[str, str]:
        """The card and the text, in about `share` of the asset's size."""
        count = (
            len(self._lines)
            if share >= 1
            else bisect_right(self._costs, self.size * share - count_tokens(self._card))
        )
        body = [line.text for line in sorted(self._lines[1:count], key=lambda line: line.section)]
        return self._card + (self._lines[0].text if count else ""), (
            "\n".join([f"== {self._path}", *body]) if body else ""
        )
