"""The comments that fence docmap's own block in an instruction file."""

from docmap.errors import DocmapError
from docmap.scan.shapes import CODE

START = "<!-- docmap:start -->"
END = "<!-- docmap:end -->"


def find_block(lines: list[str], shape: str) -> range | None:
    """The block's lines, from 0 and with its markers. Markers shown in code are examples."""
    found = [
        (number, line.strip())
        for number, line in enumerate(lines)
        if "docmap:" in line and line.strip() in (START, END) and shape[number] != CODE
    ]
    if not found:
        return None
    if [marker for _, marker in found] != [START, END]:
        seen = ", ".join(f"{marker} on line {number + 1}" for number, marker in found[:4])
        raise DocmapError(f"broken markers ({seen}). Leave one start and then one end, or neither.")
    return range(found[0][0], found[1][0] + 1)
