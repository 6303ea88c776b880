"""Markdown's block structure, from markdown-it. Its inline rules are slow, and are not used."""

import re
from functools import cache
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote.index import footnote_def

from docmap.errors import UnreadableError
from docmap.scan.directives import note_label
from docmap.scan.markdown import rules

MAX_NESTING = 100  # levels of lists; each takes two of the parser's
_LONGEST_UNDERLINED_TITLE = 300  # characters; a longer one is a paragraph with a rule under it
# A rule under a closing tag, or `=` in a formula, is no underline.
_FALSE_UNDERLINE = re.compile(r"^\$\$|(?:^|\n)</\w+>$")
_CHAINS = ("", "paragraph", "reference", "blockquote", "list")
# The characters that each rule's blocks can open with. A rule that is not here is always tried.
_OPENINGS = {
    "fence": "`~", "blockquote": ">", "hr": "*-_", "list_block": "*+-0123456789", "heading": "#",
    "reference": "[", "footnote_def": "[", "html_block": "<", "admonition": "!?", "tab": "=",
    "code_tag": "{", "marker_line": ":/{(", "module_code": "ie", "html_table": "<", "mdx_tag": "<",
    "comment": "<{%",
}  # fmt: skip

LeafKind = Literal["heading", "paragraph", "code", "table", "html", "marker"]


class Leaf(NamedTuple):
    """A block that holds text, and no other blocks. Its lines count from 0."""

    kind: LeafKind
    start: int
    end: int  # the line after it
    text: str  # without the markers and indentation of the lists and quotes around it
    continues: bool  # it is in the same list, quote or note as the leaf before it
    marker: str = ""  # of the list item that it opens
    level: int = 0  # a heading's; 0 for one inside a note or a tab, which opens no section
    info: str | None = None  # what follows a code fence; None if there is no fence


class Blocks(NamedTuple):
    leaves: list[Leaf]
    definitions: dict[str, str]  # the targets of reference links, by their normalised labels


def parse_blocks(text: str, is_mdx: bool = False) -> Blocks:
    parser = _parser(is_mdx)
    state = _LeafCollector(text, parser, {"is_mdx": is_mdx})
    parser.block.tokenize(state, 0, state.lineMax)
    state.push("end", "", 0)
    references = state.env.get("references", {})
    return Blocks(state.leaves, {label: found["href"] for label, found in references.items()})


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4}).use(admon_plugin)
    ruler = parser.block.ruler

    def add(rule: RuleFuncBlockType, before: str, interrupts: list[str]) -> None:
        ruler.before(before, rule.__name__, rule, {"alt": interrupts})

    add(rules.table_rows, "code", ["paragraph", "reference"])
    add(footnote_def, "reference", ["paragraph", "reference"])
    for rule in (rules.tab, rules.code_tag, rules.comment, rules.marker_line, rules.html_table):
        add(rule, "html_block", ["paragraph", "blockquote"])
    add(rules.module_code, "html_block", [])
    if is_mdx:  # indentation and tags hide nothing there
        add(rules.mdx_tag, "html_block", ["paragraph"])
        parser.disable(["code", "html_block"])
    parser.block.ruler = _RulesByOpening(ruler)
    return parser


class _RulesByOpening(Ruler[RuleFuncBlockType]):
    """Tries on a line only the rules that its first character allows."""

    def __init__(self, ruler: Ruler[RuleFuncBlockType]) -> None:
        self.__rules__ = ruler.__rules__
        self._chains = {name: [_first_to_match(ruler.getRules(name))] for name in _CHAINS}

    def getRules(self, chainName: str = "") -> list[RuleFuncBlockType]:  # noqa: N802, N803
        return self._chains[chainName]


def _first_to_match(chain: list[RuleFuncBlockType]) -> RuleFuncBlockType:
    @cache
    def rules_for(character: str) -> list[RuleFuncBlockType]:
        return [rule for rule in chain if character in _OPENINGS.get(rule.__name__, character)]

    def rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        position = state.bMarks[start] + state.tShift[start]
        for one in rules_for(state.src[position : position + 1]):
            if one(state, start, end, silent):
                return True
        return False

    return rule


class _LeafCollector(StateBlock):
    """Turns each token into a leaf and lets it go: a long list's tokens would take a gigabyte."""

    def __init__(self, text: str, parser: MarkdownIt, env: dict[str, Any]) -> None:
        super().__init__(text, parser, env, [])
        self.leaves: list[Leaf] = []
        self._pending = self._opener = Token("start", "", 0)
        self._continues = False
        self._marker = ""
        self._lists = self._notes = 0  # how many are open

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        # A rule fills a token in after pushing it, so each is complete only when the next comes.
        self._take(self._pending)
        while self.tokens:  # the footnote rule adds its tokens by itself
            self._take(self.tokens.pop(0))
        self._pending = Token(ttype, tag, nesting, level=self.level)
        self.level += nesting
        if self.level > 2 * MAX_NESTING + 2:  # past its limit the parser drops the rest in silence
            raise UnreadableError(f"nested more than {MAX_NESTING} levels deep; flatten it")
        return self._pending

    def _take(self, token: Token) -> None:
        if token.level == 0:
            self._continues = False
        match token.type:
            case "inline":
                self._take_text(token.content)
            case "paragraph_open" | "heading_open" | "admonition_title_open":
                self._opener = token
            case "list_item_open":
                bullet = f"{token.info}{token.markup}" if token.info else "-"
                self._marker = f"{'  ' * min(self._lists, 6)}{bullet} "
                self._lists += 1
            case "list_item_close":
                self._lists -= 1
                self._marker = ""
            case "footnote_reference_open":
                self._marker = f"[^{token.meta['label']}]: "
            case "admonition_open":
                self._notes += 1
                self._add("paragraph", token, note_label(token.meta["tag"], token.content))
            case "admonition_close":
                self._notes -= 1
            case "fence":
                self._add("code", token, token.content, info=token.info.strip())
            case "code_block":
                self._add("code", token, token.content)
            case "table":
                self._add("table", token, token.content)
            case "html_block":
                self._add("html", token, token.content)
            case "marker":
                self._add("marker", token, token.content)

    def _take_text(self, text: str) -> None:
        opener = self._opener
        if opener.type == "paragraph_open" or (opener.markup in ("-", "=") and _is_no_title(text)):
            self._add("paragraph", opener, text)
        elif opener.type == "heading_open":
            self._add("heading", opener, text, level=0 if self._notes else int(opener.tag[1]))

    def _add(
        self, kind: LeafKind, token: Token, text: str, level: int = 0, info: str | None = None
    ) -> None:
        start, end = token.map or (0, 0)
        if text or kind != "paragraph":
            leaf = Leaf(kind, start, end, text, self._continues, self._marker, level, info)
            self.leaves.append(leaf)
            self._continues, self._marker = True, ""


def _is_no_title(underlined: str) -> bool:
    return len(underlined) > _LONGEST_UNDERLINED_TITLE or bool(_FALSE_UNDERLINE.search(underlined))
