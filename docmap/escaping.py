"""Keeping users' text from acting as commands to a terminal or to a CI runner.

The escapes are JSON's, so that JSON output stays valid and keeps its meaning.
"""

import re

# Control characters other than tab and line feed, those that reorder text, and those that XML bars.
_ACTIVE = "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
# GitHub's runner obeys a line that opens with two colons, or that holds "##[" anywhere.
_WORKFLOW_COMMAND = r"(?m)^[^\S\n]*:(?=:)|##(?=\[)"
_DEFUSED = str.maketrans("<>@[]\\", "‹›＠()/", "`")


def without_controls(text: str) -> str:
    return re.sub(_ACTIVE, _escaped, text)


def printable(text: str) -> str:
    """Without what cannot be seen, but for the spaces and joiners that names are spelled with."""
    return "".join(c for c in text if c.isprintable() or c in "\xa0\u3000\u200c\u200d")


def as_plain_text(text: str) -> str:
    """On one line, and unable to close a tag, open a code span or a link, or be an `@import`."""
    return printable(text.translate(_DEFUSED))


def without_workflow_commands(text: str) -> str:
    return re.sub(_WORKFLOW_COMMAND, _escaped, without_controls(text))


def _escaped(match: re.Match[str]) -> str:
    """The match, with its last character escaped."""
    return f"{match[0][:-1]}\\u{ord(match[0][-1]):04x}"
