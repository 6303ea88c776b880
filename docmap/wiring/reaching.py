"""Bringing the shell before an agent that does not load its file, at a shell's cost at most."""

import os
from typing import NamedTuple

from docmap.filenames import resolve_inside
from docmap.hosts.advice import REMINDER
from docmap.hosts.files import Files
from docmap.hosts.floor import audit
from docmap.hosts.host import Host
from docmap.hosts.placing import effect_of
from docmap.scan.kinds import may_be_written
from docmap.textfile import Decoded
from docmap.wiring.edits import Edit, import_edit, reminder_edit


class Reach(NamedTuple):
    edit: Edit | None = None
    note: str = ""


def reach(host: Host, files: Files, shell_file: str, allowance: int) -> Reach:
    """`files` are as they will be with the shell. No floor may grow by more than `allowance`."""
    [floor] = audit(files, [host])
    own_file = host.import_into
    is_missing = host.needs_own_file and not files.matches(files.root, own_file)
    if floor.sees_shell and not is_missing:
        return Reach()
    if any(REMINDER in piece.text for piece in floor.pieces):
        return Reach(reminder_edit(own_file)) if own_file else Reach()
    if may_be_written(own_file) and resolve_inside(files.root, own_file) != shell_file:
        text = Decoded(files.read(os.path.join(files.root, own_file)).text)
        by_import, by_reminder = import_edit(own_file, shell_file), reminder_edit(own_file)
        effect = effect_of({own_file: by_import.apply(text)}, files)
        if effect.growth <= allowance and not effect.hidden:
            return Reach(by_import)
        if not effect_of({own_file: by_reminder.apply(text)}, files).hidden:
            return Reach(
                by_reminder,
                f"{own_file} gets a reminder and not the shell, since importing {shell_file} would"
                f" add {effect.growth:,} characters to every turn.",
            )
    if floor.sees_shell:
        return Reach()
    return Reach(
        note=f"{host.name} does not load {shell_file}, so it will not see the shell."
        " See `docmap floor`."
    )
