"""All that has rotted in the docs: dead links, and paths in their text that are gone."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from docmap.api import DocMap
from docmap.links.finding import Finding
from docmap.links.history import History
from docmap.links.judging import Judge
from docmap.links.pages import Pages
from docmap.links.tree import Tree
from docmap.scan.document import Link
from docmap.scan.kinds import FOREIGN_FOLDERS, TEST_FOLDERS, is_dated_record, lies_in
from docmap.scan.mentions import deleted_as, is_missing, named_paths
from docmap.scan.patterns import Patterns

# Test data, other projects' files, and templates, whose links are meant for another place.
_UNCHECKED_FOLDERS = TEST_FOLDERS | FOREIGN_FOLDERS | {"templates", "_templates", "issue_template"}
_EXCUSE = re.compile(r"(?:<!--|/\*|%%|^\s*\.\.|^\s*//)\s*docmap[-:] ?ignore\b")


class Rot:
    def __init__(self, docs: DocMap) -> None:
        self._docs, self._tree = docs, Tree(docs.root)
        self._pages = Pages(docs, self._tree)
        self._history = History(self._tree, docs.index_location)
        config = docs.config
        ignored = Patterns(config.ignore_links_in, strict=True) if config.ignore_links_in else None
        self._sources = [
            path
            for path in self._pages.outlines
            if not (_is_unchecked(path) or (ignored and ignored.covers(path)))
        ]
        self._targets = (
            Patterns(config.ignore_links_to, strict=True) if config.ignore_links_to else None
        )

    def dead_links(self) -> list[Finding]:
        judge = Judge(self._tree, self._pages, self._history)
        found = [finding for source in self._sources for finding in judge.findings_in(source)]
        # What git ignores is what a build makes.
        made = self._tree.ignored(path for finding in found for path in finding.looked_for[:3])
        return [
            one for one in found if made.isdisjoint(one.looked_for) and not self._is_excused(one)
        ]

    def gone_paths(self) -> Iterator[Finding]:
        """Those that a current doc names in its text, and that git shows are gone."""
        deleted = self._history.deleted
        for source in self._sources if deleted else ():
            outline = self._pages.outlines[source]
            if outline.asset.standing or is_dated_record(source):
                continue
            text, linked = self._pages.text(source), {link.line for link in outline.links}
            seen = {include.target for include in outline.includes}
            for line, row in zip(text.lines, text.rows, strict=False):
                for named in named_paths(row):
                    old = None if named in seen else deleted_as(named, source, deleted)
                    is_link = line in linked and any(named in one.target for one in outline.links)
                    if old and not is_link and is_missing(named, source, self._docs.root):
                        seen.add(named)
                        new = self._history.new_name(old)
                        cause = f"it is now {new}" if new else "it was deleted"
                        finding = Finding(source, Link(line, named, ""), cause, False, "", (old,))
                        yield from [] if self._is_excused(finding) else [finding]

    def _is_excused(self, finding: Finding) -> bool:
        """By the config; or by a comment on the link's line, or alone on the line before."""
        location = unquote(finding.link.target.partition("#")[0])
        named = (finding.link.target, location, *finding.looked_for[:1])
        if self._targets and any(
            self._targets.covers(re.sub(r"^(\.*/)+", "", one)) for one in named
        ):
            return True
        text = self._pages.text(finding.source)
        row = text.row_at(finding.link.line)
        above = [one for one in text.rows[max(0, row - 3) : row - 1] if one.strip()][-1:]
        return bool(_EXCUSE.search(text.rows[row - 1])) or any(
            _EXCUSE.match(one.strip().lstrip("{")) for one in above
        )


def _is_unchecked(path: str) -> bool:
    """An instruction file among the tests is for those who write them, and no test data."""
    is_guide = re.fullmatch(r"(.*/)?(__)?tests(__)?/(AGENTS|CLAUDE|README)\.md", path)
    is_template = path.lower().endswith(("_template.md", "-template.md", ".template.md"))
    return is_template or (lies_in(path, _UNCHECKED_FOLDERS) and not is_guide)
