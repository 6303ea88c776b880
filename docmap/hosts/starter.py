"""A first query set, made from the repo's own headings."""

import json
from collections.abc import Iterator

from docmap.api import DocMap
from docmap.scan.kinds import is_sidelined

STARTER_FILE = "gates/starter.yaml"
_QUERIES = 10
_FILES_TRIED = 40
_OPENING = """\
# A starter set, made by `docmap init` from the docs' own headings, which makes it easy to pass.
# Replace these with questions that people really ask; `docmap cost misses` collects them.
queries:
"""


def starter_set(docs: DocMap) -> str:
    queries = [query for query, _ in zip(_queries(docs), range(_QUERIES), strict=False)]
    rows = [*queries, {"query": "zebra xylophone quokka", "absent": True}]
    return _OPENING + "".join(f"  - {json.dumps(row, ensure_ascii=False)}\n" for row in rows)


def _queries(docs: DocMap) -> Iterator[dict[str, object]]:
    """From files spread over the repo, each one's longest section, if a lookup finds it today."""
    paths = [
        path for path in docs.store.use(lambda snapshot: snapshot.paths()) if not is_sidelined(path)
    ]
    spread = sorted(paths, key=lambda path: (path.startswith("."), path.count("/")))[
        : 10 * _FILES_TRIED
    ]
    for path in spread[:: 1 + len(spread) // _FILES_TRIED]:
        [card] = docs.cards(path)
        if card.kind != "instructions" and (sections := [s for s in card.sections if s.anchor]):
            section = max(sections, key=lambda section: section.tokens)
            query = " ".join(dict.fromkeys([card.title, section.title]))[:200]
            reply = docs.lookup(query)
            if (
                query.isprintable()
                and reply.status == "ok"
                and reply.hits[0][:2] == (path, section.line)
            ):
                yield {"query": query, "expect": f"{path}#{section.anchor}"}
