"""Applying the fixes that are certain, and changing no other byte."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from docmap.errors import UnreadableError
from docmap.links.finding import Finding
from docmap.safewrite import rewrite
from docmap.scan.markdown.relinking import definitions, relinked
from docmap.textfile import Decoded, lines_with_ends


def apply_fixes(findings: Sequence[Finding], root: str) -> dict[str, str]:
    """Returns the files that cannot be written, each with why."""
    by_source, unwritten = defaultdict(list), {}
    for finding in findings:
        if finding.fix and not finding.source.endswith((".ipynb", ".json", ".yaml", ".yml")):
            by_source[finding.source].append(finding)
    for source, own in by_source.items():
        try:
            rewrite(os.path.join(root, source), partial(_fixed, own))
        except UnreadableError as error:
            unwritten[source] = str(error)
    return unwritten


def _fixed(findings: list[Finding], file: Decoded) -> str:
    lines = lines_with_ends(file.text)
    is_markdown = not findings[0].source.endswith((".rst", ".adoc", ".asciidoc", ".txt"))
    inline = [one for one in findings if is_markdown and one.link.kind in ("address", "image")]
    for finding in (one for one in findings if one not in inline and one.link.line <= len(lines)):
        lines[finding.link.line - 1] = _with_fix(lines[finding.link.line - 1], finding)
    fixes = {(one.link.line - 1, one.link.target): one.fix for one in inline}
    defining = {span.start for span in definitions(lines).values()}
    anywhere = {one.link.target: one.fix for one in inline}

    def change(written: str, line: int) -> str:
        """A link's text may wrap, and a reference's target stands in its definition."""
        near = (fixes.get((number, written)) for number in (line, line - 1))
        return (
            anywhere.get(written, written)
            if line in defining
            else next(filter(None, near), written)
        )

    return "".join(relinked(lines, change))


def _with_fix(line: str, finding: Finding) -> str:
    """Where a wikilink, a role or a directive has its target; or else at the line's end."""
    target = re.escape(finding.link.target)
    for before, after in (
        (r"(?<=\[\[)", r"(?=\\?\||\]\])"),
        ("(?<=<)", "(?=[>,])"),
        ("""(?<=[`"'])""", """(?=[`"':])"""),
        (r"(?<![\w./-])", r"(?=\[|\s*$|\s+(?:[*!%]\}|\w+\[))"),
    ):
        # Code spans are passed over; a role's backticks follow a colon.
        pattern = rf"(?<![:`])`+[^`]*`+(?!_)|({before}{target}{after})"
        fixed = re.sub(pattern, lambda match: finding.fix if match[1] else match[0], line)
        if fixed != line:
            return fixed
    return line
