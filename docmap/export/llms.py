"""llms.txt, as llmstxt.org lays it out."""

import os
import re
from collections import defaultdict
from urllib.parse import quote

from docmap.api import DocMap
from docmap.scan.kinds import is_front_page, is_peripheral

_OPTIONAL = "Optional"


def llms_txt(docs: DocMap, paths: tuple[str, ...] = (), base_url: str = "") -> str:
    docs = docs.published()
    assets = docs.assets(paths)
    front = next(
        (a for a in docs.assets() if is_front_page(a.path) and re.fullmatch(r"\w+\.\w+", a.path)),
        None,
    )
    parts = [f"# {_text(front.title if front else os.path.basename(docs.root))}"]
    if front and front.summary:
        parts.append(f"> {_text(front.summary)}")
    groups = defaultdict(list)
    for asset in assets:
        folder = "/".join(asset.path.split("/")[:-1][:2])
        is_extra = asset.kind != "doc" or is_peripheral(asset.path)
        url = (base_url.rstrip("/") + "/" if base_url else "") + quote(asset.path)
        note = f": {_text(asset.summary)}" if asset.summary else ""
        groups[_OPTIONAL if is_extra else f"{folder}/" if folder else "Docs"].append(
            f"- [{_text(asset.title)}]({url}){note}"
        )
    for name in sorted(groups, key=lambda name: (name == _OPTIONAL, name != "Docs", name)):
        parts.append(f"## {_text(name)}\n\n" + "\n".join(groups[name]))
    return "\n\n".join(parts) + "\n"


def _text(text: str) -> str:
    """Kept from turning into a link, a tag or a heading. Parsers of this format know no escapes."""
    return re.sub("^#+", "", text).translate(str.maketrans("[]<>", "()‹›"))
