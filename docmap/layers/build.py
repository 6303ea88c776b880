"""Writing the shell, and telling how large each layer is."""

import os
from typing import NamedTuple

from docmap.config import Config
from docmap.errors import DocmapError
from docmap.index.snapshot import Snapshot
from docmap.layers.cards import index_lines
from docmap.layers.shell import is_listed, shell_block
from docmap.layers.splice import shell_path, with_block
from docmap.scan.ignores import tracked_files
from docmap.scan.records import Asset
from docmap.textfile import rewrite
from docmap.tokens import count_tokens


class Shell(NamedTuple):
    path: str
    block: str
    assets: list[Asset]  # those that it was made from


class BuildReport(NamedTuple):
    files: int
    skipped: dict[str, str]  # path -> why
    shell_path: str | None
    shell_changed: bool
    shell_characters: int
    untracked: list[str]  # they shape the shell here, but would not in a fresh clone
    index_tokens: int
    text_tokens: int
    passages: int
    config: Config


def plan_shell(root: str, snapshot: Snapshot) -> Shell | None:
    config = snapshot.manifest.config
    if config.shell is None:
        return None
    path = shell_path(root, config.shell)
    # A submodule or nested repository may be absent from the next checkout.
    nested = tuple(snapshot.manifest.nested_repositories)
    assets = [
        f.asset
        for f in snapshot.catalog.values()
        if is_listed(f.asset, path) and not f.asset.path.startswith(nested)
    ]
    return Shell(path, shell_block(assets, config.budgets.shell), assets)


def write_shell(root: str, shell: Shell) -> bool:
    try:
        return rewrite(os.path.join(root, shell.path), lambda file: with_block(file, shell.block))
    except DocmapError as error:
        raise DocmapError(f"{shell.path}: {error}") from error


def report(root: str, snapshot: Snapshot, shell: Shell | None, changed: bool) -> BuildReport:
    assets = [file.asset for file in snapshot.catalog.values()]
    tracked = tracked_files(root) if shell else None
    return BuildReport(
        files=len(assets),
        skipped=snapshot.manifest.skipped,
        shell_path=shell.path if shell else None,
        shell_changed=changed,
        shell_characters=len(shell.block) if shell else 0,
        untracked=(
            [a.path for a in shell.assets if a.path not in tracked] if shell and tracked else []
        ),
        index_tokens=count_tokens("\n".join(index_lines(assets))),
        text_tokens=sum(asset.tokens for asset in assets),
        passages=snapshot.manifest.entries,
        config=snapshot.manifest.config,
    )
