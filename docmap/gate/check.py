"""What `docmap check` checks."""

import os
from collections.abc import Iterator

from docmap.api import DocMap
from docmap.errors import DocmapError
from docmap.gate.ci import Failure
from docmap.gate.links import dead_links
from docmap.hosts.floor import audit, overruns
from docmap.index.snapshot import Snapshot
from docmap.layers.build import plan_shell
from docmap.layers.splice import current_block
from docmap.textfile import read_text


def check_docs(docs: DocMap) -> list[Failure]:
    def job(snapshot: Snapshot) -> list[Failure]:
        unreadable = [
            Failure(path, 1, "unreadable", f"could not be read: {why}")
            for path, why in snapshot.manifest.skipped.items()
        ]
        return [
            *_shell_failures(docs.root, snapshot),
            *unreadable,
            *dead_links(docs.root, snapshot),
        ]

    return docs.store.use(job) + [
        Failure(file, 1, "floor", message)
        for file, message in overruns(audit(docs.root, docs.config))
    ]


def _shell_failures(root: str, snapshot: Snapshot) -> Iterator[Failure]:
    if (shell := plan_shell(root, snapshot)) is None:
        return
    location, budget = os.path.join(root, shell.path), snapshot.manifest.config.budgets.shell
    try:
        line, block = current_block(
            read_text(location, shell.path) if os.path.exists(location) else ""
        )
    except DocmapError as error:
        yield Failure(shell.path, 1, "shell", str(error))
        return
    if block != shell.block:
        state = "missing" if not block else "out of date"
        if len(block) > budget:
            state = f"over budget, at {len(block):,} of {budget:,} characters"
        yield Failure(
            shell.path,
            line,
            "shell",
            f"the shell is {state}. Run `docmap build` and commit the result.",
        )
