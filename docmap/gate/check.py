"""What `docmap check` checks."""

import os
from typing import NamedTuple
from urllib.parse import unquote

from docmap.api import DocMap
from docmap.config import CONFIG_FILE
from docmap.errors import DocmapError
from docmap.gate.accepted import (
    BASELINE_FILE,
    amounts_of,
    load_accepted,
    mended,
    save_accepted,
    sift,
)
from docmap.gate.ci import Failure
from docmap.hosts.files import Files
from docmap.hosts.floor import every_floor, overruns
from docmap.layers.build import Shell, lost_pin_message, stray_blocks
from docmap.layers.shell.splice import current_block
from docmap.links.checking import Rot
from docmap.links.finding import Finding
from docmap.links.fixing import apply_fixes
from docmap.scan.kinds import is_markdown
from docmap.textfile import decode_exactly, read_or_empty

_REBUILD = "Run `docmap build` and commit the result."


class Findings(NamedTuple):
    failures: list[Failure]
    notes: list[Failure]  # worth knowing, but no reason to fail
    accepted: int = 0  # how many more the baseline has


def check_docs(docs: DocMap, update_baseline: bool = False) -> Findings:
    found = _all_findings(docs.frozen())
    everything = found.failures + found.notes
    if update_baseline:  # what is not tracked is nobody else's business
        private = set(docs.manifest.private)
        save_accepted(docs.root, amounts_of([one for one in everything if one.file not in private]))
    accepted = load_accepted(docs.root)
    failures, notes = sift(found.failures, accepted), sift(found.notes, accepted)
    for key in mended(everything, accepted):
        what = " ".join(filter(None, (key.kind, key.subject)))
        message = f"mended in {key.file}: {what}. --update-baseline drops the entry."
        notes.new.append(Failure(BASELINE_FILE, 1, "mended", message))
    return Findings(failures.new, notes.new, failures.accepted + notes.accepted)


def fix_links(docs: DocMap) -> tuple[int, dict[str, str]]:
    """How many links were mended, and the files that could not be written, with why."""
    fixable = [finding for finding in Rot(docs.frozen()).dead_links() if finding.fix]
    unwritten = apply_fixes(fixable, docs.root)
    left = sum(bool(finding.fix) for finding in Rot(docs.frozen()).dead_links()) if fixable else 0
    return max(0, len(fixable) - left), unwritten


def _all_findings(docs: DocMap) -> Findings:
    findings = Findings([], [])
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
    rot, private = Rot(docs), set(manifest.private)
    for link in rot.dead_links():
        # CI will not see a doc that git does not track.
        is_fault = link.is_certain and link.source not in private
        (findings.failures if is_fault else findings.notes).append(_dead_link(link))
    for gone in rot.gone_paths():
        message = f"it names {gone.link.target}, but {gone.cause}."
        findings.notes.append(
            Failure(gone.source, gone.link.line, "gone path", message, gone.link.target)
        )
    floors = every_floor(Files(docs.root), manifest.config, (a.path for a in docs.assets()))
    for overrun in overruns(floors, manifest.config.budgets.floor):
        findings.failures.append(
            Failure(overrun.file, 1, "floor", overrun.message, amount=overrun.characters)
        )
    return findings


def _dead_link(finding: Finding) -> Failure:
    target = finding.link.target
    message = f"dead link {unquote(target)}: {finding.cause}."
    message += f" Likely: {finding.fix}" * bool(finding.fix)
    return Failure(finding.source, finding.link.line, "dead link", message, target, finding.fix)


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
