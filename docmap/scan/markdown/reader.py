"""Reading Markdown, MDX, MyST and Quarto into a document."""

import contextlib
import re

from docmap.errors import DocmapError
from docmap.scan.builder import MAX_TITLE, Builder, TableRow
from docmap.scan.directives import (
    CODE_DIRECTIVES,
    INCLUDE_DIRECTIVES,
    include_from,
    note_label,
    split_options,
    toctree_links,
)
from docmap.scan.document import Document, Link
from docmap.scan.markdown.blocks import Blocks, Leaf, parse_blocks
from docmap.scan.markdown.frontmatter import read_front_matter
from docmap.scan.markdown.html import HtmlReader
from docmap.scan.markdown.includes import find_includes
from docmap.scan.markdown.inline import InlineReader
from docmap.scan.markdown.layout import find_shell, lines_of_code
from docmap.scan.slugs import Slugger, github_slug

_EXPLICIT_ID = re.compile(r"\{ ?(?::? ?#([^\s{}]+)[^{}]*|/\* ?#?([^\s{}*]+) ?\*/ ?)\}$")
_THEME_IMPORT = re.compile(r"""(?m)^import .* from ['"]@(?:theme|site|docusaurus|astrojs)/""")
# A site generator adds headings of its own to a page that holds any of these.
_GENERATED = re.compile(
    r"\n[ \t]*(?:::: ?\w+\.\w|::: \w+\n[ ]+\w+:|\{[%{]|[`:]{3}\{(?:auto|eval|incl|glos)"
    r"|import .* from .*\.mdx?\b|<(?!Tab|Admon|Note|Warning|Tip|Info|Callout)[A-Z]\w*[\s/>])"
)
# Hugo's and Jekyll's ways to name a page.
_PAGE_TAG = re.compile(r"""\{\{[<%] *(?:rel)?ref +"([^"\n]+)" *[>%]\}\}|\{% *link +(\S+) *%\}""")
_MYST_SIGN = re.compile(r"(?m)^[`:]{3}\{[a-z-]{4,}\}|^\(\S+\)=$")
_CONTAINER = re.compile(r"[:/]+\s*\{?\.?(?:callout-)?([\w.-]*)[^\s\[|]*[\s|]*(.*)")
_CODE_SPAN_OR_EMPHASIS = re.compile(r"(`+)(.*?)\1|(?<!\w)(_{1,2})(\S.*?)\3(?!\w)|(\*|~~)(\S.*?)\5")
_LISTING_TITLE = re.compile(r"""\b(?:title|filename)=["']([^"']+)["']| \[([^\[\]]+)\]$""")
_QUARTO_ENGINES = ("python", "julia", "bash", "sql", "ojs", "mermaid", "dot", "sh", "js", "css")
_MAX_DIRECTIVE_DEPTH = 8


def read(path: str, text: str) -> Document:
    builder = Builder(path)
    builder.show(text)
    front_matter = read_front_matter(builder.rows)
    builder.metadata = front_matter.metadata()
    if skipped := front_matter.length:
        text = "\n" * skipped + "\n".join(builder.rows[skipped:])
    is_mdx = path.lower().endswith(".mdx") or (
        "import " in text and bool(_THEME_IMPORT.search(text))
    )
    blocks = parse_blocks(text if text.endswith("\n") else f"{text}\n", is_mdx)
    builder.has_generated_anchors = _has_generated_parts(text, blocks.leaves)
    if "\n%" in f"\n{text}" and (path.endswith(".myst") or _MYST_SIGN.search(text)):
        blocks.leaves[:] = map(_without_myst_comments, blocks.leaves)
    if "<!-- docmap:" in text:
        with contextlib.suppress(DocmapError):  # `build` reports broken markers
            if shell := find_shell(builder.rows, blocks.leaves):
                builder.has_shell = True
                blocks.leaves[:] = [leaf for leaf in blocks.leaves if leaf.start not in shell]
    for include in find_includes(text, 1):
        builder.include(include)
    MarkdownReader(builder).read_blocks(blocks, 1)
    return builder.finish()


class MarkdownReader:
    """Reports Markdown to a builder. Other formats use it for the Markdown that they hold."""

    def __init__(self, builder: Builder, opens_sections: bool = True) -> None:
        self._builder = builder
        self._opens_sections = opens_sections
        self._github_slugs = Slugger()
        self._depth = 0  # of directives within directives

    def read(self, text: str, first_row: int) -> None:
        self.read_blocks(parse_blocks(f"{text}\n"), first_row)

    def read_blocks(self, blocks: Blocks, first_row: int) -> None:
        inline = InlineReader(self._builder, blocks.definitions)
        blocks.leaves.reverse()
        while blocks.leaves:  # each is let go once it is read, to save memory
            leaf = blocks.leaves.pop()
            row = first_row + leaf.start
            match leaf.kind:
                case "paragraph":
                    self._page_tags(leaf.text, row)
                    text = inline.plain(leaf.text, row)
                    self._builder.prose(row, text, leaf.marker, leaf.continues)
                case "heading":
                    self._heading(leaf, row, inline)
                case "code":
                    self._code(leaf, row)
                case "table":
                    self._table(leaf, row, inline)
                case "html":
                    if leaf.text.rfind("<!--") > max(0, leaf.text.rfind("-->")):
                        _drop_rest_of_comment(blocks.leaves)
                    HtmlReader(self._builder, inline, self._add_heading).read(leaf.text, row)
                case "marker":
                    self._marker(leaf, row, inline)

    def _page_tags(self, text: str, row: int) -> None:
        if "{" in text:
            for number, line in enumerate(re.sub("`[^`\n]*`", "", text).split("\n"), row):
                for tag in _PAGE_TAG.finditer(line):
                    self._builder.link(Link(number, tag[1] or f"/{tag[2]}", "", "page"))

    def _heading(self, leaf: Leaf, row: int, inline: InlineReader) -> None:
        source, own_id = leaf.text, None
        if source.endswith("}") and (explicit := _EXPLICIT_ID.search(source, len(source) - 300)):
            source = source[: explicit.start()].rstrip(" \t\\")
            own_id = explicit[1] or explicit[2]
        title = inline.plain(source, row, in_title=True)
        if len(title) <= MAX_TITLE:
            title = _without_emphasis(title)
        self._add_heading(row, leaf.level, title, own_id)

    def _add_heading(self, row: int, level: int, title: str, own_id: str | None) -> None:
        slug = github_slug(title[:MAX_TITLE])
        if not (level and self._opens_sections):
            self._builder.anchor(row, own_id or slug)
            self._builder.prose(row, title)
            return
        shown = title.replace("\n", " ").strip(" ") if title.strip() else ""
        self._builder.heading(row, level, shown, own_id or slug)
        on_github = self._github_slugs.unique(slug)
        if own_id:  # GitHub knows nothing of such ids, and keeps its own
            self._builder.anchor(row, on_github)

    def _code(self, leaf: Leaf, row: int) -> None:
        if leaf.info is None:
            self._builder.code(row, leaf.text, leaf.continues)
            return
        directive = re.match(r"\{([a-z][\w:-]+)\}\s*(.*)|mdx-code-block$", leaf.info)
        if directive is None or directive[1] in _QUARTO_ENGINES:
            if titled := _LISTING_TITLE.search(leaf.info):
                self._builder.prose(row, f"{titled[1] or titled[2]}:", continues=leaf.continues)
            self._builder.code(row + 1, leaf.text, leaf.continues)
            return
        name, argument = directive[1] or "div", directive[2] or ""
        options, skipped = split_options(lines := leaf.text.split("\n"))
        body, body_row = "\n".join(lines[skipped:]), row + 1 + skipped
        links = list(toctree_links(body, body_row)) if name == "toctree" else []
        for link in [Link(row, argument, "", "image")] if name in ("image", "figure") else links:
            self._builder.link(link)
        if name in INCLUDE_DIRECTIVES:
            self._builder.include(include_from(row, argument, options))
            self._builder.code(row, leaf.info, leaf.continues)
        elif name in CODE_DIRECTIVES or self._depth == _MAX_DIRECTIVE_DEPTH:
            self._builder.code(body_row, body, leaf.continues)
        else:  # one of MyST's directives, whose body is Markdown
            self._builder.prose(row, note_label(name, argument), continues=leaf.continues)
            self._depth += 1
            self.read_blocks(parse_blocks(body, is_mdx=directive[1] is None), body_row)
            self._depth -= 1

    def _table(self, leaf: Leaf, row: int, inline: InlineReader) -> None:
        def tidy(source: str, number: int) -> str:
            return " ".join(inline.plain(source, number).split())

        header, *lines = leaf.text.split("\n")
        rows = (TableRow(n, n, tidy(line, n)) for n, line in enumerate(lines, row + 2))
        if lines:
            self._builder.table(tidy(header, row), rows, leaf.continues)
        else:
            self._builder.prose(row, tidy(header, row), continues=leaf.continues)

    def _marker(self, leaf: Leaf, row: int, inline: InlineReader) -> None:
        if leaf.text.startswith("("):  # MyST's (label)=
            self._builder.anchor(row, leaf.text[1:-2])
        elif container := _CONTAINER.match(leaf.text):
            title = inline.plain(container[2].strip('[]"'), row)
            if "." in container[1]:  # it stands for the docs of a Python object
                self._builder.code(row, leaf.text)
            elif container[1]:
                label = note_label(container[1], "" if title.endswith("}") else title)
                self._builder.prose(row, label, continues=leaf.continues)
        elif titled := re.search(r"""\b(?:title|name|label)=["']([^"']+)""", leaf.text):
            self._builder.prose(row, note_label("tab", titled[1]), continues=leaf.continues)
        else:
            inline.plain(leaf.text, row)  # for the id in it


def _without_myst_comments(leaf: Leaf) -> Leaf:
    return (
        leaf._replace(text=re.sub(r"(?m)^%.*", "", leaf.text)) if leaf.kind == "paragraph" else leaf
    )


def _drop_rest_of_comment(later_leaves: list[Leaf]) -> None:
    """A comment that a block of HTML leaves open hides the blocks after it. The next is last."""
    while later_leaves:
        leaf = later_leaves.pop()
        hidden, closer, rest = leaf.text.partition("-->")
        if closer:
            text = "\n" * hidden.count("\n") + rest
            later_leaves.append(leaf._replace(kind="html", text=text))
            return


def _has_generated_parts(text: str, leaves: list[Leaf]) -> bool:
    code: set[int] | None = None
    line = position = 0
    for match in _GENERATED.finditer(f"\n{text}"):
        code = lines_of_code(leaves) if code is None else code
        line += text.count("\n", position, match.start())
        position = match.start()
        if line not in code:
            return True
    return False


def _without_emphasis(title: str) -> str:
    """Elsewhere these marks are left in, but an anchor is made from the title as it is rendered."""

    def unmarked(match: re.Match[str]) -> str:
        return match[2] if match[1] else _without_emphasis(match[4] or match[6])

    return _CODE_SPAN_OR_EMPHASIS.sub(unmarked, title)
