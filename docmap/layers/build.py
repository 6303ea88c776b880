"""Writing the shell, and telling how large each layer is."""

import os
from typing import NamedTuple

from docmap.config import CONFIG_FILE, Config
from docmap.errors import DocmapError
from docmap.filenames import folders_to
from docmap.git import is_left_out
from docmap.index.manifest import Unmapped
from docmap.index.snapshot import Snapshot
from docmap.layers.cards import index_lines
from docmap.layers.review import Review, review
from docmap.layers.shell import is_listed, shell_block
from docmap.layers.splice import current_block, shell_path, with_block
from docmap.safewrite import rewrite
from docmap.scan.document import Asset
from docmap.scan.kinds import kind_of
from docmap.scan.markdown.layout import START
from docmap.textfile import Decoded, read_or_empty
from docmap.tokens import count_tokens


class Shell(NamedTuple):
    path: str
    block: str
    assets: list[Asset]  # those that it was made from
    is_left_out: bool  # a sparse checkout omits its file
    unfetched: list[str]  # tracked docs that a sparse checkout cannot read, so the block lacks them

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


def plan_shell(root: str, snapshot: Snapshot) -> Shell | None:
    manifest = snapshot.manifest
    if manifest.config.shell is None:
        return None
    path, private = shell_path(root, manifest.config.shell), set(manifest.private)
    assets = [
        row.asset
        for row in snapshot.catalog().values()
        if is_listed(row.asset, path) and row.asset.path not in private
    ]
    unfetched = [path for path in manifest.left_out if path in manifest.unread]
    block = shell_block(assets, manifest.config.budgets.shell)
    return Shell(path, block, assets, is_left_out(os.path.join(root, path)), unfetched)


def write_shell(root: str, shell: Shell | None) -> Written:
    if shell is None or shell.is_left_out:
        return Written()
    old_blocks = []

    def edit(file: Decoded) -> str:
        if (new := shell.put_into(file)) != file.text:
            old_blocks.append(current_block(file.text)[1])
        return new

    try:
        changed = rewrite(os.path.join(root, shell.path), edit)
    except DocmapError as error:
        raise DocmapError(f"{shell.path}: {error}") from error
    return Written(changed, shell.review(old_blocks[-1]) if changed else None)


def stray_blocks(root: str, assets: list[Asset], shell_file: str | None) -> list[str]:
    """Files that hold a block which no build refreshes, as after `shell:` was changed."""
    marked = {asset.path for asset in assets if asset.has_shell}
    # The files that agents load need not be mapped.
    names = [*os.listdir(root), ".github/copilot-instructions.md"]
    usual = [name for name in names if kind_of(name) == "instructions"]
    marked.update(name for name in usual if _holds_marker(os.path.join(root, name)))
    marked.discard(shell_file or "")
    own = os.path.join(root, shell_file or "")
    return [
        path
        for path in sorted(marked)
        if not (_is_same_file(os.path.join(root, path), own) or _has_its_own_root(root, path))
    ]


def _holds_marker(file: str) -> bool:
    try:
        return START.encode() in read_or_empty(file).replace(b"\r", b"\n").split(b"\n")
    except DocmapError:
        return False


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
    )


def _warnings(shell: Shell, written: Written) -> list[str]:
    warnings = []
    if shell.is_left_out:
        warnings.append(f"this sparse checkout leaves out {shell.path}, so it is not refreshed.")
    if shell.unfetched:
        warnings.append(
            f"this sparse checkout has not fetched {len(shell.unfetched):,} tracked docs, so they"
            " are not searched and the shell is not refreshed. Build in a full checkout."
        )
    return warnings + (review_warnings(shell.path, written.replaced) if written.replaced else [])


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
