"""What a reader makes of a file, whatever its format.

A *line* is a line of the real file. A *row* is a line of the text that `docmap read` shows. In
most formats they are the same; a notebook, an API spec or a schema is shown as shorter text.
Both count from 1, as editors do, and ranges include their end.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

BlockKind = Literal["paragraph", "item", "table", "code", "summary"]
# A "name" is a wikilink's. A "page" and a "label" are what a site generator resolves, as Sphinx
# does `:doc:` and `:ref:`. "undefined" is a reference that its own doc does not define.
LinkKind = Literal["address", "image", "name", "page", "label", "undefined", "include"]
Standing = Literal["", "superseded", "deprecated", "archived", "plan"]


class Statement(NamedTuple):
    """The least that is worth quoting: a sentence, a row of a table or a line of code."""

    line: int
    end_line: int
    text: str  # without markup
    terms: str = ""  # the text as the index analyses it; a reader leaves this empty

    @property
    def leads_in(self) -> bool:
        """Whether it introduces what follows it."""
        return self.text.endswith((":", "："))


class Block(NamedTuple):
    """A paragraph, a list item, a table or a code listing."""

    kind: BlockKind
    statements: list[Statement]  # never empty
    columns: str = ""  # a table's header row
    continues: bool = False  # it is in the same list, note or table as the block before it

    @classmethod
    def from_json(cls, fields: list[Any]) -> Block:
        block = cls._make(fields)
        return block._replace(statements=list(map(Statement._make, block.statements)))


class Section(NamedTuple):
    """A heading and its text, up to the next heading of any level."""

    line: int
    end_line: int
    level: int  # 0 for the text above the first heading
    title: str
    anchor: str
    tokens: int
    row: int  # where it starts in the text that is shown; no two sections share one

    @property
    def anchor_spells_title(self) -> bool:
        return self.title.lower().replace(" ", "-") == self.anchor


class Link(NamedTuple):
    line: int
    target: str  # as written
    text: str
    kind: LinkKind = "address"


class Include(NamedTuple):
    """A directive that stands for the text of another file, or for a part of it."""

    line: int
    target: str  # the file, as written
    lines: str = ""  # only these, as in "1-5,9,12-"
    region: str = ""  # only the marked regions, Python object or section of this name
    start_after: str = ""  # only what follows the line that holds this text
    end_before: str = ""  # only what comes before the line that holds this text


class Table(NamedTuple):
    """Where a table's rows lie, so that one can be shown with its column names."""

    line: int
    end_line: int
    columns: str


class Asset(NamedTuple):
    """A doc, rule, skill or instruction file, as a whole."""

    path: str
    kind: str  # one of `kinds.KINDS`
    title: str
    summary: str  # the front matter's description, else the first sentences
    aliases: Sequence[str]  # other names that its front matter gives it
    tokens: int
    language: str  # as `languages.language_of` gives it
    standing: Standing  # empty if it is current
    successor: str  # what replaces it, if it says so: a path from the root, or a name
    has_shell: bool  # it holds a block that docmap generated


class Outline(NamedTuple):
    """All that is known of a file apart from its text."""

    asset: Asset
    sections: list[Section]
    anchors: dict[str, int]  # ids that links may name besides the sections' own -> their lines
    has_generated_anchors: bool  # a site generator may add anchors that we cannot see
    links: list[Link]
    includes: list[Include]
    tables: list[Table]
    routes: Sequence[str] = ()  # what its front matter calls it on a site

    @classmethod
    def from_json(cls, fields: list[Any]) -> Outline:
        outline = cls._make(fields)
        return outline._replace(
            asset=Asset._make(outline.asset),
            sections=list(map(Section._make, outline.sections)),
            links=list(map(Link._make, outline.links)),
            includes=list(map(Include._make, outline.includes)),
            tables=list(map(Table._make, outline.tables)),
        )


class Text(NamedTuple):
    """A file as `docmap read` shows it."""

    rows: list[str]
    lines: Sequence[int]  # the line that each row comes from, in rising order

    def line_of(self, row: int) -> int:
        return self.lines[row - 1]

    def row_at(self, line: int) -> int:
        """The first row that comes from `line`; if none does, the last one before it."""
        index = bisect_left(self.lines, line)
        is_exact = index < len(self.lines) and self.lines[index] == line
        return index + 1 if is_exact else max(1, index)

    def last_row_up_to(self, line: int) -> int:
        return bisect_right(self.lines, line)


class Document(NamedTuple):
    outline: Outline
    text: Text
    blocks: dict[int, list[Block]]  # each section's, by its row
    description: str = ""  # what its front matter says it is about
    keywords: str = ""  # its name and tags there


def with_trails(sections: Sequence[Section]) -> Iterator[tuple[Section, list[str]]]:
    """Each section with the titles that lead to it, outermost first and its own last."""
    open_sections: list[Section] = []
    for section in sections:
        if section.level:
            open_sections = [*(s for s in open_sections if s.level < section.level), section]
        yield section, [s.title for s in open_sections]
