"""The metadata block at the top of a file, which in real repos is often not valid YAML."""

import contextlib
import re
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.scan.builder import Metadata

_MAX_LINES = 1000
_STATUS_FLAGS = ("superseded", "deprecated", "obsolete", "archived", "draft")
_SUCCESSOR_KEYS = ("superseded_by", "superseded-by", "supersededby", "replaced_by", "replaced-by")
_KEY = re.compile(r"""["']?([^\s:：=#"'-][^:：="']*?)["']?\s*[:：=]\s*(.*)""")


class FrontMatter(NamedTuple):
    fields: dict[str, list[str]]  # a scalar is a list of one; anything nested is left out
    length: int  # in lines

    def text(self, *keys: str) -> str:
        """The first of `keys` that is set, on one line."""
        values = next(filter(any, (self.fields.get(key, []) for key in keys)), [])
        return " ".join(", ".join(values).split())

    def items(self, *keys: str) -> list[str]:
        listed = ",".join(value for key in keys for value in self.fields.get(key, []))
        return [item.strip() for item in re.split("[,，、\n]", listed) if item.strip()]

    def metadata(self) -> Metadata:
        flags = [key for key in _STATUS_FLAGS if self.text(key).lower() in ("true", "yes")]
        return Metadata(
            title=self.text("title"),
            name=self.text("name"),
            description=self.text("description", "summary"),
            aliases=self.items("aliases", "alias"),
            tags=self.items("tags", "keywords"),
            status=flags[0] if flags else self.text("status", "state", "状态"),
            successor=self.text(*_SUCCESSOR_KEYS),
            routes=self.items("id", "slug", "permalink", "url", "redirect_from"),
        )


def read_front_matter(lines: list[str]) -> FrontMatter:
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    fence = lines[start].rstrip() if lines else ""
    if fence in ("---", "+++"):
        for end in range(start + 1, min(len(lines), _MAX_LINES)):
            if lines[end].rstrip() in (fence, "..."):
                block = lines[start + 1 : end]
                if fence == "+++":
                    return FrontMatter(_read_toml(block), end + 1)
                if _looks_like_yaml(block):
                    return FrontMatter(_read_yaml(block), end + 1)
                break
    return FrontMatter({}, 0)


def _looks_like_yaml(block: list[str]) -> bool:
    """A file may also open with a horizontal rule, and have another further down."""
    content = [line for line in block if line.strip()]
    if content and not block[0].strip() and content[0].startswith("#"):
        return False
    # Each paragraph that is not a comment, a list or indented must open with a key.
    openings = [
        line
        for above, line in zip(["", *block], block, strict=False)
        if line.strip() and (not above.strip() or above.startswith("#")) and line[0] not in "#- \t"
    ]
    return (
        all(map(_KEY.fullmatch, openings)) and any(_KEY.fullmatch(line.strip()) for line in content)
    ) or not content


def _read_yaml(block: list[str]) -> dict[str, list[str]]:
    from docmap.yamltree import parse_yaml

    try:
        nodes = parse_yaml("\n".join(block), "front matter").mapping()
    except DocmapError:
        return _read_loosely(block)
    fields = {}
    for key, node in nodes.items():
        with contextlib.suppress(DocmapError):
            fields[key.lower()] = node.texts()
    return fields


def _read_toml(block: list[str]) -> dict[str, list[str]]:
    import tomllib

    try:
        table = tomllib.loads("\n".join(block))
    except ValueError, RecursionError:
        return {}
    lists = {key: value if isinstance(value, list) else [value] for key, value in table.items()}
    return {
        key.lower(): [str(item) for item in items if not isinstance(item, dict | list)]
        for key, items in lists.items()
    }


def _read_loosely(block: list[str]) -> dict[str, list[str]]:
    """What is not valid YAML, as `key: value` lines with lists and continued lines."""
    fields: dict[str, list[str]] = {}
    values: list[str] = []
    for line in block:
        if not line[:1].isspace() and (match := _KEY.fullmatch(line)):
            value = match[2].strip()
            is_list = value.startswith("[") and value.endswith("]")
            values = value[1:-1].split(",") if is_list else [value.lstrip("|>-[")]
            fields[match[1].lower()] = values
        elif line.lstrip().startswith("- "):
            values.append(line.lstrip()[2:])
        elif values and line[:1].isspace():
            values[-1] += " " + line.strip()
    return {
        key: [value.strip().strip("\"'") for value in values if value.strip()]
        for key, values in fields.items()
    }
