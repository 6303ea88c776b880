"""The lines by which a Markdown site pulls in another file. They may stand inside a code fence."""

import re
from collections.abc import Iterator

from docmap.scan.document import Include

_DIRECTIVE = re.compile(
    r"""(?mx) ^[ \t>]* (?:
        -+8<-+ [ \t]+ ["'] (?P<snippet>[^"'\n]+) ["']                  # MkDocs
      | <<< [ \t]* (?P<vitepress>[^\s{\[]+) .*
      | <!-- [ \t]* @include: [ \t]* (?P<page>[^\s{]+?) (?:\{(?P<range>[\d,]*)\})? [ \t]* -->
      | \{\* [ \t]* (?P<starred>\S+) (?P<options>.*) \*\}              # FastAPI and its kin
      | \{!>? [ \t]* (?P<exclaimed>[^\s!]+) .* !\}
      | \{\{\#include [ \t]+ (?P<mdbook>[^\s}]+) [ \t]* \}\}
      | \{% [ \t]* include(?:-markdown|_relative) [ \t]+ ["']? (?P<liquid>[^\s"']+) .* %\}
    ) [ \t]* $"""
)
_SIGNS = ("8<-", "<<<", "@include", "{*", "{!", "#include", "{% include", "{%include")


def find_includes(text: str, first_row: int) -> Iterator[Include]:
    if not any(sign in text for sign in _SIGNS):
        return
    row, position = first_row, 0
    for match in _DIRECTIVE.finditer(text):
        row += text.count("\n", position, match.start())
        position = match.start()
        if target := match["snippet"] or match["mdbook"]:
            path, _, part = target.partition(":")
            if re.fullmatch(r"[\d:,]*", part):
                yield Include(row, path, lines=part.replace(":", "-"))
            else:
                yield Include(row, path, region=part)
        elif target := match["vitepress"] or match["page"]:
            path, _, region = target.partition("#")
            if not path.startswith("<"):  # or it is a merge conflict's marker
                yield Include(row, path, (match["range"] or "").replace(",", "-"), region)
        else:
            lines = re.search(r"\bln\[([\d:, ]*)\]", match["options"] or "")
            path = match["starred"] or match["exclaimed"] or match["liquid"]
            yield Include(row, path, lines[1].replace(":", "-") if lines else "")
