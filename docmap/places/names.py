"""From a name as the shell gives it, such as a title or the end of a path, to a doc or a folder."""

import re
from collections.abc import Iterator

from docmap.filenames import composed, folders_to
from docmap.index.snapshot import Snapshot
from docmap.places.paths import SUGGESTIONS, NotFoundError
from docmap.scan.kinds import is_front_page, is_peripheral
from docmap.scan.languages import ENGLISH
from docmap.scan.navigation import read_navigation


def place_named(typed: str, root: str, snapshot: Snapshot, otherwise: NotFoundError) -> str:
    """A doc's path, or a folder's with its final slash. A name that several share is an error."""
    rows = snapshot.catalog()
    folders = sorted({folder for path in rows for folder in folders_to(path)})
    name = composed(typed).replace("`", "").strip().removeprefix("./")
    if name in ("", ".") and typed.strip():
        return "./"
    found = list(_by_path(name, [*rows, *folders])) or list(_by_title(name, root, snapshot))
    if not found:
        raise otherwise
    originals = [path for path, row in rows.items() if ENGLISH not in row.hidden_from]
    shown = {place for path in originals for place in (path, *folders_to(path))}

    def rank(place: str) -> tuple[bool, bool, bool]:
        return place.rstrip("/") != name.rstrip("/"), is_peripheral(place), place not in shown

    best = min(map(rank, found))
    first, *others = (place for place in found if rank(place) == best)
    if others:
        choices = [first, *others][: 2 * SUGGESTIONS]
        raise NotFoundError(f"{len(others) + 1} docs or folders go by {typed!r}", choices, "")
    return first


def _by_path(name: str, places: list[str]) -> Iterator[str]:
    """By its last parts, with or without the file's ending, or with its title after it."""
    spellings = {f"/{one.rstrip('/')}" for one in (name, re.sub(r"\s+\(.*\)$", "", name))}
    for place in places:
        path = f"/{composed(place).rstrip('/')}"
        stem = path if place.endswith("/") else path.rpartition(".")[0]
        if any(path.endswith(spelling) or stem.endswith(spelling) for spelling in spellings):
            yield place


def _by_title(name: str, root: str, snapshot: Snapshot) -> Iterator[str]:
    """With or without its folder before it. The shell may have cut it short, or left out asides."""
    rows = snapshot.catalog()
    labels = read_navigation(root, rows).labels
    titles = [*((path, row.asset.title) for path, row in rows.items()), *labels.items()]
    wanted, is_cut = _letters(name), name.endswith("…")
    found = set()
    for place, title in titles if wanted else ():
        bare = re.sub(r"[(\[（][^()\[\]（）]*[)\]）]", "", title)
        folders = ("", *folders_to(place)[-2 if is_front_page(place) else -1 :])
        for spelling in {_letters(folder + text) for folder in folders for text in (title, bare)}:
            if spelling == wanted or (is_cut and spelling.startswith(wanted)):
                found.add(place)
    yield from sorted(found)


def _letters(text: str) -> str:
    return re.sub(r"[^\w+#]|_", "", composed(text).casefold())
