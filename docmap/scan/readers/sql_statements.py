"""Finding the statements of a SQL file that define things, and passing over its rows of data."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = r"--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_LEAD = re.compile(rf"(?:\s++|{_COMMENT}|#[^\n]*+)*+")
_DEFINING = re.compile(
    r"(?i)create\s+(?:[\w=]+\s+){0,4}?(?:table|view|index|type)\s|comment\s+on\s|alter\s+table\s"
)
_COPIED_ROWS = re.compile(r"(?is)copy\s[^;]*from\s+stdin")


class SqlStatement(NamedTuple):
    line: int
    end_line: int
    text: str
    remarks: list[str]  # the lines of the comments right above it


def defining_statements(text: str, backslash_escapes: bool) -> Iterator[SqlStatement]:
    string = r"'(?:[^'\\]++|\\(?s:.))*+'" if backslash_escapes else r"'[^']*+'"
    body = re.compile(
        rf"""(?:[^;'"`$/\n-]++|{string}|"[^"]*+"|`[^`]*+`|{_COMMENT}|(\$\w*+\$)(?s:.*?)(?:\1|\Z)"""
        # Some dialects end a statement with GO, and some with nothing at all.
        r"|\n(?!(?i:go\s*\n|create\s+table\s|insert\s+into\s))|[^;\n])*+;?"
    )
    position, line = 0, 1
    while position < len(text):
        start = _end_of(_LEAD, text, position)
        end = max(start + 1, _end_of(body, text, start))
        line += text.count("\n", position, start)
        if _DEFINING.match(text, start):
            source = text[start:end].rstrip()
            remarks = _remarks(text[position:start])
            yield SqlStatement(line, line + source.count("\n"), source, remarks)
        elif _COPIED_ROWS.match(text, start, end):
            end = text.find("\n\\.", end) + 3
            end = end if end > start + 2 else len(text)
        line += text.count("\n", start, end)
        position = end


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _remarks(lead: str) -> list[str]:
    """Those of the last comment, less rules, a dump tool's stock lines and disabled statements."""
    last = re.split(r"\n\s*\n", lead[-4000:].strip())[-1]
    if re.search(r"(?i)insert\s+into|\bvalues\b|\(.*,.*\)\s*[,;]|/\*!|source (host|server)", last):
        return []
    lines = [line.strip(" \t-#*/=") for line in last.split("\n")]
    stock = ("Table structure for", "Name: ", "Records of", "Dump of", "Dumping data", "TOC entry")
    return [line for line in lines if line and not line.startswith(stock)]
