"""A first query set, made from the repo's own headings."""

import json
from collections.abc import Iterator
from itertools import islice

from docmap.api import DocMap
from docmap.scan.kinds import is_peripheral
from docmap.setfiles import SETS_FOLDER

STARTER_FILE = f"{SETS_FOLDER}/starter.yaml"
_QUERIES = 10
_FILES_TRIED = 40
_OPENING = """\
# A starter set, made by `docmap init` from the docs' own headings, which makes it easy to pass.
# Replace these with questions that people really ask; `docmap cost misses` collects them.
queries:
"""


def starter_set(docs: DocMap) -> str:
    """It is to be committed, so it draws on no private doc."""
    queries = islice(_queries(docs.published()), _QUERIES)
    rows = [*queries, {"query": "zebra xylophone quokka", "absent": True}]
    return _OPENING + "".join(f"  - {json.dumps(row, ensure_ascii=False)}\n" for row in rows)


def _queries(docs: DocMap) -> Iterator[dict[str, object]]:
    """From files spread over the repo, each one's longest section, if a lookup finds it today."""
    assets = [a for a in docs.assets() if a.kind != "instructions" and not is_peripheral(a.path)]
    assets.sort(key=lambda asset: (asset.path.startswith("."), asset.path.count("/")))
    nearest = assets[: 10 * _FILES_TRIED]
    for asset in nearest[:: 1 + len(nearest) // _FILES_TRIED]:
        if sections := [s for s in docs.outline(asset.path).sections if s.anchor]:
            section = max(sections, key=lambda section: section.tokens)
            query = " ".join(dict.fromkeys([asset.title, section.title]))[:200]
            reply = docs.lookup(query)
            if query.isprintable() and reply.status == "ok":
                best = reply.hits[0]
                if (best.path, best.anchor) == (asset.path, section.anchor):
                    yield {"query": query, "expect": f"{asset.path}#{section.anchor}"}
