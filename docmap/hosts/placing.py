"""Where docmap's own text can go without taking anything from an agent."""

from collections.abc import Mapping
from typing import NamedTuple

from docmap.hosts.files import Files
from docmap.hosts.floor import audit
from docmap.hosts.host import Host, is_in_a_home
from docmap.hosts.options import configured
from docmap.hosts.table import HOSTS
from docmap.scan.kinds import may_be_written
from docmap.scan.markdown.layout import START

USUAL_FILE = "AGENTS.md"


class Effect(NamedTuple):
    """Of a change, on the root's floors."""

    growth: int  # the most characters that any agent's gains
    hidden: list[str]  # files that some agent would stop loading


def effect_of(changes: Mapping[str, str], files: Files) -> Effect:
    hosts = every_host(files)
    growth, hidden = 0, []
    for old, new in zip(audit(files, hosts), audit(files.changed(changes), hosts), strict=True):
        growth = max(growth, new.characters - old.characters)
        kept = {piece.file.real_path for piece in new.pieces}
        hidden += [piece.path for piece in old.pieces if piece.file.real_path not in kept]
    return Effect(growth, hidden)


def files_with_a_block(files: Files) -> list[str]:
    loads = [load for host in every_host(files) for load in host.loads]
    names = [load.glob for load in loads if "*" not in load.glob and not is_in_a_home(load.glob)]
    matches = (files.matches(files.root, name) for name in dict.fromkeys(names))
    found = [files.read(file) for some in matches for file in some]
    return [file.path for file in found if START in file.text.split("\n")]


def default_shell_file(files: Files) -> str:
    """The file that holds the block; else AGENTS.md, unless a new one would hide another."""
    if holders := files_with_a_block(files):
        return holders[0]
    if files.matches(files.root, USUAL_FILE):
        return USUAL_FILE
    hidden = effect_of({USUAL_FILE: START}, files).hidden
    return next(filter(may_be_written, hidden), USUAL_FILE)


def every_host(files: Files) -> list[Host]:
    """As the repo sets them up, whichever of them its config names."""
    return [configured(host, files.root, with_home=False) for host in HOSTS]
