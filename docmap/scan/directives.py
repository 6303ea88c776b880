"""What several formats share: notes and tabs, and Sphinx's directives with their options."""

import re
from collections.abc import Iterator, Mapping, Sequence

from docmap.scan.document import Include, Link, LinkKind

INCLUDE_DIRECTIVES = {"include", "literalinclude"}
ROLE_LINKS: dict[str, LinkKind] = {
    "doc": "page",
    "ref": "label",
    "numref": "label",
    "download": "image",
}
CODE_DIRECTIVES = {
    "code", "code-block", "code-cell", "sourcecode", "parsed-literal", "doctest", "testcode",
    "testoutput", "ipython", "console", "math", "mermaid", "graphviz", "digraph", "uml", "plot",
    "productionlist", "eval-rst", "toctree", "autosummary", "csv-table", "raw",
}  # fmt: skip

_PLAIN_NOTES = {
    "admonition", "code-group", "container", "details", "div", "dropdown", "glossary", "grid",
    "hint", "hlist", "info", "note", "only", "rubric", "sidebar", "tab", "tab-item", "tab-set",
    "table", "tabs", "tip", "topic",
}  # fmt: skip
_OPTION = re.compile(r"\s*:([\w-]+):(?:\s+(.*))?$")


def split_options(lines: Sequence[str]) -> tuple[dict[str, str], int]:
    """The `:name: value` lines that open a directive's body, and how many lines they take."""
    options: dict[str, str] = {}
    for number, line in enumerate(lines):
        if option := _OPTION.match(line):
            options[option[1]] = (option[2] or "").strip()
        elif not (options and line.startswith(" ")):  # which would continue an option's value
            return options, number
    return options, len(lines)


def role_target(text: str) -> str:
    """Of `target`, or of `Some title <target>`."""
    return text.strip().removesuffix(">").rpartition("<")[2]


def toctree_links(body: str, first_row: int) -> Iterator[Link]:
    for row, entry in enumerate(body.split("\n"), first_row):
        if page := role_target(entry):
            yield Link(row, page, "", "page")


def include_from(row: int, target: str, options: Mapping[str, str]) -> Include:
    lines = options.get("lines", "")
    first, last = options.get("start-line", ""), options.get("end-line", "")
    if re.fullmatch("[0-9]{1,9}|", first) and (first or last):  # `start-line` counts from 0
        lines = f"{int(first or 0) + 1}-{last}"
    return Include(
        row,
        target.strip(),
        lines=lines,
        region=options.get("pyobject", ""),
        start_after=options.get("start-after") or options.get("start-at", ""),
        end_before=options.get("end-before") or options.get("end-at", ""),
    )


def note_label(kind: str, title: str) -> str:
    """How a note or a tab is introduced in plain text. A bare "Note" says nothing."""
    if title.lower() == kind.lower():
        title = ""
    words = [title] if kind.lower() in _PLAIN_NOTES else [kind.capitalize(), title]
    label = ": ".join(filter(None, words))
    return label if not label or label.endswith((":", "：")) else f"{label}:"
