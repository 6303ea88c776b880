"""`@imports` of long docs, which a link serves as well."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial

from docmap.filenames import resolve_inside
from docmap.scan.kinds import is_markdown, kind_of
from docmap.scan.links import Target, written_link
from docmap.scan.markdown.layout import imports
from docmap.slim.choosing import Cut
from docmap.slim.pointers import bare_title, pointer
from docmap.slim.sources import Source

_LONG = 1000  # characters
_MOSTLY_RULES = 0.25  # the share of constraints above which an imported file is instructions


def is_reference(imported: Source) -> bool:
    """Such a file is somebody's doc. It is never cut up; only its import may go."""
    if not is_markdown(imported.path):
        return True
    verdicts = imported.verdicts
    fixed = sum(len(part.text) for part in imported.root.walk() if verdicts[part].fixed)
    return kind_of(imported.path) == "doc" and fixed < _MOSTLY_RULES * verdicts[imported.root].size


def import_cuts(
    root: str, sources: Mapping[str, Source], references: Mapping[str, Source]
) -> Iterator[Cut]:
    mentions: dict[str, list[tuple[Source, str]]] = {path: [] for path in references}
    for source in sources.values():
        for written in imports("".join(source.lines)):
            path = resolve_inside(root, os.path.join(os.path.dirname(source.path), written))
            if path in mentions:
                mentions[path].append((source, written))
    for path, doc in references.items():
        must_stay = doc.overruled.get(doc.root)
        is_free = len(doc.file.text) > _LONG and not any(s.is_rule for s, _ in mentions[path])
        if mentions[path] and (must_stay is False or (is_free and not must_stay)):
            make = partial(_unimport, path, mentions[path])
            reluctance = doc.verdicts[doc.root].reluctance
            yield Cut(path, doc.file.text, reluctance, must_stay is False, True, doc, make)


def _unimport(path: str, mentions: list[tuple[Source, str]]) -> None:
    for source, written in mentions:
        source.unimported[written] = path


def with_links_for_imports(source: Source, references: Mapping[str, Source]) -> list[str]:
    lines = list(source.lines)
    prose = [n for part in source.root.walk() if part.kind != "code" for n in part.head]
    for written, path in source.unimported.items():
        mention = re.compile(rf"(?<!\S)@{re.escape(written.replace(' ', '\\ '))}(?!\S)")
        link, name = written_link(source.path, Target(path, "")), bare_title(os.path.basename(path))
        titles = [part.title for part in references[path].root.walk() if part.level]
        alone = pointer(name, titles, link, source.is_chinese)
        for number in prose:
            text = alone if mention.fullmatch(lines[number].strip()) else f"[{name}]({link})"
            lines[number] = mention.sub(text.replace("\\", "\\\\"), lines[number])
    return lines
