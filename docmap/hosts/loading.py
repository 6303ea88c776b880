"""Working out which text one agent sends with every request."""

import os
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import lru_cache
from typing import Literal, NamedTuple

from docmap.filenames import folders_to, folders_up_from
from docmap.git import repository_top
from docmap.hosts.files import File, Files
from docmap.hosts.host import Host, Load, agent_home, is_in_a_home, split_home
from docmap.hosts.scopes import applies, is_offered
from docmap.scan.markdown.frontmatter import FrontMatter, read_front_matter
from docmap.scan.markdown.layout import START, imports, without_block_comments

Role = Literal["instructions", "import", "rule", "scoped rule", "rule description", "skill"]


class Piece(NamedTuple):
    file: File
    role: Role
    text: str  # as sent
    verified: bool  # we have the agent's rule for it at first hand
    cut: str = ""  # what the agent's limit takes off its end

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def is_whole_file(self) -> bool:
        return self.role not in ("rule description", "skill")

    @property
    def has_shell(self) -> bool:
        return self.is_whole_file and START in map(str.strip, self.file.text.split("\n"))

    @property
    def in_repo(self) -> bool:
        return not os.path.isabs(self.path)


def instructions(host: Host, files: Files, place: str) -> list[Piece]:
    """When the agent works on `place`: a file, or a folder with its final slash."""
    loader = _Loader(host, files, place)
    own = [load for load in host.loads if not is_in_a_home(load.glob)]
    nesting = [load for load in own if load.nests]
    if files.with_home:
        loader.add_folder("", [load for load in host.loads if is_in_a_home(load.glob)])
        for folder in _parents(host, files.root):
            loader.add_folder(folder, nesting)
    loader.add_folder(files.root, own)
    for folder in folders_to(place):
        loader.add_folder(os.path.join(files.root, folder), nesting)
    return _within_limit(host, loader.pieces)


def _parents(host: Host, root: str) -> list[str]:
    """Outermost first."""
    above = folders_up_from(root)[:0:-1]
    if host.parents == "all":
        return above
    top = repository_top(root) if host.parents == "repository" else None
    return above[above.index(top) :] if top in above else []


class _Loader:
    def __init__(self, host: Host, files: Files, place: str) -> None:
        self._host = host
        self._files = files
        self._place = place
        self.pieces: list[Piece] = []

    def add_folder(self, folder: str, loads: list[Load]) -> None:
        def matches(pattern: str) -> list[str]:
            return self._files.matches(*split_home(self._host, folder, pattern))

        for load in loads:
            if not any(map(matches, load.unless)):
                for file in matches(load.glob):
                    self._add_file(file, load)

    def _add_file(self, name: str, load: Load, hops: int = 0) -> None:
        file = self._files.read(name)
        if self._is_skipped(name, file, load):
            return
        text = file.text
        role: Role = "import" if hops else "instructions"
        if load.scope and not hops:
            front = _front_matter(text)
            if not applies(load, front, self._place):
                if is_offered(load, front):
                    description = front.text("description")
                    self.pieces.append(Piece(file, "rule description", description, load.verified))
                return
            role = "rule" if applies(load, front, "") else "scoped rule"
            text = "\n".join(text.split("\n")[front.length :])
        if self._host.strips_comments:
            text = _without_comments(text)
        self.pieces.append(Piece(file, role, text, load.verified))
        folders = [os.path.dirname(name)]
        if load.scope == "globs":  # Cursor's rules name files from the root
            folders.append(self._files.root)
        for target in _imports(text) if hops < load.imports else ():
            for folder in folders:
                imported = os.path.normpath(os.path.join(folder, os.path.expanduser(target)))
                self._add_file(imported, load, hops + 1)

    def _is_skipped(self, name: str, file: File, load: Load) -> bool:
        host, loaded = self._host, [piece.file for piece in self.pieces]
        if not file.text.strip() or len(file.text.encode()) > (host.largest_file or float("inf")):
            return True
        if any(fnmatch(name.replace(os.sep, "/"), pattern) for pattern in host.excludes):
            return True
        if host.merges_equal_files and any(_is_equal_sibling(file, other) for other in loaded):
            return True
        return bool(load.imports) and any(other.real_path == file.real_path for other in loaded)


def _is_equal_sibling(file: File, other: File) -> bool:
    is_sibling = posixpath.dirname(file.path) == posixpath.dirname(other.path)
    return is_sibling and file.text.strip() == other.text.strip()


def skills(host: Host, files: Files) -> list[Piece]:
    by_name: dict[str, Piece | None] = {}
    for load, file in _skill_files(host, files):
        front = _front_matter(file.text)
        stem = file.path.removesuffix("/SKILL.md").removesuffix(".md")
        name = front.text("name") or os.path.basename(stem)
        description = f"{front.text('description')} {front.text('when_to_use')}".strip()
        if not file.text or (
            host.skills_need_metadata and not (front.text("name") and description)
        ):
            continue
        description = description or _first_paragraph(file.text, front)
        line = f"{name}: {description[: host.description_limit] or file.path}"
        is_manual = front.text("disable-model-invocation").lower() == "true"
        by_name.setdefault(name, None if is_manual else Piece(file, "skill", line, load.verified))
    return [piece for piece in by_name.values() if piece]


def _skill_files(host: Host, files: Files) -> Iterator[tuple[Load, File]]:
    for load in host.skills:
        if files.with_home or not is_in_a_home(load.glob):
            for name in files.matches(*split_home(host, files.root, load.glob)):
                yield load, files.read(name)


def _first_paragraph(text: str, front: FrontMatter) -> str:
    body = "\n".join(text.split("\n", front.length)[front.length :]).strip()
    return " ".join(re.split(r"\n\s*\n", body, maxsplit=1)[0].lstrip("# ").split())


# Most files are loaded by several agents, and in several folders.
_without_comments = lru_cache(256)(without_block_comments)


@lru_cache(256)
def _imports(text: str) -> list[str]:
    return list(imports(text))


@lru_cache(1024)
def _front_matter(text: str) -> FrontMatter:
    return read_front_matter(text.split("\n", 200))


def _within_limit(host: Host, pieces: list[Piece]) -> list[Piece]:
    if host.byte_limit is None:
        return pieces
    kept, room = [], host.byte_limit
    for number, piece in enumerate(pieces):
        data = piece.text.encode()
        if host.drops_first_files:
            is_dropped = (
                number + 1 < len(pieces)
                and sum(len(p.text.encode()) for p in pieces[number:]) > host.byte_limit
            )
            room = 0 if is_dropped else host.byte_limit
        elif piece.path.startswith(os.path.join(agent_home(host), "")):
            # The limit is on the project's files, so the user's own use none of it.
            room = host.byte_limit + len(data)
        sent = data[: max(0, room)].decode(errors="ignore")
        kept.append(piece._replace(text=sent, cut=piece.text[len(sent) :]))
        room -= len(data)
    return kept
