"""What `docmap check` checks."""

import os
from typing import NamedTuple

from docmap.api import DocMap
from docmap.config import CONFIG_FILE
from docmap.errors import DocmapError
from docmap.gate.ci import Failure
from docmap.gate.links import dead_links
from docmap.hosts.files import Files
from docmap.hosts.floor import every_floor, overruns
from docmap.layers.build import Shell, lost_pin_message, stray_blocks
from docmap.layers.shell.splice import current_block
from docmap.scan.kinds import is_markdown
from docmap.textfile import decode_exactly, read_or_empty

_REBUILD = "Run `docmap build` and commit the result."


class Findings(NamedTuple):
    failures: list[Failure]
    notes: list[Failure]  # worth knowing, but no reason to fail


def check_docs(docs: DocMap) -> Findings:
    docs, findings = docs.frozen(), Findings([], [])
    manifest, shell = docs.manifest, docs.shell()
    if shell and shell.is_left_out:
        message = "the shell was not checked, since this sparse checkout leaves it out."
        findings.notes.append(Failure(shell.path, 1, "shell", message))
    elif shell:
        _check_shell(docs, shell, findings)
    for path in stray_blocks(docs.root, docs.assets(), shell.path if shell else None):
        message = "this docmap block is no longer refreshed. Delete it."
        findings.notes.append(Failure(path, 1, "shell", message))
    for path, why in manifest.skipped.items():
        if path not in manifest.left_out:
            # A database dump or a notebook full of pictures may be over the limit for good reason.
            is_fault = path in manifest.unlisted or is_markdown(path)
            found = findings.failures if is_fault else findings.notes
            found.append(Failure(path, 1, "unreadable", f"could not be read: {why}"))
    findings.failures.extend(dead_links(docs))
    floors = every_floor(Files(docs.root), manifest.config, (a.path for a in docs.assets()))
    for overrun in overruns(floors, manifest.config.budgets.floor):
        findings.failures.append(Failure(overrun.file, 1, "floor", overrun.message))
    return findings


def _check_shell(docs: DocMap, shell: Shell, findings: Findings) -> None:
    for path in shell.lost_pins:
        findings.failures.append(Failure(CONFIG_FILE, 1, "shell", lost_pin_message(path)))
    try:
        text = decode_exactly(read_or_empty(os.path.join(docs.root, shell.path))).text
        line, block = current_block(text)
    except DocmapError as error:
        findings.failures.append(Failure(shell.path, 1, "shell", str(error)))
        return

    def report(found: list[Failure], state: str, fix: str = _REBUILD) -> None:
        found.append(Failure(shell.path, line, "shell", f"the shell {state}. {fix}"))

    review, budget = shell.review(block), docs.config.budgets.shell
    if len(shell.block) > budget:
        report(findings.failures, "is over budget", "Pin less, or raise `budgets.shell`.")
    if review.is_current:
        return
    if not block:
        report(findings.failures, "is missing")
    elif shell.unfetched:
        report(findings.notes, "was not checked", "This sparse checkout lacks some of its docs.")
    elif not review.lists_the_same and review.size > budget:
        report(findings.failures, f"is over budget, at {review.size:,} of {budget:,} characters")
    elif review.typed:
        report(
            findings.failures, "holds text that was typed into it", "`docmap build` moves it out."
        )
    elif review.stale:
        report(findings.failures, f"is out of date: it names {review.stale[0]}")
    elif review.is_whole and (review.lists_the_same or review.is_older or docs.manifest.is_tracked):
        # A doc enters the shell only once it is tracked, which is after the finish hook has run.
        report(findings.notes, "is true, but lacks the latest docs", "`docmap build` adds them.")
    else:
        report(findings.failures, "is out of date")
