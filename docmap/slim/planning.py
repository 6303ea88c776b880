"""Making the plan."""

import os
import re
from collections.abc import Mapping, Sequence

from docmap.api import DocMap
from docmap.errors import DocmapError, did_you_mean
from docmap.filenames import resolve_inside
from docmap.git import git
from docmap.hosts.files import Files
from docmap.hosts.floor import Floor, audit, floor_changes, judged_hosts, places_with_rules
from docmap.hosts.placing import USUAL_FILE, every_host
from docmap.layers.shell.splice import current_block, without_block
from docmap.scan.markdown.layout import layout_of
from docmap.slim.choosing import choose, cuts_in
from docmap.slim.drafting import Drafts, draft
from docmap.slim.explaining import file_plans, moved_rules, remaining, worst_floors
from docmap.slim.plan import Plan, Write
from docmap.slim.repeats import drop_repeats, imports_for_copies
from docmap.slim.sources import Source
from docmap.slim.unimporting import import_cuts, is_reference
from docmap.textfile import Decoded, decode_exactly, read_or_empty, unix_newlines


def plan_slim(
    docs: DocMap, aim: int | None = None, keep: Sequence[str] = (), move: Sequence[str] = ()
) -> Plan:
    return _Planner(docs.frozen(), aim or docs.config.budgets.floor).plan(keep, move)


class _Planner:
    def __init__(self, docs: DocMap, aim: int) -> None:
        self._docs, self._root, self._aim = docs, docs.root, aim
        self._disk = Files(docs.root)
        self._hosts = judged_hosts(self._disk, docs.config)
        # An agent that the config does not name must not lose its instructions either.
        self._every_host = every_host(self._disk)
        mapped = [asset.path for asset in docs.assets()]
        self._places = places_with_rules(docs.root, docs.config, self._every_host, mapped)
        self._shell = docs.shell()
        self._twins: dict[str, str] = {}
        self._texts: dict[str, str] = {}  # of the files that gain or become an import
        self._notes: list[str] = []

    def plan(self, keep: Sequence[str], move: Sequence[str]) -> Plan:
        before = audit(self._disk, self._hosts, self._places)
        is_over = bool(self._over({}))
        if is_over:
            self._import_copies(keep)
        loaded = self._sources(self._floors(self._texts))
        self._overrule(loaded, keep, move)
        for source in loaded.values():
            source.judge(self._root)
        imported = self._only_imported()
        references = {p: s for p, s in loaded.items() if p in imported and is_reference(s)}
        sources = {path: source for path, source in loaded.items() if path not in references}

        if is_over:
            drop_repeats(
                sources, audit(self._disk.changed(self._texts), self._every_host, self._places)
            )
        without_repeats = draft(self._docs, sources, references, {}).sources
        cuts = [cut for source in sources.values() for cut in cuts_in(source)]
        cuts += import_cuts(self._root, sources, references)
        texts = self._texts | without_repeats
        choose(cuts, self._floors(texts) if is_over else [], self._aim, self._shell_room())

        drafts = draft(self._docs, sources, references, self._twins)
        texts = self._texts | drafts.sources
        after = audit(self._disk.changed(texts), self._hosts, self._places)
        still_over = self._over(texts)
        self._notes += [
            f"{path} links to text that moves. Mend that by hand." for path in drafts.unmended
        ]
        files = file_plans(self._disk, sources, references, self._twins, drafts)
        return Plan(
            aim=self._aim,
            is_within_aim=not still_over,
            floors=worst_floors(floor_changes(before, after)),
            files=files,
            moved_rules=list(moved_rules(sources, references, drafts)),
            mended=list(drafts.linking),
            notes=self._notes + remaining(still_over, self._aim, files),
            writes=self._writes(sources, drafts),
        )

    def _floors(self, texts: Mapping[str, str]) -> list[Floor]:
        """With those texts, and with the shell that `build` would write."""
        files = self._disk.changed(texts)
        if self._shell:
            file = files.read(os.path.join(self._root, self._shell.path))
            path = USUAL_FILE if self._twins.get(file.path) == USUAL_FILE else file.path
            text = files.read(os.path.join(self._root, path)).text
            files = files.changed({path: self._shell.put_into(Decoded(text))})
        return audit(files, self._hosts, self._places)

    def _over(self, texts: Mapping[str, str]) -> list[Floor]:
        return [floor for floor in self._floors(texts) if floor.is_over(self._aim)]

    def _shell_room(self) -> int:
        """The new docs will enter the shell."""
        if self._shell is None:
            return 0
        text = self._disk.read(os.path.join(self._root, self._shell.path)).text
        size = len(current_block(self._shell.put_into(Decoded(text)))[1])
        return max(0, self._docs.config.budgets.shell - size)

    def _import_copies(self, keep: Sequence[str]) -> None:
        copies = imports_for_copies(self._over({}), self._disk, self._every_host)
        for copy, original in copies:
            if copy in keep or not (self._may_change(copy) and self._may_change(original)):
                continue
            file, line = self._read(copy), f"@{USUAL_FILE}"
            if without_block(file).split() == without_block(self._read(original)).split():
                self._twins[copy] = original
                self._texts |= {copy: line + file.newline, original: self._read(original).text}
            elif line not in file.text.split():
                self._texts[copy] = file.text.rstrip() + f"\n\n{line}\n".replace("\n", file.newline)

    def _sources(self, floors: list[Floor]) -> dict[str, Source]:
        pieces = [p for floor in floors for p in floor.checked_pieces if p.is_whole_file]
        rules = {piece.file.real_path for piece in pieces if piece.role == "rule"}
        sources = {}
        for path in sorted({piece.file.real_path for piece in pieces} - self._twins.keys()):
            if os.path.exists(os.path.join(self._root, path)) and self._may_change(path):
                file = self._read(path)
                text = self._texts.get(path, file.text)
                if text.strip():
                    sources[path] = Source.of(path, file._replace(text=text), path in rules)
        return sources

    def _only_imported(self) -> set[str]:
        pieces = [piece for floor in self._floors(self._texts) for piece in floor.pieces]
        by_name = {piece.file.real_path for piece in pieces if piece.role != "import"}
        return {piece.file.real_path for piece in pieces} - by_name

    def _read(self, path: str) -> Decoded:
        return decode_exactly(read_or_empty(os.path.join(self._root, path)))

    def _may_change(self, path: str) -> bool:
        try:
            layout_of(unix_newlines(self._read(path).text))
        except DocmapError as error:
            note = f"{path} is left alone: {str(error).rstrip('.')}."
        else:
            if git(self._root, "check-ignore", "--", path) is None:
                return True
            note = f"{path} is left alone: git ignores it, and its text would move into the open."
        self._notes += [note] * (note not in self._notes)
        return False

    def _overrule(
        self, sources: Mapping[str, Source], keep: Sequence[str], move: Sequence[str]
    ) -> None:
        """Where two references overlap, the narrower one holds."""
        named = []
        for ref, must_stay in [*((ref, False) for ref in move), *((ref, True) for ref in keep)]:
            typed = re.split(r"#|:(?=L?[0-9])", ref)[0]
            place = ref.removeprefix(typed)
            path = self._twins.get(typed, typed)
            if path not in sources:
                path = resolve_inside(self._root, path.replace("\\", "/")) or path
            if path not in sources:
                raise DocmapError(
                    f"{typed} is not loaded on every turn. {did_you_mean(typed, sources)}"
                )
            if not (parts := sources[path].parts_at(place)):
                raise DocmapError(f"{ref} holds no whole block. Take a reference from the plan.")
            named.append((parts[0].start - parts[-1].end, must_stay, path, parts))
        for _, must_stay, path, parts in sorted(named, key=lambda one: one[:2]):
            sources[path].overrule(parts, must_stay)

    def _writes(self, sources: Mapping[str, Source], drafts: Drafts) -> list[Write]:
        """New docs first, then the links to them; a copy goes after the file that it repeats."""
        writes = [Write(path, text.encode(), None) for path, text in drafts.new_docs.items()]
        texts = drafts.linking | self._texts | drafts.sources

        def place(path: str) -> tuple[bool, bool, bool]:
            is_copy = path in self._twins or (path in sources and bool(sources[path].repeated))
            return path not in drafts.linking, is_copy, path in self._twins

        for path in sorted(texts, key=place):
            file = os.path.join(self._root, path)
            old, data = read_or_empty(file), self._read(path).encode(texts[path])
            # Two names of one file are about to hold different texts.
            others = (os.path.join(self._root, other) for other in texts if other != path)
            is_shared = os.stat(file).st_nlink > 1 and any(
                os.path.samefile(file, o) for o in others
            )
            breaks_link = os.path.islink(file) or is_shared
            if data != old or os.path.islink(file):
                writes.append(Write(path, data, old, breaks_link))
        return writes
