"""docutils, set up to run no directive, read no other file and leave inline markup alone."""

import re
from functools import cache
from typing import Any, ClassVar

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from docmap.errors import UnreadableError
from docmap.scan.directives import CODE_DIRECTIVES, split_options

# docutils would end a line at each of these, and then count lines differently from an editor.
_OTHER_LINE_ENDS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_TEXT_DIRECTIVES = {
    "note", "warning", "tip", "hint", "important", "caution", "danger", "attention", "error",
    "seealso", "todo",
}  # fmt: skip


class Directive(nodes.General, nodes.Element):
    """Any directive, be it docutils', Sphinx's or an extension's. Its children are its body."""

    name: str
    argument: str
    options: dict[str, str]
    source_text: str  # its body as written
    body_line: int


def parse_rest(text: str) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = len(text) + 1
    parser = Parser(inliner=_RawInliner())
    parser.state_classes = _state_classes()
    tree = utils.new_document("", settings)
    try:
        parser.parse(_OTHER_LINE_ENDS.sub(" ", text), tree)
    except RecursionError:
        raise UnreadableError("nested too deeply; flatten it") from None
    return tree


class _RawInliner(states.Inliner):
    """Sphinx's roles are unknown to docutils, so the reader takes inline markup out itself."""

    def init_customizations(self, settings: Any) -> None:
        """It would compile the patterns of inline markup."""

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, *place: Any) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.Text(text)], []


class _DirectivesAsContent:
    """Mixed into each of the parser's states. docutils' own table of directives is global."""

    nested_sm_cache: ClassVar[list[Any]] = []

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.nested_sm_kwargs = {"state_classes": _state_classes(), "initial_state": "Body"}
        self.indent_sm_kwargs = self.known_indent_sm_kwargs = self.nested_sm_kwargs

    def run_directive(self, directive: Any, match: Any, name: str, presets: Any) -> Any:
        return self.unknown_directive(name)

    def unknown_directive(self: Any, name: str) -> tuple[list[Directive], bool]:
        node = Directive()
        node.name, node.line = name.lower(), self.state_machine.abs_line_number()
        indent = self.state_machine.line.index("::") + 2
        lines, _, offset, ends_blank = self.state_machine.get_first_known_indented(
            indent, strip_top=False
        )
        lines[0] = lines[0].strip()
        head = 0 if node.name in _TEXT_DIRECTIVES and lines[0] else 1
        while 0 < head < len(lines) and lines[0] and lines[head] and lines[head][0] != ":":
            head += 1  # a long argument goes on until the options or a blank line
        node.argument = "\n".join(lines[:head]).strip()
        node.options, taken = split_options(list(lines[head:]))
        body = lines[head + taken :]
        node.source_text, node.body_line = "\n".join(body), offset + head + taken + 1
        if node.name not in CODE_DIRECTIVES:
            self.nested_parse(body, offset + head + taken, node)
        return [node], ends_blank


@cache
def _state_classes() -> tuple[type, ...]:
    return tuple(
        type(state.__name__, (_DirectivesAsContent, state), {}) for state in states.state_classes
    )
