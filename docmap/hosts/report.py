"""What `docmap floor` shows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from docmap.hosts.advice import advice
from docmap.hosts.files import Files
from docmap.hosts.floor import Floor
from docmap.tables import table
from docmap.tokens import count_tokens

_UNITS = ("characters", "bytes", "tokens")
_NAMED_FOLDERS = 5


def floor_report(
    floor: Floor, deeper: Sequence[Floor], files: Files, budget: int, shell_file: str | None
) -> dict[str, Any]:
    """`deeper` are the same agent's floors in the folders that have instruction files."""
    sent = _sizes("".join(piece.text for piece in floor.pieces))
    return {
        "agent": floor.host.key,
        "name": floor.host.name,
        "place": floor.place,
        **sent,
        "budget": budget,
        "is_over": sent["characters"] > budget or any(piece.cut for piece in floor.pieces),
        "byte_limit": floor.host.byte_limit,
        "files": [
            {"path": p.path, "role": p.role, **_sizes(p.text), "verified": p.verified}
            for p in floor.pieces
        ],
        "folders_over": [
            {"path": one.place, "characters": one.characters, "lost_bytes": one.lost_bytes}
            for one in sorted(deeper, key=lambda one: -one.characters)
            if one.is_over(budget) and one.characters != floor.characters
        ],
        "advice": list(advice(floor, files, shell_file)),
    }


def floors_text(reports: list[dict[str, Any]]) -> str:
    """Agents that load the same are shown together."""
    names = defaultdict(list)
    for report in reports:
        names[_text(report)].append(report["name"])
    parts = [f"{', '.join(agents)}: {text}" for text, agents in names.items()]
    if any(report["is_over"] or report["folders_over"] for report in reports):
        parts.append("`docmap slim` plans what to move out.")
    return "\n\n".join(parts)


def _sizes(text: str) -> dict[str, int]:
    return {"characters": len(text), "bytes": len(text.encode()), "tokens": count_tokens(text)}


def _text(report: dict[str, Any]) -> str:
    rows = [["", "", *_UNITS]]
    total: dict[str, Any] = report | {"path": "total", "role": "", "verified": True}
    for file in [*report["files"], total]:
        role = file["role"] + ("" if file["verified"] else " (unverified)")
        rows.append([f"  {file['path']}", role, *(f"{file[unit]:,}" for unit in _UNITS)])
    state = "OVER" if report["is_over"] else "within"
    heading = f"{state} the budget of {report['budget']:,} characters"
    if over := report["folders_over"]:
        heading += f" in the root; OVER in {len(over)} of its folders"
    if report["byte_limit"]:
        heading += f"; its own cut-off is {report['byte_limit']:,} bytes"
    remarks = [*report["advice"], *map(_folder_text, over[:_NAMED_FOLDERS])]
    return "\n".join([heading, table(rows, left=(0, 1)), *(f"  - {line}" for line in remarks)])


def _folder_text(folder: dict[str, Any]) -> str:
    lost = f", and drops {folder['lost_bytes']:,} bytes" if folder["lost_bytes"] else ""
    return f"in {folder['path']} it has {folder['characters']:,} characters to load{lost}."
