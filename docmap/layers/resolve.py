"""From a reference as somebody typed it to a mapped file and a line, or to the nearest right ones."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.index.records import Source
from docmap.index.snapshot import Snapshot
from docmap.refs import command, section_ref
from docmap.textfile import resolve_inside

_POSITION = r"(?:[:#]L?|\sL)([0-9]{1,9})(?::([0-9]{1,9}))?(?:-L?([0-9]{1,9}))?"
_SUGGESTIONS = 3
_MAX_REF = 2000


class Place(NamedTuple):
    source: Source
    line: int | None  # None for the whole file
    column: int = 1
    end_line: int | None = None


class NotFoundError(DocmapError):
    """A reference to nothing in the map."""

    def __init__(self, cause: str, nearest: list[str], otherwise: str) -> None:
        super().__init__(
            f"{cause}. " + (f"Nearest: {', '.join(nearest)}" if nearest else otherwise)
        )
        self.cause = cause
        self.nearest = nearest


def mapped_path(typed: str, root: str, snapshot: Snapshot) -> str | None:
    """The asset that a path means, be it absolute, a symlink or written the Windows way."""
    if snapshot.holds(typed):
        return typed
    path = inside_root(typed, root)
    return path if path and snapshot.holds(path) else None


def inside_root(typed: str, root: str) -> str | None:
    if not typed.isprintable():
        return None
    return resolve_inside(root, typed.replace("\\", "/"))


def resolve(ref: str, root: str, snapshot: Snapshot) -> Place:
    ref = ref.strip().strip("`")[:_MAX_REF]
    # A file's name may hold `#` or `:`, so try the longest name first.
    for cut in [len(ref), *reversed([mark.start() for mark in re.finditer(r"[#:]|\sL[0-9]", ref)])]:
        if path := mapped_path(ref[:cut], root, snapshot):
            return _place(snapshot.source(path), ref[cut:], snapshot)
    typed, _, anchor = re.sub(f"{_POSITION}$", "", ref).partition("#")
    raise missing_file(typed, snapshot, anchor)


def missing_file(typed: str, snapshot: Snapshot, anchor: str = "") -> NotFoundError:
    if why := snapshot.manifest.unread.get(typed):
        return NotFoundError(f"{typed} could not be read", [], why.capitalize() + ".")
    nearest = []
    for path in nearest_paths(typed, snapshot.paths()):
        kept = anchor and anchor_line(snapshot.source(path), anchor)
        nearest.append(f"{path}#{anchor}" if kept else path)
    nearest = sorted(nearest, key=lambda ref: not ref.endswith(f"#{anchor}")) or _moved(
        anchor, snapshot
    )
    return NotFoundError(f"{typed!r} is not in the map", nearest, "See what is: docmap card")


def nearest_paths(typed: str, paths: Iterable[str]) -> list[str]:
    """Files of the same name, or else of a similar one; those in similar folders first."""
    from difflib import SequenceMatcher, get_close_matches

    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(_bare_name(path), []).append(path)
    name = _bare_name(typed)
    names = [name] if name in by_name else get_close_matches(name, by_name, _SUGGESTIONS, 0.7)
    found = [path for name in names for path in by_name[name]]
    return sorted(found, key=lambda path: -SequenceMatcher(None, typed, path).quick_ratio())[
        :_SUGGESTIONS
    ]


def anchor_line(source: Source, anchor: str) -> int | None:
    lines = source.other_anchors | {s.anchor: s.line for s in source.sections if s.level}
    return lines.get(anchor) or lines.get(anchor.lower())


def nearest_sections(source: Source, anchor: str, snapshot: Snapshot) -> list[str]:
    from difflib import get_close_matches

    anchors = [section.anchor for section in source.sections if section.anchor]
    wanted = anchor.lower()
    close = get_close_matches(wanted, anchors, _SUGGESTIONS, 0.55) or [
        a for a in anchors if wanted in a
    ]
    here = [f"{source.asset.path}#{name}" for name in close[:_SUGGESTIONS]]
    moved = _moved(anchor, snapshot)
    # A name that many files use, such as "usage", is no sign of a move.
    return (moved + here if len(moved) == 1 else here + moved)[:_SUGGESTIONS]


def _place(source: Source, suffix: str, snapshot: Snapshot) -> Place:
    path = source.asset.path
    anchor = re.sub(r"\sL[0-9]+-[0-9]+.*", "", suffix[1:])  # a hit's whole first line will do
    if not anchor:
        return Place(source, None)
    if "%" in anchor:
        from urllib.parse import unquote

        anchor = unquote(anchor)
    if suffix[0] == "#" and (line := anchor_line(source, anchor)):
        return Place(source, line)
    if position := re.fullmatch(_POSITION, suffix) or re.fullmatch(_POSITION, suffix[0] + anchor):
        line, column, end_line = (int(number) if number else None for number in position.groups())
        if not line or line > len(source.lines):
            raise NotFoundError(
                f"{path} has lines 1 to {len(source.lines)}", [], f"See: {command('card', path)}"
            )
        return Place(source, line, column or 1, end_line and max(line, end_line))
    titled = [section for section in source.sections if section.title.lower() == anchor.lower()]
    if len(titled) == 1:
        return Place(source, titled[0].line)
    nearest = nearest_sections(source, anchor, snapshot)
    raise NotFoundError(
        f"{path} has no section {anchor!r}", nearest, f"See its outline: {command('card', path)}"
    )


def _moved(anchor: str, snapshot: Snapshot) -> list[str]:
    return (
        [section_ref(path, anchor, 0) for path in snapshot.files_with_anchor(anchor)[:_SUGGESTIONS]]
        if anchor
        else []
    )


def _bare_name(path: str) -> str:
    return os.path.splitext(re.split(r"[/\\]", path)[-1])[0].lower()
