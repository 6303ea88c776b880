"""`init` and `init --remove`."""

import contextlib
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.hosts.edits import Edit, EditedError, import_edit, setting_edit, shell_edit
from docmap.hosts.floor import sees_shell
from docmap.hosts.loading import always_on, hiders, import_file, imports, loads_of
from docmap.hosts.receipt import Receipt
from docmap.hosts.starter import STARTER_FILE, starter_set
from docmap.hosts.table import HOSTS, Host, hosts_named
from docmap.layers.build import Shell, plan_shell
from docmap.scan.kinds import folders_to, is_asset
from docmap.textfile import Decoded, decode, read_or_empty, resolve_inside, rewrite, unix_newlines


class Change(NamedTuple):
    file: str
    what: str
    outcome: str  # "added", "removed", "unchanged" or "left alone"
    reason: str = ""
    snippet: str = ""


class Wiring(NamedTuple):
    agents: list[str]
    changes: list[Change]
    notes: list[str]  # what is left for the user to do


def detect(root: str) -> list[Host]:
    """With no sign of any agent, the first: it needs nothing in the repo."""
    found = [
        host
        for host in HOSTS
        if any(os.path.lexists(os.path.join(root, sign)) for sign in host.signs)
    ]
    return found or [HOSTS[0]]


def wire(
    docs: DocMap, agents: Sequence[str] = (), hook: bool = False, dry_run: bool = False
) -> Wiring:
    hosts = hosts_named(agents or docs.config.agents) or detect(docs.root)
    shell = docs.store.use(lambda snapshot: plan_shell(docs.root, snapshot))
    edits = [shell_edit(shell.path, shell.block)] if shell else []
    notes = []
    for host in hosts:
        if shell and (bridge := _bridge(host, docs.root, shell)):
            edits.append(bridge)
        elif shell and not _loads(host, docs.root, shell):
            notes.append(
                f"{host.name} does not load {shell.path}, so it will not see the shell. See `docmap"
                " floor`."
            )
        edits += _config_edits(host, hook)
        notes += filter(None, [host.user_config, host.advice])
        if hook and not host.hook:
            notes.append(
                f"{host.name} has no finish hook that a repo can set. Run `docmap watch` instead."
            )
    gates = os.walk(os.path.join(docs.root, os.path.dirname(STARTER_FILE)))
    if not any(name.endswith((".yaml", ".yml", ".txt")) for _, _, names in gates for name in names):
        edits.append(_starter_edit(starter_set(docs)))
    receipt = Receipt.load(docs.root)
    changes = [
        _guarded(edit, lambda edit: _add(edit, docs.root, receipt, dry_run)) for edit in edits
    ]
    if shell and not dry_run and not changes[0].reason:
        docs.build()  # a file made for an import may belong in the shell
    return Wiring([host.name for host in hosts], changes, notes)


def unwire(docs: DocMap, agents: Sequence[str] = (), dry_run: bool = False) -> Wiring:
    """With agents named, the shell and the query set stay for the others."""
    receipt, hosts = Receipt.load(docs.root), hosts_named(agents) or list(HOSTS)
    known = {_key(edit): edit for host in hosts for edit in _config_edits(host, hook=True)}
    bridges = {import_file(host, docs.root) for host in hosts}
    changes = []
    for key in reversed(list(receipt.edits)):
        file, _, what = key.partition(": ")
        if what.startswith("import of ") and (file in bridges or not agents) and is_asset(file):
            known[key] = import_edit(file, what.removeprefix("import of "))
        elif what in ("shell", "query set") and not agents:
            known[key] = shell_edit(file, "") if what == "shell" else _starter_edit("")
        if key in known:
            changes.append(
                _guarded(known[key], lambda edit: _remove(edit, docs.root, receipt, dry_run))
            )
    notes = [] if changes else ["There is no record that `docmap init` added anything here."]
    return Wiring([host.name for host in hosts if agents], changes, notes)


def _config_edits(host: Host, hook: bool) -> Iterator[Edit]:
    yield from (setting_edit(setting, "MCP server") for setting in host.mcp)
    for setting in host.hook if hook else ():
        yield setting_edit(
            setting, "finish hook" if isinstance(setting.value, list) else "hooks version"
        )


def _loads(host: Host, root: str, shell: Shell) -> bool:
    """Whether the agent loads the shell's file, or will once it exists."""
    pieces = always_on(host, root, with_home=False)
    named = [load.glob for load in loads_of(host, root) if not hiders(load, root)]
    if host.import_into:
        named += [
            os.path.join(os.path.dirname(p.path), name) for p in pieces for name in imports(p.text)
        ]
    return sees_shell(pieces) or any(resolve_inside(root, name) == shell.path for name in named)


def _bridge(host: Host, root: str, shell: Shell) -> Edit | None:
    file = import_file(host, root)
    if not is_asset(file) or resolve_inside(root, file) == shell.path:
        return None
    # Claude Code falls back on AGENTS.md, but its older versions don't; an import serves both.
    falls_back = any(
        load.glob == shell.path and file in load.unless and not hiders(load, root)
        for load in host.loads
    )
    if _loads(host, root, shell) and not falls_back:
        return None
    target = os.path.relpath(shell.path, os.path.dirname(file) or ".")
    return import_edit(file, target.replace(os.sep, "/"))


def _starter_edit(text: str) -> Edit:
    def checksum(text: str) -> int:
        return zlib.crc32(unix_newlines(text).encode())

    def undo(file: Decoded, written: int) -> str:
        if file.text and checksum(file.text) != written:
            raise EditedError
        return ""

    return Edit(
        STARTER_FILE,
        "query set",
        text,
        lambda old: old.text or text,
        undo,
        lambda _: checksum(text),
    )


def _key(edit: Edit) -> str:
    return f"{edit.file}: {edit.what}"


def _guarded(edit: Edit, change: Callable[[Edit], str]) -> Change:
    try:
        return Change(edit.file, edit.what, change(edit))
    except (ValueError, DocmapError) as error:
        return Change(edit.file, edit.what, "left alone", str(error), edit.snippet)


def _current(edit: Edit, root: str) -> tuple[str, Decoded]:
    target = resolve_inside(root, edit.file)
    if (
        target is None
        or target.lower().startswith(".git/")
        or os.path.splitext(target)[1] != os.path.splitext(edit.file)[1]
    ):
        raise ValueError("it links to a place that is not ours to change")
    path = os.path.join(root, target)
    return path, decode(read_or_empty(path))


def _add(edit: Edit, root: str, receipt: Receipt, dry_run: bool) -> str:
    path, old = _current(edit, root)
    if (new := edit.apply(old)) == old.text:
        return "unchanged"
    if not dry_run:
        # Only refreshing a shell that `build` wrote gives us no claim to it.
        if edit.what != "shell" or edit.undo(old, 0) == old.text:
            receipt.edits.setdefault(_key(edit), edit.depth(old))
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
    depth = receipt.edits[_key(edit)]
    new: str | None = None
    with contextlib.suppress(EditedError):  # what the user has edited is theirs from now on
        new = edit.undo(old, depth)
    if not dry_run:
        if new is not None:
            rewrite(path, lambda now: edit.undo(now, depth))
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
