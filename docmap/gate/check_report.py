"""What `docmap check` prints."""

from collections.abc import Iterator
from itertools import groupby

from docmap.gate.accepted import BASELINE_FILE
from docmap.gate.check import Findings
from docmap.gate.ci import Failure

_MANY_FAILURES, _MANY_NOTES = 100, 20  # past these, a report is brief
_IN_EACH_FILE = 3


def check_text(findings: Findings, is_brief: bool) -> str:
    notes = [note._replace(message=f"note: {note.message}") for note in findings.notes]
    lines = [
        *_by_file(notes, _MANY_NOTES if is_brief else len(notes)),
        *_by_file(findings.failures, _MANY_FAILURES if is_brief else len(findings.failures)),
    ]
    return "\n".join([*lines, _conclusion(findings)])


def _by_file(found: list[Failure], most: int) -> Iterator[str]:
    """A brief list has the first few of each file, and the files with most."""
    files = [list(group) for _, group in groupby(sorted(found), lambda one: one.file)]
    if len(found) <= most:
        yield from (str(one) for group in files for one in group)
        return
    files.sort(
        key=lambda group: (
            all(one.kind in ("dead link", "gone path") for one in group),
            -len(group),
        )
    )
    shown, rest = files[: most // 5], files[most // 5 :]
    for group in shown:
        yield from map(str, group[:_IN_EACH_FILE])
        if more := len(group[_IN_EACH_FILE:]):
            yield f"  and {more:,} more in this file"
    if rest:
        yield f"and {sum(map(len, rest)):,} more in {len(rest):,} other files; --all lists them"


def _conclusion(findings: Findings) -> str:
    accepted = f", with {findings.accepted:,} accepted in {BASELINE_FILE}" * bool(findings.accepted)
    if not findings.failures:
        return f"check passed{accepted}"
    steps = []
    if any(one.kind == "shell" for one in findings.failures):
        steps.append("run `docmap build`")
    if fixable := sum(bool(one.fix) for one in findings.failures):
        steps.append(f"mend {fixable:,} with `docmap check --fix`")
    if any(one.kind != "shell" and not one.fix for one in findings.failures):
        rest = "the rest" if steps else "them"
        steps.append(f"mend {rest}, or accept them for now with `docmap check --update-baseline`")
    return f"check failed: {len(findings.failures)} to fix{accepted}\nNext: {'; '.join(steps)}."
