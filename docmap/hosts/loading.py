"""Working out which text one agent sends with every request."""

import contextlib
import glob
import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import resolve_inside
from docmap.hosts import jsonc
from docmap.hosts.table import Host, Load, agent_home
from docmap.scan.markdown.frontmatter import FrontMatter, read_front_matter
from docmap.scan.markdown.layout import START, imports, without_block_comments
from docmap.textfile import decode_exactly, read_bytes, unix_newlines

Role = Literal["instructions", "import", "rule", "rule description", "skill"]


class Piece(NamedTuple):
    path: str  # from the root; absolute if it lies outside
    role: Role
    text: str  # as sent
    verified: bool  # we have the agent's rule for it at first hand
    cut: str = ""  # what the agent's limit takes off its end
    source: str = ""  # as written, with any comments that the agent strips

    @property
    def has_shell(self) -> bool:
        return START in map(str.strip, self.source.split("\n"))

    @property
    def in_repo(self) -> bool:
        return not os.path.isabs(self.path)


def always_on(host: Host, root: str, with_home: bool) -> list[Piece]:
    """`with_home` adds what lies outside the root: the user's own files, and parent folders'."""
    loader, loads = _Loader(host, root, with_home), loads_of(host, root)
    inherited = [
        load._replace(glob=up + load.glob, unless=[up + name for name in load.unless])
        for up in (_ways_up(root) if with_home and host.reads_parents else ())
        for load in loads
        if "/" not in load.glob
    ]
    for load in sorted(inherited + loads, key=lambda load: load.glob[0] not in "$~"):
        if not any(loader.matches(name) for name in load.unless):
            for file in loader.matches(load.glob):
                loader.add_file(file, load)
    return _within_limit(host, loader.pieces) + list(loader.skills())


def overriding_files(load: Load, root: str) -> list[str]:
    return [name for name in load.unless if os.path.exists(os.path.join(root, name))]


def _ways_up(root: str) -> list[str]:
    """To each folder between the top of the repository and the root, the top first."""
    ways = ["../" * count for count in range(root.count(os.sep) + 1)]
    tops = [
        count for count, up in enumerate(ways) if os.path.exists(os.path.join(root, up, ".git"))
    ]
    return ways[tops[0] : 0 : -1] if tops else []


def import_file(host: Host, root: str) -> str:
    """The file in the root whose imports this agent follows."""
    return next(iter(_configured_names(host, root)), host.import_into)


def _configured_names(host: Host, root: str) -> list[str]:
    with contextlib.suppress(DocmapError, ValueError, LookupError, TypeError):
        file, *keys = host.names_setting
        value = jsonc.loads(_as_agents_read(os.path.join(root, file)))
        for key in keys:
            value = value[key]
        return [value] if isinstance(value, str) else list(map(str, value))
    return []


def loads_of(host: Host, root: str) -> list[Load]:
    names = [glob.escape(name) for name in _configured_names(host, root)]
    return [
        load._replace(glob=name)
        for load in host.loads
        for name in (names if names and load.glob == host.import_into else [load.glob])
    ]


class _Loader:
    def __init__(self, host: Host, root: str, with_home: bool) -> None:
        self._host = host
        self._root = root
        self._with_home = with_home
        self.pieces: list[Piece] = []

    def matches(self, pattern: str) -> list[str]:
        folder = self._root
        if pattern[0] in "$~":
            if not self._with_home:
                return []
            folder = agent_home(self._host) if pattern[0] == "$" else os.path.expanduser("~")
            pattern = pattern[2:]
        found = [
            os.path.join(folder, name)
            for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True))
        ]
        return [file for file in found if os.path.isfile(file)]

    def add_file(self, file: str, load: Load, hops: int = 0) -> None:
        path, text = self._read(file)
        if not text.strip() or len(text.encode()) > (self._host.largest_file or float("inf")):
            return
        if self._host.merges_equal_files and any(
            piece.text.strip() == text.strip() for piece in self.pieces
        ):
            return
        if load.imports and any(self._is_same(piece, file) for piece in self.pieces):
            return
        source = text
        role: Role = "instructions" if load.when == "always" else "rule"
        if hops:
            role = "import"
        if role == "rule":
            front = _front_matter(text)
            if not _applies(load, front):
                if (
                    load.when == "alwaysApply"
                    and front.text("description")
                    and not front.text("globs")
                ):
                    self.pieces.append(
                        Piece(path, "rule description", front.text("description"), load.verified)
                    )
                return
            text = "\n".join(text.split("\n")[front.length :])
        if self._host.strips_comments:
            text = without_block_comments(text)
        self.pieces.append(Piece(path, role, text, load.verified, source=source))
        folders = [os.path.dirname(file)]
        if role == "rule":  # Cursor's rules name files from the root
            folders.append(self._root)
        if hops >= load.imports:
            return
        for target in imports(text):
            for folder in folders:
                self.add_file(os.path.join(folder, os.path.expanduser(target)), load, hops + 1)

    def skills(self) -> Iterator[Piece]:
        seen = set()
        for load in self._host.skills:
            for file in self.matches(load.glob):
                path, text = self._read(file)
                front = _front_matter(text)
                name = front.text("name") or os.path.basename(os.path.dirname(file))
                description = f"{front.text('description')} {front.text('when_to_use')}".strip()
                complete = front.text("name") and description
                if not text or name in seen or (self._host.skills_need_metadata and not complete):
                    continue
                seen.add(name)
                if front.text("disable-model-invocation").lower() != "true":
                    line = f"{name}: {description[: self._host.description_limit] or path}"
                    yield Piece(path, "skill", line, load.verified)

    def _read(self, file: str) -> tuple[str, str]:
        """The name to show, and the text; which is empty if it is out of bounds or unreadable."""
        inside = resolve_inside(self._root, file) is not None
        path = (
            os.path.relpath(file, self._root).replace(os.sep, "/")
            if inside
            else os.path.normpath(file)
        )
        with contextlib.suppress(DocmapError):
            return path, _as_agents_read(file) if inside or self._with_home else ""
        return path, ""

    def _is_same(self, piece: Piece, file: str) -> bool:
        return os.path.samefile(os.path.join(self._root, piece.path), file)


def _applies(load: Load, front: FrontMatter) -> bool:
    if load.when == "no paths":
        return not front.text("paths")
    if load.when == "alwaysApply":
        return front.text("alwaysapply").lower() == "true"
    return not {"**", "**/*"}.isdisjoint(front.items("applyto"))


@lru_cache(256)  # most skills are loaded by several agents
def _front_matter(text: str) -> FrontMatter:
    return read_front_matter(text.split("\n", 200))


def _as_agents_read(file: str) -> str:
    return unix_newlines(decode_exactly(read_bytes(file), errors="replace").text)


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
