"""The new text of each file, once it is chosen what moves."""

import contextlib
import os
from collections.abc import Mapping
from functools import cache, partial
from typing import NamedTuple

from docmap.api import DocMap
from docmap.errors import UnreadableError
from docmap.filenames import resolve_inside
from docmap.scan.kinds import is_markdown
from docmap.scan.links import Target, link_target
from docmap.scan.slugs import github_slug
from docmap.slim.mending import Moves, anchor_moves, mended
from docmap.slim.naming import DocNamer
from docmap.slim.sources import Source
from docmap.slim.splitting import Row, Split, split
from docmap.slim.unimporting import with_links_for_imports
from docmap.textfile import decode_exactly, lines_with_ends, read_bytes


class Drafts(NamedTuple):
    splits: dict[str, Split]
    new_docs: dict[str, str]  # their texts, by path
    sources: dict[str, str]
    linking: dict[str, str]  # other files that link to what moves
    unmended: list[str]  # those whose links we cannot rewrite


def draft(
    docs: DocMap,
    sources: Mapping[str, Source],
    references: Mapping[str, Source],
    twins: Mapping[str, str],
) -> Drafts:
    """`twins` gives the files that become an import, each with the file that it was equal to."""
    namer = DocNamer(docs.root, docs.config)
    while True:
        drafts, moves = _draft(docs.root, sources, references, twins, namer)
        taken = {
            p for p, text in drafts.new_docs.items() if not namer.is_free_for(p, text.encode())
        }
        if not taken:
            break
        namer.in_the_way |= taken
        namer.start_over()
    has_changes = twins or any(s.moved or s.repeated for s in sources.values())
    for path in _linking_files(docs, moves) if has_changes else ():
        if path in sources or path in twins:
            continue
        with contextlib.suppress(UnreadableError):
            text = decode_exactly(read_bytes(os.path.join(docs.root, path))).text
            new = "".join(mended(lines_with_ends(text), path, path, moves))
            if is_markdown(path) and new != text:
                drafts.linking[path] = new
        if path not in drafts.linking:
            drafts.unmended.append(path)
    return drafts


def _draft(
    root: str,
    sources: Mapping[str, Source],
    references: Mapping[str, Source],
    twins: Mapping[str, str],
    namer: DocNamer,
) -> tuple[Drafts, Moves]:
    drafts, outputs = Drafts({}, {}, {}, {}, []), {}
    gone_to: dict[Target, Target] = {}
    for path, source in sources.items():
        parts = drafts.splits[path] = split(source, partial(namer.name, path))
        old_lines = with_links_for_imports(source, references)
        by_file = {path: parts.rows} | {doc.path: doc.rows for doc in parts.docs}
        outputs[path] = {
            name: (rows, _lines(rows, old_lines, source.file.newline))
            for name, rows in by_file.items()
        }
        if parts.docs or source.repeated:
            original = next(iter(source.repeated.values()), path)
            for old, new in anchor_moves(path, source.lines, outputs[path]):
                gone_to[old] = new or old._replace(path=original)

    @cache
    def moves(target: Target) -> Target:
        path = twins.get(target.path, target.path)
        path = path if path in sources else resolve_inside(root, path) or path
        old = Target(path, target.anchor)
        new = gone_to.get(old) or gone_to.get(old._replace(anchor=old.anchor.lower()), old)
        new = gone_to.get(new, new) if new.path != path else new
        is_changed = new != old or (target.anchor and target.path in twins)
        return new if is_changed else target

    for path, files in outputs.items():
        for name, (rows, lines) in files.items():
            new_lines = [number for number, row in enumerate(rows) if isinstance(row, str)]
            text = "".join(mended(lines, path, name, moves, new_lines))
            (drafts.sources if name == path else drafts.new_docs)[name] = text
    return drafts, moves


def _lines(rows: list[Row], old_lines: list[str], newline: str) -> list[str]:
    lines = [old_lines[row] if isinstance(row, int) else row + newline for row in rows]
    ended = [line if line.endswith(("\n", "\r")) else line + newline for line in lines[:-1]]
    whole = [*ended, *lines[-1:]]
    if rows[-1:] != [len(old_lines) - 1]:  # the blank lines that led to what has gone
        while whole and not whole[-1].strip():
            whole.pop()
    return whole


def _linking_files(docs: DocMap, moves: Moves) -> list[str]:
    def leads_to_a_move(path: str, written: str) -> bool:
        if "#" not in written:
            return False
        name, _, heading = written.partition("#")  # as a wikilink has them
        targets = [link_target(path, written), Target(f"{name}.md", github_slug(heading))]
        return any(target and moves(target) != target for target in targets)

    return [
        asset.path
        for asset in docs.assets()
        if any(leads_to_a_move(asset.path, link.target) for link in docs.outline(asset.path).links)
    ]
