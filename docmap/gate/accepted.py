"""The findings of `check` that a team has accepted for now, so that only new ones fail."""

import json
import os
from collections import Counter
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.gate.ci import Failure
from docmap.safewrite import write_file
from docmap.textfile import read_text

BASELINE_FILE = ".docmap-baseline.json"
_VERSION = 1
_NEVER_ACCEPTED = "shell"  # `docmap build` mends it


class Key(NamedTuple):
    """It has no line, so that it outlives edits around it. These are the stored format's names."""

    file: str
    kind: str
    subject: str


# For each key, how many such findings there are; for a floor, its characters.
Amounts = Counter[Key]


class Sifted(NamedTuple):
    new: list[Failure]
    accepted: int


def amounts_of(findings: list[Failure]) -> Amounts:
    amounts = Amounts()
    for finding in findings:
        if finding.kind != _NEVER_ACCEPTED:
            amounts[_key(finding)] += finding.amount
    return amounts


def sift(findings: list[Failure], accepted: Amounts) -> Sifted:
    left, new = accepted.copy(), []
    for finding in findings:
        left[key := _key(finding)] -= finding.amount
        if left[key] < 0:
            grown = f" It has grown by {-left[key]:,} since the baseline."
            is_grown = finding.kind == "floor" and key in accepted
            new.append(finding._replace(message=finding.message + grown * is_grown))
    return Sifted(new, len(findings) - len(new))


def mended(findings: list[Failure], accepted: Amounts) -> list[Key]:
    now = amounts_of(findings)
    return [key for key in accepted - now if key.kind != "floor" or key not in now]


def save_accepted(root: str, amounts: Amounts) -> None:
    """A finding a line, so that a diff shows which came and went."""
    rows = (key._asdict() | {"amount": amount} for key, amount in sorted(amounts.items()))
    listed = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    if os.path.islink(path := os.path.join(root, BASELINE_FILE)):
        raise DocmapError(f"{BASELINE_FILE} is a symlink. Remove it, and a file will be written.")
    text = f'{{"version": {_VERSION}, "findings": [\n{listed}\n]}}\n'
    write_file(path, text.encode(errors="backslashreplace"))


def load_accepted(root: str) -> Amounts:
    if not os.path.exists(path := os.path.join(root, BASELINE_FILE)):
        return Amounts()
    try:
        stored = json.loads(read_text(path, BASELINE_FILE))
        if stored["version"] != _VERSION:
            raise DocmapError(
                f"{BASELINE_FILE} has format version {stored['version']}. Upgrade docmap."
            )
        rows = stored["findings"]
        return Amounts(
            {Key(*(str(row[name]) for name in Key._fields)): int(row["amount"]) for row in rows}
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise DocmapError(
            f"{BASELINE_FILE}:{getattr(error, 'lineno', 1)}: not a valid baseline. Write it again"
            " with `docmap check --update-baseline`."
        ) from error


def _key(finding: Failure) -> Key:
    return Key(finding.file, finding.kind, finding.subject)
