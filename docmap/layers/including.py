"""The text that an include directive stands for. It is read from the disk, so it is never stale."""

import ast
import os
import posixpath
import re
from collections.abc import Iterator

from docmap.errors import DocmapError
from docmap.filenames import folders_to, resolve_inside
from docmap.git import git
from docmap.index.snapshot import Snapshot
from docmap.scan.document import Include
from docmap.scan.formats import without_inline_data
from docmap.scan.kinds import is_personal
from docmap.scan.patterns import Patterns
from docmap.textfile import read_text

_REGION_START = r"(?:\[start:|#\s?region\s+|\btag::|\bANCHOR:\s*){name}(?![\w-])"
_REGION_END = (
    r"(?:\[end:|\bend::|\bANCHOR_END:\s*){name}(?![\w-])|#\s?endregion(?:\s+{name}\b|\W*$)"
)


def included_rows(include: Include, including: str, root: str, snapshot: Snapshot) -> list[str]:
    """What to show under a directive in the doc at `including`, or why there is nothing."""
    try:
        path = _find(include.target, including, root, snapshot)
        rows = _select(include, path, _rows_of(path, root, snapshot), snapshot)
    except DocmapError as error:
        return [f"[not included: {error}]"]
    return [f"[from {path}]", *rows, f"[end of {posixpath.basename(path)}]"]


def _find(target: str, including: str, root: str, snapshot: Snapshot) -> str:
    """Each generator has a base folder of its own, which is always the doc's or one above it."""
    relative = target.replace("\\", "/").removeprefix("@").lstrip("/")
    for folder in [*reversed(folders_to(including)), ""]:
        written = posixpath.normpath(folder + relative)
        path = resolve_inside(root, written)
        if path and path != including and os.path.isfile(os.path.join(root, path)):
            return _allowed(path, root, snapshot)
    # A note in a vault is named without its folder or suffix.
    notes = [path for path in snapshot.paths() if f"/{path}".endswith(f"/{relative}.md")]
    if not notes:
        raise DocmapError("there is no such file in the repo")
    nearest = max(notes, key=lambda path: len(posixpath.commonpath([path, including])))
    return _allowed(nearest, root, snapshot)


def _allowed(path: str, root: str, snapshot: Snapshot) -> str:
    if snapshot.holds(path) and path not in snapshot.manifest.private:
        return path
    *folders, name = path.split("/")
    is_hidden = name.startswith(".") or any(f[0] == "." and f != ".github" for f in folders)
    if is_hidden or name.endswith(".env") or is_personal(path):
        raise DocmapError("it is a hidden or personal file")
    exclude = snapshot.manifest.config.exclude
    if exclude and Patterns(exclude).covers(path):
        raise DocmapError("docmap.yaml excludes it")
    if git(root, "ls-files", "--error-unmatch", "--", f":(literal){path}") is None:
        raise DocmapError("git does not track it")
    if path in snapshot.manifest.unread or (path.endswith(".ipynb") and not snapshot.holds(path)):
        raise DocmapError("it is not mapped")  # and its raw text would show what a reader hides
    return path


def _rows_of(path: str, root: str, snapshot: Snapshot) -> list[str]:
    if snapshot.holds(path):
        return snapshot.text(path).rows
    text = without_inline_data(read_text(os.path.join(root, path), path))
    return text.removesuffix("\n").split("\n")


def _select(include: Include, path: str, rows: list[str], snapshot: Snapshot) -> list[str]:
    if include.region:
        names = include.region.split(";")
        rows = [row for name in names for row in _region(name, path, rows, snapshot)]
    if include.start_after:
        rows = rows[_row_with(include.start_after, rows) + 1 :]
    if include.end_before:
        rows = rows[: _row_with(include.end_before, rows)]
    return list(_numbered(include.lines, rows)) if include.lines else rows


def _row_with(text: str, rows: list[str]) -> int:
    for number, row in enumerate(rows):
        if text in row:
            return number
    raise DocmapError(f"the file has no line with {text!r}")


def _numbered(ranges: str, rows: list[str]) -> Iterator[str]:
    """The rows that ranges such as "1-5,9,12-" name, with a mark for each gap between them."""
    previous = None
    for first, dash, last in re.findall(r"(?=[0-9-])([0-9]{0,9})(-?)([0-9]{0,9})", ranges)[:100]:
        start = max(1, int(first or 1))
        end = int(last or len(rows)) if dash else start
        if previous is not None and start != previous + 1:
            yield "…"
        yield from rows[start - 1 : end]
        previous = end


def _region(name: str, path: str, rows: list[str], snapshot: Snapshot) -> list[str]:
    """The rows between a region's marks; or else a doc's section, or a Python object."""
    start, end = (re.compile(p.format(name=re.escape(name))) for p in (_REGION_START, _REGION_END))
    selected, is_inside = [], False
    for row in rows:
        if is_inside and end.search(row):
            is_inside = False
        elif is_inside:
            selected.append(row)
        else:
            is_inside = bool(start.search(row))
    if not selected and snapshot.holds(path):
        selected = _section(name, path, rows, snapshot)
    if not selected and path.endswith(".py"):
        selected = _python_object(name, rows)
    if not selected:
        raise DocmapError(f"{path} has no part named {name!r}")
    return selected


def _section(name: str, path: str, rows: list[str], snapshot: Snapshot) -> list[str]:
    if name.startswith("^"):  # a vault's mark on one paragraph
        return [row for row in rows if row.endswith(name)]
    sections = snapshot.outline(path).sections
    for section in sections:
        if name.lower() in (section.title.lower(), section.anchor):
            ends = [s.row for s in sections if s.row > section.row and s.level <= section.level]
            return rows[section.row - 1 : ends[0] - 1 if ends else len(rows)]
    return []


def _python_object(name: str, rows: list[str]) -> list[str]:
    """The code is only parsed, never run."""
    try:
        body = ast.parse("\n".join(rows)).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return []
    for part in name.split("."):
        kinds = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
        if not (named := [node for node in body if isinstance(node, kinds) and node.name == part]):
            return []
        found, body = named[0], named[0].body
    first = min(node.lineno for node in [found, *found.decorator_list])
    return rows[first - 1 : found.end_lineno]
