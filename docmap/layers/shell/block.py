"""The block's text. It depends on paths, titles, menus, front pages' openings and config."""

from collections import defaultdict
from collections.abc import Sequence

from docmap.config import Pin
from docmap.filenames import composed, folders_to
from docmap.hosts.advice import REMINDER
from docmap.layers.shell import openings
from docmap.layers.shell.fitting import fit
from docmap.layers.shell.lines import Describer, Line
from docmap.layers.shell.weighing import NEGLIGIBLE, size_class, weight_of
from docmap.layers.shell.wording import has_chinese
from docmap.scan.document import Asset
from docmap.scan.kinds import (
    ARCHIVE_FOLDERS,
    FIXTURE_FOLDERS,
    FOREIGN_FOLDERS,
    is_front_page,
    lies_in,
)
from docmap.scan.languages import CHINESE, ENGLISH
from docmap.scan.markdown.layout import END, START
from docmap.scan.navigation import Navigation
from docmap.scan.translations import translated

_SHORTEST_NAME = len("a.md, ")


def is_listed(asset: Asset, own_file: str) -> bool:
    """The root's instruction files need no mention: they are loaded anyway."""
    is_in_root = "/" not in asset.path.removeprefix(".github/").removeprefix(".claude/")
    return not (asset.path == own_file or (asset.kind == "instructions" and is_in_root))


def what_the_shell_uses(asset: Asset) -> Asset:
    """So that most edits to a doc leave this as it is."""
    speaks_for_folder = asset.kind == "skill" or is_front_page(asset.path)
    summary = asset.summary if speaks_for_folder else ""
    return asset._replace(summary=summary, tokens=size_class(asset.tokens), has_shell=False)


def shell_block(
    assets: Sequence[Asset], budget: int, navigation: Navigation, pinned: Sequence[Pin] = ()
) -> str:
    """With a blank line inside each marker, as Markdown formatters want it."""
    assets = sorted(map(as_on_any_machine, assets))
    languages = {asset.path: asset.language for asset in assets}
    copies = translated(languages, CHINESE if languages.get("README.md") == CHINESE else ENGLISH)
    originals = [asset for asset in assets if asset.path not in copies]
    is_chinese = 2 * sum(has_chinese(asset.title) for asset in originals) > len(originals)
    phrases = openings.CHINESE if is_chinese else openings.ENGLISH
    describer = Describer(assets, navigation, phrases)

    pins = [describer.pinned_line(pin) for pin in pinned]
    top = f"{START}\n\n{phrases.opening}" + "".join(f"\n{_whole(line)}" for line in pins)
    # An agent that loads both the shell and the reminder still pays for one shell at most.
    room = budget - len(f"{top}\n\n\n{END}") - len(f"\n\n{REMINDER}\n")
    unpinned = [asset for asset in originals if asset.path not in {pin.path for pin in pinned}]
    listing = _listing(describer, unpinned, sorted(set(copies.values())), room)
    if not (listing or pins):
        return f"{top}\n{END}"
    return "\n".join(filter(None, [top, listing])) + f"\n\n{END}"


def as_on_any_machine(asset: Asset) -> Asset:
    if asset.path.isascii():
        return asset
    return asset._replace(path=composed(asset.path), title=composed(asset.title))


def _listing(describer: Describer, assets: list[Asset], translations: list[str], room: int) -> str:
    docs, rules, old_versions = [], [], set()
    for asset in assets:
        if archive := _archive_of(asset.path):
            old_versions.add(archive)
        elif asset.kind != "instructions":
            docs.append(asset)
        elif not lies_in(asset.path, FIXTURE_FOLDERS | FOREIGN_FOLDERS):
            rules.append(asset)
    has_copies = translations or old_versions
    copies = [describer.copies_line(translations, sorted(old_versions))] if has_copies else []
    rule_lines = list(describer.rule_lines(rules))
    for some in (docs, [doc for doc in docs if weight_of(doc) > NEGLIGIBLE]):
        if 0 < len(some) * _SHORTEST_NAME <= room:
            lines = _in_order(describer.folder_lines(some, with_every_title=True))
            if len(text := "\n".join(map(_whole, [*lines, *rule_lines, *copies]))) <= room:
                return text
    lines = _in_order(describer.folder_lines(docs, with_every_title=False))
    return fit([*lines, *rule_lines], room, copies)


def _whole(line: Line) -> str:
    return line.text(line.names, is_whole=True)


def _archive_of(path: str) -> str | None:
    folders = (one for one in folders_to(path) if one.split("/")[-2].lower() in ARCHIVE_FOLDERS)
    return next(folders, None)


def _in_order(lines: list[Line]) -> list[Line]:
    """At each level of the tree, the folder with the most docs comes first."""
    totals: dict[str, float] = defaultdict(float)
    for line in lines:
        for folder in folders_to(line.folder) or [""]:
            totals[folder] += line.weight
    totals[""] = max(totals.values(), default=0) - 0.001  # right after the main docs

    def place(line: Line) -> list[tuple[float, str]]:
        return [(-totals[folder], folder) for folder in folders_to(line.folder) or [""]]

    return sorted(lines, key=place)
