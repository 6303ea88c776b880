"""Query sets, as YAML or as plain text."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import relative_to
from docmap.setfiles import BASELINE_SUFFIX, SETS_FOLDER, YAML_SUFFIXES, sets_under
from docmap.textfile import read_text
from docmap.tree import Node
from docmap.yamltree import parse_yaml


class Thresholds(NamedTuple):
    """Each bounds the figure of the same name."""

    max_empty: float = 0
    max_average_hits: float = 12
    max_weak: float = 0.5
    min_hit_rate: float | None = None
    min_first_hit_rate: float | None = None
    min_mrr: float | None = None
    max_tokens: float | None = None


_QUERY_KEYS = ("query", "terms", "expect", "absent")
_SHARES = ("max_weak", "min_hit_rate", "min_first_hit_rate", "min_mrr")


class Query(NamedTuple):
    line: int
    query: str
    terms: str = ""
    expect: Sequence[str] = ()  # any one of these files or sections will do
    absent: bool = False


class QuerySet(NamedTuple):
    file: str
    thresholds: Thresholds
    threshold_lines: dict[str, int]
    queries: list[Query]


def find_sets(root: str, named: Sequence[str]) -> list[str]:
    files = []
    for path in named or [relative_to(os.curdir, os.path.join(root, SETS_FOLDER))]:
        if os.path.isdir(path):
            files += sets_under(path)
        elif named and not path.endswith(BASELINE_SUFFIX):
            files.append(path)
    if not files:
        raise DocmapError(
            f"no query sets in {', '.join(named) or SETS_FOLDER + '/'}. Write one, or run `docmap"
            " init`."
        )
    return list(dict.fromkeys(files))


def load_set(file: str) -> QuerySet:
    text = read_text(file, file)
    # Notepad saves `set.yaml` as `set.yaml.txt`, whose lines would all pass for queries.
    if file.lower().endswith(YAML_SUFFIXES) or re.search(r"(?m)^queries:\s*$", text):
        loaded = _from_yaml(parse_yaml(text, file))
    else:
        lines = enumerate(map(_one_line, text.split("\n")), 1)
        queries = [Query(number, line) for number, line in lines if line and line.split()[0] != "#"]
        loaded = QuerySet(file, Thresholds(), {}, queries)
    if not loaded.queries:
        raise DocmapError(f"{file}:1: the set has no queries. Add some, or delete the file.")
    return loaded


def _from_yaml(document: Node) -> QuerySet:
    parts = (
        {"queries": document}
        if isinstance(document.value, list)
        else document.mapping(("thresholds", "queries"))
    )
    bounds = parts["thresholds"].mapping(Thresholds._fields) if "thresholds" in parts else {}
    thresholds = Thresholds(
        **{name: node.number(0, 1 if name in _SHARES else 1e9) for name, node in bounds.items()}
    )
    listed = parts.get("queries")
    if listed and listed.value and not isinstance(listed.value, list):
        raise listed.error("'queries' must be a list. Start each with `- `.")
    queries = [_query(node) for node in listed.items()] if listed else []
    for name, node in bounds.items():
        if name.startswith("min_") and queries and not any(query.expect for query in queries):
            raise node.error(f"{name} is set, but no query has `expect`. Add some, or remove it.")
    return QuerySet(
        document.file, thresholds, {name: node.line for name, node in bounds.items()}, queries
    )


def _query(node: Node) -> Query:
    if isinstance(node.value, str) and re.match("query[:：]", node.value):
        raise node.error("put an ASCII colon and a space after `query`.")
    if isinstance(node.value, dict) and "query" not in node.value:
        raise node.error(
            "this item has no `query:`. If it is a query that holds `: `, put quotes around it."
        )
    fields = node.mapping(_QUERY_KEYS) if isinstance(node.value, dict) else {"query": node}
    query = Query(
        line=node.line,
        query=_one_line(fields["query"].text()),
        terms=_one_line(" ".join(fields["terms"].texts())) if "terms" in fields else "",
        expect=fields["expect"].texts() if "expect" in fields else (),
        absent="absent" in fields and fields["absent"].flag(),
    )
    if not query.query:
        raise node.error("the query is empty. If it starts with `#`, put quotes around it.")
    if re.search(r"[,，]\s*(terms|expect|absent)\s*[:：]", f"{query.query} {query.terms}"):
        raise node.error("a key ran into the text before it. Use ASCII `, ` and `: ` inside `{…}`.")
    if "expect" in fields and not (query.expect and all(query.expect)):
        raise node.error("`expect` is empty. Name a file or section, in quotes.")
    if query.absent and query.expect:
        raise node.error("a query cannot be `absent` and have `expect`. Remove one.")
    return query


def _one_line(text: str) -> str:
    return " ".join(text.split())
