"""Saying what a plan keeps and moves, and why."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import groupby

from docmap.hosts.files import Files
from docmap.hosts.floor import Floor, FloorChange, highest
from docmap.scan.markdown.parts import Part
from docmap.slim.cues import sentences_of
from docmap.slim.drafting import Drafts
from docmap.slim.plan import FilePlan, Item, MovedRule
from docmap.slim.pointers import bare_title
from docmap.slim.sources import Source
from docmap.slim.splitting import Split

Sources = Mapping[str, Source]
_NAMED_FILES = 4


def file_plans(
    disk: Files, sources: Sources, references: Sources, twins: Mapping[str, str], drafts: Drafts
) -> list[FilePlan]:
    def size(path: str) -> int:
        return len(disk.read(os.path.join(disk.root, path)).text)

    plans = []
    for path, original in twins.items():
        item = Item(path, "", size(path), "loaded twice, so it becomes an import", original)
        plans.append(
            FilePlan(path, size(path), len(f"@{os.path.basename(original)}\n"), [], [item])
        )
    for path, source in sources.items():
        split, after = drafts.splits[path], len(drafts.sources[path].replace("\r\n", "\n"))
        moves = [*_moves(source, split), *_repeats(source)]
        for doc in map(references.__getitem__, dict.fromkeys(source.unimported.values())):
            why = "a long doc, now linked and not imported"
            moves.append(Item(doc.path, "", len(doc.file.text), why, doc.path))
        plans.append(FilePlan(path, size(path), after, list(_stays(source, split)), moves))
    return sorted(plans)


def _stays(source: Source, split: Split) -> Iterator[Item]:
    staying = set(split.rows)
    for topic in source.topics():
        lines = (n for part in topic for n in range(part.start, part.end) if n in staying)
        if size := sum(len(source.lines[number]) for number in lines):
            inner = [part for top in topic for part in top.walk() if part.start in staying]
            if any(source.overruled.get(top) for top in topic if top.children):
                why = "kept by --keep"
            elif source.is_rule:
                why = "an always-apply rule, which only --move moves"
            elif any(source.verdicts[p].fixed for p in inner if p.kind != "fixed"):
                why = "constraints"
            elif all(part.kind == "fixed" for part in inner):
                why = "a comment, or a block that a tool writes"
            else:
                why = "moving it would gain too little"
            yield Item(source.ref(topic[0], topic[-1]), _title(topic), size, why)


def _moves(source: Source, split: Split) -> Iterator[Item]:
    for doc in split.docs:
        for run in _runs(doc.parts):
            kinds = Counter[str]()
            for part in run:
                is_ordered = source.overruled.get(part) is False
                why = "moved by --move" if is_ordered else source.verdicts[part].why
                kinds[why or "description"] += source.verdicts[part].size
            [(why, _)] = kinds.most_common(1)
            yield Item(source.ref(run[0], run[-1]), _title(run), kinds.total(), why, doc.path)


def _repeats(source: Source) -> Iterator[Item]:
    for original, parts in groupby(sorted(source.repeated, key=_start), source.repeated.get):
        for run in _runs(list(parts)):
            size = sum(source.verdicts[part].size for part in run)
            ref = source.ref(run[0], run[-1])
            yield Item(ref, _title(run), size, "loaded twice", original or "")


def _runs(parts: list[Part]) -> list[list[Part]]:
    runs: list[list[Part]] = []
    for part in parts:
        if not runs or runs[-1][-1].end != part.start:
            runs.append([])
        runs[-1].append(part)
    return runs


def _start(part: Part) -> int:
    return part.start


def _title(parts: Sequence[Part]) -> str:
    texts = (part.title or part.text for top in parts for part in top.walk())
    return bare_title(next(filter(None, texts), "").strip().partition("\n")[0][:300])


def moved_rules(sources: Sources, references: Sources, drafts: Drafts) -> Iterator[MovedRule]:
    for path, source in sources.items():
        for doc in drafts.splits[path].docs:
            yield from _rules_in(source, doc.parts)
    for path in dict.fromkeys(p for source in sources.values() for p in source.unimported.values()):
        yield from _rules_in(references[path], [references[path].root])


def _rules_in(source: Source, parts: Sequence[Part]) -> Iterator[MovedRule]:
    for part in (inner for outer in parts for inner in outer.walk()):
        text = "\n".join(source.lines[number].rstrip() for number in part.head)
        for sentence in sentences_of(text, by_line=part.kind in ("code", "table")):
            if sentence.is_rule:
                yield MovedRule(f"{source.path}:{part.start + sentence.line + 1}", sentence.text)


def worst_floors(changes: list[FloorChange]) -> list[FloorChange]:
    """Each agent's in the root, and in the folders where it is highest before and after."""
    shown: list[FloorChange] = []
    for _, group in groupby(changes, lambda change: change.agent):
        floors = list(group)
        worst = (max(floors, key=lambda one: one.before), max(floors, key=lambda one: one.after))
        shown += dict.fromkeys([floors[0], *worst])
    return shown


def remaining(over: list[Floor], aim: int, files: list[FilePlan]) -> list[str]:
    """Why the aim is out of reach, if it is."""
    if not over:
        return []
    worst, sizes = highest(over), Counter[str]()
    for piece in worst.checked_pieces:
        name = {"skill": "skills' descriptions", "rule": "always-apply rules"}.get(piece.role)
        sizes[name or piece.path] += len(piece.text) + len(piece.cut)
    largest = ", ".join(f"{name} {size:,}" for name, size in sizes.most_common(_NAMED_FILES))
    loaded = {piece.file.real_path for piece in worst.pieces}
    kept = [item for file in files if file.path in loaded for item in file.stays if item.title]
    named = [f"{one.ref} ({one.title})" for one in nlargest(_NAMED_FILES, kept, key=_characters)]
    limit = f"the aim of {aim:,}" if worst.characters > aim else "its own cut-off"
    return [
        f"Constraints alone are over {limit}, so slim stops there: with the shell,"
        f" {worst.host.name} keeps {worst.characters:,} characters"
        f"{f' in {worst.place}' if worst.place else ''} ({largest}). Shorten them, or choose some"
        f" with --move{'; the largest are ' * bool(named)}{', '.join(named)}."
    ]


def _characters(item: Item) -> int:
    return item.characters
