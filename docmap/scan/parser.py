"""markdown-it, set up for Markdown and for MDX. Only blocks are parsed: inline rules are slow."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from docmap.errors import UnreadableError

MAX_NESTING = 100  # levels of lists; each takes two of the parser's
_TAG_LINE = re.compile(r"</?[A-Za-z][^<>]*>$|<h[1-6][\s>].*</h[1-6]>$")


@cache
def markdown_parser(mdx: bool = False) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4})
    parser.enable(["table", "strikethrough"])
    if mdx:  # indentation and tags hide nothing there
        parser.disable(["code", "html_block"])
        parser.block.ruler.before("table", "mdx", _mdx_block, {"alt": ["paragraph"]})
    return parser


def parse_blocks(text: str, mdx: bool, env: dict[str, Any]) -> list[Token]:
    parser = markdown_parser(mdx)
    tokens: list[Token] = []
    parser.block.parse(text, parser, env, tokens)
    # Past its limit the parser silently drops the rest of the file.
    if any(token.level > 2 * MAX_NESTING + 2 for token in tokens):
        raise UnreadableError(f"nested more than {MAX_NESTING} levels deep; flatten it")
    return tokens


def parse_inline(text: str, env: dict[str, Any]) -> list[Token]:
    return markdown_parser().parseInline(text, env)[0].children or []


def _mdx_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Take imports, exports, comments, and lines that hold only a tag."""

    def line(number: int) -> str:
        return state.src[
            state.bMarks[number] + state.tShift[number] : state.eMarks[number]
        ].rstrip()

    first, last = line(start), start
    is_tag = bool(_TAG_LINE.match(first))
    is_module = first.startswith(("import ", "export ")) and not state.sCount[start] and not silent
    is_comment = first.startswith("{/*") and not first.partition("*/}")[2]
    if not (is_tag or is_module or is_comment):
        return False
    if silent:
        return True
    if is_module:
        in_template = first.count("`") % 2
        while last + 1 < end and (in_template or not state.isEmpty(last + 1)):
            last += 1
            in_template ^= line(last).count("`") % 2
    elif not is_tag:
        while last + 1 < end and "*/" not in line(last):
            last += 1
    state.line = last + 1
    token = state.push("html_block" if is_tag else "mdx_script", "", 0)
    token.map, token.content = [start, state.line], first
    return True
