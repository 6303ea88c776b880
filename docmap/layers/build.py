"""Writing the shell, and telling how large each layer is."""

import os
from typing import NamedTuple

from docmap.config import CONFIG_FILE, Config
from docmap.errors import DocmapError
from docmap.filenames import folders_to
from docmap.git import is_left_out
from docmap.hosts.files import Files
from docmap.hosts.floor import audit, every_floor, judged_hosts, verdict
from docmap.hosts.placing import USUAL_FILE, default_shell_file, files_with_a_block
from docmap.index.manifest import Unmapped
from docmap.index.memo import remembered
from docmap.index.snapshot import Snapshot
from docmap.layers.cards import index_lines
from docmap.layers.shell.block import is_listed, shell_block, what_the_shell_uses
from docmap.layers.shell.review import Review, review
from docmap.layers.shell.splice import current_block, shell_path, with_block
from docmap.safewrite import rewrite
from docmap.scan.document import Asset
from docmap.scan.navigation import read_navigation
from docmap.textfile import Decoded
from docmap.tokens import count_tokens


class Shell(NamedTuple):
    path: str
    block: str
    assets: list[Asset]  # those that it was made from
    is_left_out: bool  # a sparse checkout omits its file
    unfetched: list[str]  # tracked docs that a sparse checkout cannot read, so the block lacks them
    lost_pins: list[str]  # what the config pins, but no doc in the shell answers to

    def review(self, block: str) -> Review:
        return review(block, self.block, self.assets)

    def put_into(self, file: Decoded) -> str:
        """A block that says the same in a formatter's layout is left as it is."""
        _, old = current_block(file.text)
        if old and (self.unfetched or self.review(old).is_current):
            return file.text
        return with_block(file, self.block)


class Written(NamedTuple):
    changed: bool = False
    replaced: Review | None = None  # of the block that was there
    old_text: str = ""  # of its file


class BuildReport(NamedTuple):
    files: int
    skipped: dict[str, str]  # path -> why
    unmapped: list[Unmapped]
    shell_path: str | None
    shell_changed: bool
    shell_characters: int
    untracked: list[str]  # they are searched, but are not in the shell
    warnings: list[str]  # about the shell
    index_tokens: int
    text_tokens: int
    passages: int
    config: Config
    floor: str  # what the agents pay on every turn, and what they paid before


def plan_shell(root: str, snapshot: Snapshot, index_location: str | None) -> Shell | None:
    manifest = snapshot.manifest
    config, private = manifest.config, set(manifest.private)
    if (path := shell_file(root, config)) is None:
        return None
    assets = [
        row.asset
        for row in snapshot.catalog().values()
        if is_listed(row.asset, path) and row.asset.path not in private
    ]
    unfetched = [path for path in manifest.left_out if path in manifest.unread]
    paths = [asset.path for asset in assets]
    pinned = [pin for pin in config.pinned if _is_mapped(pin.path, paths)]
    assets = list(map(what_the_shell_uses, assets))
    inputs = (assets, config.budgets.shell, read_navigation(root, paths), pinned)
    block = remembered(
        index_location, "shell", (manifest.identity, inputs), lambda: shell_block(*inputs)
    )
    lost_pins = [pin.path for pin in config.pinned if pin not in pinned]
    return Shell(path, block, assets, is_left_out(os.path.join(root, path)), unfetched, lost_pins)


def shell_file(root: str, config: Config) -> str | None:
    if config.shell is None:
        return None
    # A file that a sparse checkout leaves out exists all the same.
    usual = USUAL_FILE if is_left_out(os.path.join(root, USUAL_FILE)) else ""
    return shell_path(root, config.shell or usual or default_shell_file(Files(root)))


def _is_mapped(place: str, paths: list[str]) -> bool:
    return any(f"{path}/".startswith(place.rstrip("/") + "/") for path in paths)


def write_shell(root: str, shell: Shell | None) -> Written:
    if shell is None or shell.is_left_out:
        return Written()
    old_texts = []

    def edit(file: Decoded) -> str:
        if (new := shell.put_into(file)) != file.text:
            old_texts.append(file.text)
        return new

    try:
        changed = rewrite(os.path.join(root, shell.path), edit)
    except DocmapError as error:
        raise DocmapError(f"{shell.path}: {error}") from error
    if not changed:
        return Written()
    return Written(changed, shell.review(current_block(old_texts[-1])[1]), old_texts[-1])


def stray_blocks(root: str, assets: list[Asset], own_file: str | None) -> list[str]:
    """Files that hold a block which no build refreshes, as after `shell:` was changed."""
    marked = {asset.path for asset in assets if asset.has_shell}
    marked.update(files_with_a_block(Files(root)))  # the files that agents load need not be mapped
    marked.discard(own_file or "")
    own = os.path.join(root, own_file or "")
    return [
        path
        for path in sorted(marked)
        if not (_is_same_file(os.path.join(root, path), own) or _has_its_own_root(root, path))
    ]


def _is_same_file(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def _has_its_own_root(root: str, path: str) -> bool:
    marks = (folder + mark for folder in folders_to(path) for mark in (CONFIG_FILE, ".git"))
    return any(os.path.lexists(os.path.join(root, mark)) for mark in marks)


def report(root: str, snapshot: Snapshot, shell: Shell | None, written: Written) -> BuildReport:
    manifest = snapshot.manifest
    assets = [row.asset for row in snapshot.catalog().values()]
    own_file = shell.path if shell else None
    warnings = _warnings(shell, written) if shell else []
    warnings += [
        f"{path} holds a docmap block that is no longer refreshed. Delete it."
        for path in stray_blocks(root, assets, own_file)
    ]
    untracked = set(manifest.untracked)
    return BuildReport(
        files=len(assets),
        skipped={p: why for p, why in manifest.skipped.items() if p not in manifest.left_out},
        unmapped=manifest.unmapped,
        shell_path=own_file,
        shell_changed=written.changed,
        shell_characters=len(shell.block) if shell else 0,
        untracked=[a.path for a in assets if a.path in untracked and is_listed(a, own_file or "")],
        warnings=warnings,
        index_tokens=count_tokens("\n".join(index_lines(assets))),
        text_tokens=sum(asset.tokens for asset in assets),
        passages=snapshot.size.passages,
        config=manifest.config,
        floor=_floor(root, manifest.config, assets, own_file, written),
    )


def _floor(
    root: str, config: Config, assets: list[Asset], own_file: str | None, written: Written
) -> str:
    files, before = Files(root), []
    if own_file and written.changed:
        before = audit(files.changed({own_file: written.old_text}), judged_hosts(files, config))
    floors = every_floor(files, config, (asset.path for asset in assets))
    return verdict(floors, config.budgets.floor, before)


def _warnings(shell: Shell, written: Written) -> list[str]:
    warnings = [lost_pin_message(path) for path in shell.lost_pins]
    if shell.is_left_out:
        warnings.append(f"this sparse checkout leaves out {shell.path}, so it is not refreshed.")
    if shell.unfetched:
        warnings.append(
            f"this sparse checkout has not fetched {len(shell.unfetched):,} tracked docs, so they"
            " are not searched and the shell is not refreshed. Build in a full checkout."
        )
    return warnings + (review_warnings(shell.path, written.replaced) if written.replaced else [])


def lost_pin_message(path: str) -> str:
    return f"{CONFIG_FILE} pins {path}, but no tracked doc is there. Mend or remove the entry."


def review_warnings(path: str, replaced: Review) -> list[str]:
    """What to say of a block that is being replaced or taken out."""
    warnings = []
    if replaced.typed:
        warnings.append(
            f"{path} had text of its own inside docmap's block. It is kept outside the block:"
            f" {replaced.typed[0].strip()[:80]}"
        )
    if replaced.stale:
        dropped = "; ".join(replaced.stale)
        warnings.append(f"dropped from the shell, since no tracked doc has that name: {dropped}")
    return warnings
