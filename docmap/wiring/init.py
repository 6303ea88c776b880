"""`init` and `init --remove`."""

import contextlib
import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.filenames import folders_to, resolve_inside
from docmap.git import git
from docmap.hosts.files import Files
from docmap.hosts.floor import FloorChange, audit, floor_changes
from docmap.hosts.host import Host
from docmap.hosts.options import configured
from docmap.hosts.table import HOSTS, hosts_named
from docmap.layers.build import Shell, review_warnings
from docmap.layers.shell.splice import current_block
from docmap.safewrite import refuse_if_left_out, rewrite
from docmap.scan.kinds import may_be_written
from docmap.setfiles import SETS_FOLDER, sets_under
from docmap.textfile import Decoded, decode_exactly, read_or_empty
from docmap.wiring.agents import (
    config_edits,
    detect,
    files_of_others,
    no_agent_note,
    notes_for,
    readers_of,
)
from docmap.wiring.edits import (
    Edit,
    EditedError,
    Purpose,
    file_edit,
    import_edit,
    reminder_edit,
    shell_edit,
)
from docmap.wiring.reaching import reach
from docmap.wiring.receipt import RECEIPT_FILE, Receipt
from docmap.wiring.starter import STARTER_FILE, starter_set

_NAMED = 10


class Change(NamedTuple):
    file: str
    what: str  # the edit's name
    outcome: str  # "added", "removed", "unchanged" or "left alone"
    reason: str = ""  # why it was left alone
    snippet: str = ""  # to paste instead


class Wiring(NamedTuple):
    agents: list[str]
    changes: list[Change]
    notes: list[str]  # what is left for the user to do
    floors: Sequence[FloorChange] = ()


def wire(
    docs: DocMap,
    agents: Sequence[str] = (),
    hook: bool = False,
    dry_run: bool = False,
    steer: bool = False,
) -> Wiring:
    named = hosts_named(agents or docs.config.agents) or detect(docs.root)
    shell, files = docs.shell(), Files(docs.root)
    hosts = named or (readers_of(shell.path) if shell else [])
    before = audit(files, [configured(host, docs.root, with_home=False) for host in hosts])
    edits, notes = _shell_edits(docs, shell, named) if shell else ([], [])
    edits += [edit for host in named for edit in config_edits(host, docs.root, hook, steer)]
    notes += [note for host in named for note in notes_for(host, docs.root, hook, steer)]
    notes += [] if named else [no_agent_note(hosts)]
    if not sets_under(os.path.join(docs.root, SETS_FOLDER)):
        edits.append(file_edit(STARTER_FILE, Purpose.QUERY_SET, starter_set(docs)))
    receipt = Receipt.load(docs.root)
    if shell:
        notes += _untracked_notes(docs, shell) + _block_notes(docs, shell)
    after = Files(docs.root).changed(_texts_after(edits, docs.root))
    floors = floor_changes(before, audit(after, [floor.host for floor in before]))
    changes = [
        _guarded(edit, lambda edit: _add(edit, docs.root, receipt, dry_run))
        for edit in {_key(edit): edit for edit in edits}.values()  # agents may share a file
    ]
    left_alone = {change.file for change in changes if change.reason}
    if shell and not dry_run and shell.path not in left_alone:
        docs.build()  # a file made for an import may belong in the shell
    written = [change.file for change in changes if not change.reason]
    if ignored := _ignored(docs.root, [*written, RECEIPT_FILE]):
        notes.append(
            f"git ignores {', '.join(ignored)}, so what was added there will not reach your team."
            " Use `git add -f`, or change the ignore rules."
        )
    return Wiring([host.name for host in hosts], changes, notes, floors)


def _shell_edits(docs: DocMap, shell: Shell, hosts: list[Host]) -> tuple[list[Edit], list[str]]:
    edits = [shell_edit(shell.path, shell)]
    notes: list[str] = []
    for host in hosts:
        files = Files(docs.root).changed(_texts_after(edits, docs.root))
        as_set_up = configured(host, docs.root, with_home=False)
        way = reach(as_set_up, files, shell.path, docs.config.budgets.shell)
        edits += filter(None, [way.edit])
        notes += filter(None, [way.note])
    return edits, notes


def _texts_after(edits: list[Edit], root: str) -> dict[str, str]:
    """The instruction files as the edits will leave them."""
    texts = {}
    for edit in edits:
        if edit.purpose in (Purpose.SHELL, Purpose.IMPORT, Purpose.REMINDER):
            with contextlib.suppress(ValueError, DocmapError):  # the edit itself will report it
                path, old = _current(edit, root)
                texts[resolve_inside(root, path) or edit.file] = edit.apply(old)
    return texts


def _untracked_notes(docs: DocMap, shell: Shell) -> list[str]:
    untracked = [path for path in docs.manifest.untracked if path != shell.path]
    more = f" and {len(untracked) - _NAMED} more" if len(untracked) > _NAMED else ""
    named = ", ".join(untracked[:_NAMED])
    return [f"Not in the shell until git tracks them: {named}{more}."] if untracked else []


def _block_notes(docs: DocMap, shell: Shell) -> list[str]:
    try:
        _, block = current_block(decode_exactly(read_or_empty(f"{docs.root}/{shell.path}")).text)
    except DocmapError:  # the edit itself reports a file that cannot be read
        return []
    return review_warnings(shell.path, shell.review(block))


def _ignored(root: str, files: list[str]) -> list[str]:
    answer = git(root, "-c", "core.quotePath=false", "check-ignore", "--", *dict.fromkeys(files))
    return (answer or "").splitlines()


def unwire(docs: DocMap, agents: Sequence[str] = (), dry_run: bool = False) -> Wiring:
    """With agents named, the shell and the query set stay for the others."""
    receipt, hosts = Receipt.load(docs.root), hosts_named(agents) or list(HOSTS)
    shared = files_of_others(hosts, docs.root)
    edits = (
        edit for host in hosts for edit in config_edits(host, docs.root, hook=True, steer=True)
    )
    known = {_key(edit): edit for edit in edits if edit.file not in shared}
    notes = []
    with contextlib.suppress(DocmapError):  # a broken config must not stop docmap's removal
        if not agents and (shell := docs.shell()):
            notes = _block_notes(docs, shell)
    own_files = {host.import_into for host in hosts}
    changes = []
    for key in reversed(list(receipt.edits)):
        file, _, name = key.partition(": ")
        is_theirs = (file in own_files or not agents) and may_be_written(file)
        if name.startswith(Purpose.IMPORT) and is_theirs:
            known[key] = import_edit(file, name.removeprefix(Purpose.IMPORT))
        elif name == Purpose.REMINDER and is_theirs:
            known[key] = reminder_edit(file)
        elif name == Purpose.SHELL and not agents:
            known[key] = shell_edit(file)
        elif name == Purpose.QUERY_SET and not agents:
            known[key] = file_edit(STARTER_FILE, Purpose.QUERY_SET, "")
        if key in known:
            changes.append(
                _guarded(known[key], lambda edit: _remove(edit, docs.root, receipt, dry_run))
            )
    if not changes:
        notes = ["There is no record that `docmap init` added anything here."]
    return Wiring([host.name for host in hosts if agents], changes, notes)


def _key(edit: Edit) -> str:
    return f"{edit.file}: {edit.name}"


def _guarded(edit: Edit, change: Callable[[Edit], str]) -> Change:
    try:
        return Change(edit.file, edit.name, change(edit))
    except (ValueError, DocmapError) as error:
        return Change(edit.file, edit.name, "left alone", str(error), edit.snippet)


def _current(edit: Edit, root: str) -> tuple[str, Decoded]:
    target = resolve_inside(root, edit.file)
    if (
        target is None
        or target.lower().startswith(".git/")
        or os.path.splitext(target)[1] != os.path.splitext(edit.file)[1]
    ):
        raise ValueError("it links to a place that is not ours to change")
    refuse_if_left_out(path := os.path.join(root, target))
    return path, decode_exactly(read_or_empty(path))


def _add(edit: Edit, root: str, receipt: Receipt, dry_run: bool) -> str:
    path, old = _current(edit, root)
    if (new := edit.apply(old)) == old.text:
        return "unchanged"
    if not dry_run:
        # Only refreshing a shell that `build` wrote gives us no claim to it.
        if edit.purpose != Purpose.SHELL or edit.undo(old, 0) == old.text:
            receipt.edits.setdefault(_key(edit), edit.remember(old))
            places = [*folders_to(edit.file), edit.file]
            receipt.created += [
                p
                for p in places
                if p not in receipt.created and not os.path.lexists(os.path.join(root, p))
            ]
            receipt.save(root)  # first, so that a crash leaves nothing unaccounted for
        rewrite(path, lambda now: new if now == old else edit.apply(now))
    return "added"


def _remove(edit: Edit, root: str, receipt: Receipt, dry_run: bool) -> str:
    path, old = _current(edit, root)
    remembered = receipt.edits[_key(edit)]
    new: str | None = None
    with contextlib.suppress(EditedError):  # what the user has edited is theirs from now on
        new = edit.undo(old, remembered)
    if not dry_run:
        if new is not None:
            rewrite(path, lambda now: edit.undo(now, remembered))
        del receipt.edits[_key(edit)]
        _sweep(root, receipt, edit.file)
        receipt.save(root)
    if new is None:
        raise EditedError
    return "unchanged" if new == old.text else "removed"


def _sweep(root: str, receipt: Receipt, file: str) -> None:
    """Delete a file that we created, and the folders made for it, if nothing is left in them."""
    for created in sorted(
        (place for place in receipt.created if file.startswith(place)), reverse=True
    ):
        path = os.path.join(root, created)
        with contextlib.suppress(OSError):
            if created.endswith("/"):
                os.rmdir(path)
            elif os.path.getsize(path) == 0:
                os.remove(path)
        if not os.path.lexists(path):
            receipt.created.remove(created)
