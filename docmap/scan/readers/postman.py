"""Postman collections: a section for each folder and each request.

People save their real tokens and test accounts in these, so only names and descriptions are read:
no value of a header, parameter, body or variable, no script and no saved response.
"""

import re

from docmap.errors import NotADocError
from docmap.scan.builder import Builder
from docmap.scan.document import Document
from docmap.scan.readers.structured import SpecWriter, load_tree, public_address
from docmap.tree import Node

_JSON_KEY = re.compile(r'[{,]\s*(?://[^\n]*\s*)?"([^\W\d][\w.-]{0,40})"\s*:')
_USUAL_HEADERS = ("accept", "content-type")


def read(path: str, text: str) -> Document:
    tree = load_tree(path, text, unwanted=("response", "event"))
    collection = (
        tree.get("collection") if "collection" in tree.pairs else tree
    )  # as the API gives it
    info = collection.get("info")
    if not (info.pairs and "item" in collection.pairs):
        raise NotADocError
    builder = Builder(path)
    writer = SpecWriter(builder)
    builder.metadata.title = name = info.get("name").scalar
    line = min(info.line, collection.get("item").line)
    writer.section(1, name, name, line, line)
    writer.description(_description(info))
    _items(collection, 2, writer)
    return builder.finish()


def _items(folder: Node, level: int, writer: SpecWriter) -> None:
    for item in folder.get("item").elements:
        name = item.get("name").scalar
        if "request" in item.pairs:
            writer.section(min(level, 6), name, name, item.line, item.end_line)
            _request(item, writer)
        else:
            writer.section(min(level, 6), name, name, item.line, item.line)
            # A folder's description may stand after its items, whose lines must come later.
            writer.description(_description(item)._replace(line=item.line, end_line=item.line))
            _items(item, level + 1, writer)


def _request(item: Node, writer: SpecWriter) -> None:
    request = item.get("request")
    url = request.get("url") if request.pairs else request
    raw = url.scalar or url.get("raw").scalar
    if not raw:
        host = ".".join(part.scalar for part in url.get("host").elements)
        raw = "/".join([host, *(part.scalar for part in url.get("path").elements)])
    method = request.get("method").scalar or "GET"
    writer.line(f"`{method} {public_address(raw)}`", request.line)
    for described in (item, request):
        writer.description(_description(described)._replace(line=request.line, end_line=0))
    if auth := request.get("auth", "type").scalar:
        writer.line(f"Auth: {auth}", request.line)
    body = request.get("body")
    fields = [
        (field, place)
        for place, listed in (
            ("header", request.get("header")),
            ("path", url.get("variable")),
            ("query", url.get("query")),
            ("form", body.get("urlencoded")),
            ("form", body.get("formdata")),
        )
        for field in listed.elements
        if field.get("key").scalar.lower() not in _USUAL_HEADERS
    ]
    for field, place in sorted(fields, key=lambda pair: pair[0].line):
        writer.item(field.get("key").scalar, [place], _description(field).scalar, field.line)
    if not url.get("query").elements:
        for name in re.findall(r"[?&]([\w.\[\]-]+)=", raw):
            writer.item(name, ["query"], "", url.line)
    if names := dict.fromkeys(_JSON_KEY.findall(body.get("raw").scalar)):
        writer.line(f"Body fields: {', '.join(names)}", body.line)


def _description(node: Node) -> Node:
    description = node.get("description")
    return description.get("content") if description.pairs else description
