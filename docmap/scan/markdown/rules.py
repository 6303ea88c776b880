"""Block rules for markdown-it: the syntax of documentation sites that no plugin has a rule for.

Each takes the parser's state, a first and a last line, and whether it is only being asked.
"""

import re

from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

_TAB = re.compile(r"""===[!+]{0,2} +["'](.*)["']$""")
_TAG_LINE = re.compile(r"</?[A-Za-z][^<>]*>$|<h[1-6][\s>].*</h[1-6]>$")
_MODULE_LINE = re.compile(
    r"""import\s+(?:[\w*{].*\sfrom\s+)?['"].*['"];?$|import\s+(?:\w+,\s*)?\{[\w\s,]*$"""
    r"|export\s+(?:(?:const|let|var)\s+\w+\s*=|(?:async\s+)?function\s+\w+\(|default\s.*[({;]$)"
)
# A container's fence, a template's tag, or attributes for the block above or below.
_MARKER_LINE = re.compile(
    r"(?::{3,}|/{3,}).*|\{%[^{}]*%\}|\{\{[<%][^{}]*[>%]\}\}"
    r"|\{: ?[^{}]*\}|\(\S+\)="
)
_CODE_TAG = re.compile(
    r"\{%-?\s*(highlight|codeblock|code)\b|\{\{[<%]\s*(highlight|code)\s(?!.*/>)"
)
_COMMENTS = {"{/*": "*/}", "%%": "%%", "{% comment %}": "{% endcomment %}", "<!--": "-->"}
_COMMENT_OPENERS = tuple(_COMMENTS)


def line_at(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def first_character(state: StateBlock, number: int) -> str:
    """Every rule is tried on every block, so each looks at this before it does any real work."""
    start = state.bMarks[number] + state.tShift[number]
    return state.src[start : start + 1] or " "


def _push(state: StateBlock, kind: str, start: int, end: int, content: str) -> Token:
    token = state.push(kind, "", 0)
    token.map, token.content = [start, end], content
    state.line = end
    return token


def _closing_line(
    state: StateBlock, pattern: str, start: int, end: int, skip: int = 0
) -> int | None:
    """The first line from `start` on that holds `pattern`, not counting `skip` characters."""
    # Remembering the next match keeps a file full of unclosed tags from being searched each time.
    position = state.bMarks[start] + state.tShift[start] + skip
    found: dict[str, int] = state.env.setdefault("closers", {})
    if found.get(pattern, -1) < position:
        match = re.compile(pattern).search(state.src, position)
        found[pattern] = match.start() if match else len(state.src)
    if found[pattern] >= state.eMarks[end - 1]:
        return None
    return start + state.src.count("\n", position, found[pattern])


def table_rows(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A table as one token. The library's own rule makes three for every cell."""
    if not table(state, start, end, True):
        return False
    if silent:
        return True
    interrupters = state.md.block.ruler.getRules("blockquote")
    parent, state.parentType = state.parentType, "table"
    rows, after = [line_at(state, start)], start + 2
    while after < end and state.sCount[after] >= state.blkIndent and (row := line_at(state, after)):
        if state.is_code_block(after):
            break
        if row[0] != "|" and any(rule(state, after, end, True) for rule in interrupters):
            break
        rows.append(row)
        after += 1
    state.parentType = parent
    _push(state, "table", start, after, "\n".join(rows))
    return True


def tab(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' `=== "Label"`, over an indented body."""
    if first_character(state, start) != "=" or not (label := _TAB.match(line_at(state, start))):
        return False
    if silent:
        return True
    token = state.push("admonition_open", "div", 1)
    token.map, token.content, token.meta = [start, start + 1], label[1], {"tag": "tab"}
    outer, state.blkIndent = state.blkIndent, state.sCount[start] + 4
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer
    state.push("admonition_close", "div", -1)
    return True


def code_tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Jekyll's `{% highlight %}` and Hugo's `{{< highlight >}}`, whose bodies are code."""
    if first_character(state, start) != "{" or not (tag := _CODE_TAG.match(line_at(state, start))):
        return False
    closer = rf"\{{%-?\s*end{tag[1]}\b" if tag[1] else rf"\{{\{{[<%]\s*/\s*{tag[2]}\b"
    last = _closing_line(state, closer, start, end)
    if last is None or last == start:
        return False
    if not silent:
        _push(
            state, "fence", start, last + 1, state.getLines(start + 1, last, state.blkIndent, True)
        )
    return True


def comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A comment that opens a line, and may run over blank ones. What follows it is still read."""
    if first_character(state, start) not in "{%<":
        return False
    if not (line := line_at(state, start)).startswith(_COMMENT_OPENERS) or re.match(
        r"%%\w+$", line
    ):
        return False
    opener = next(filter(line.startswith, _COMMENTS))
    last = _closing_line(state, re.escape(_COMMENTS[opener]), start, end, len(opener))
    if last is None:
        return False
    text = state.getLines(start, last + 1, state.blkIndent, False)
    rest = text.partition(opener)[2].partition(_COMMENTS[opener])[2].strip()
    if rest and last == start:
        return False  # it is an ordinary line, with a comment in it
    if not silent:
        _push(state, "comment", start, last + 1, "")
        if rest:
            _push(state, "html_block", last, last + 1, rest)
    return True


def marker_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that is only markup. The text between two such lines is read as any other."""
    if first_character(state, start) not in ":/{(" or state.is_code_block(start):
        return False
    if not _MARKER_LINE.fullmatch(line := line_at(state, start)):
        return False
    if not silent:
        _push(state, "marker", start, start + 1, line)
    return True


def module_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MDX's imports and exports, which some sites allow in `.md` files too."""
    if first_character(state, start) not in "ie" or state.sCount[start] or silent:
        return False
    first = line_at(state, start)
    is_mdx = state.env.get("is_mdx") and first.startswith(("import ", "export "))
    if not (is_mdx or _MODULE_LINE.match(first)):
        return False
    last, in_template = start, first.count("`") % 2
    while last + 1 < end and (in_template or not state.isEmpty(last + 1)):
        last += 1
        in_template ^= line_at(state, last).count("`") % 2
    _push(state, "comment", start, last + 1, "")
    return True


def html_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An HTML table as one block, even if it has blank lines in it or is written in MDX."""
    if first_character(state, start) != "<" or not re.match(r"(?i)<table\b", line_at(state, start)):
        return False
    if (last := _closing_line(state, r"(?i)</table>", start, end)) is None:
        return False
    text = state.getLines(start, last + 1, state.blkIndent, False)
    if re.search(r"\n\n(#|```)", text):  # it only lays out the page, around real Markdown
        return False
    if not silent:
        _push(state, "html_block", start, last + 1, text)
    return True


def mdx_tag(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """In MDX a tag hides nothing after it, so a line that holds only a tag is a block."""
    if first_character(state, start) != "<" or not _TAG_LINE.match(line := line_at(state, start)):
        return False
    if not silent:
        _push(state, "html_block", start, start + 1, line)
    return True
