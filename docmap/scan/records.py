"""What a scan finds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Section(NamedTuple):
    """A heading and its text, up to the next heading of any level."""

    line: int  # counted from 1, as editors do
    end_line: int  # inclusive
    level: int  # 0 for the text above the first heading
    title: str
    anchor: str
    tokens: int

    @property
    def anchor_spells_title(self) -> bool:
        return self.title.lower().replace(" ", "-") == self.anchor


class Passage(NamedTuple):
    """Whole lines of one section, few enough to be about one thing. Passages tile their file."""

    line: int
    text: str
    shape: str  # a letter a line; see `shapes`


class Asset(NamedTuple):
    """A doc, rule, skill or instruction file."""

    path: str  # relative to the root, with `/`
    kind: str
    title: str
    summary: str  # the front matter's description, else the first sentences
    aliases: Sequence[str]
    tokens: int


def with_trails(sections: Sequence[Section]) -> Iterator[tuple[Section, list[str]]]:
    """Each section with the titles that lead to it, outermost first and its own last."""
    open_sections: list[Section] = []
    for section in sections:
        if section.level:
            open_sections = [*(s for s in open_sections if s.level < section.level), section]
        yield section, [s.title for s in open_sections]
