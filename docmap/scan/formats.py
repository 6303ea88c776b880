"""The table from a file's type to its reader. A new format is one row here and one reader."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from docmap.errors import NotADocError, UnreadableError
from docmap.scan import recognising
from docmap.scan.document import Document
from docmap.scan.kinds import DOC_FOLDERS, MARKDOWN_SUFFIXES, is_markdown, is_peripheral, lies_in


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]  # of the file's lower-case path, after a leading slash is added
    module: str  # under `docmap.scan`, with a `read(path, text)`; imported on first use
    # Where most files of those names are no docs: a quick test of the path and the content.
    recognise: Callable[[str, bytes], bool] | None = None
    max_lines: int = 200_000


MARKDOWN = Format("Markdown", (*MARKDOWN_SUFFIXES, ".qmd", ".rmd", ".myst"), "markdown.reader")
_BARE_NAMES = ("/readme", "/install", "/hacking", "/contributing", "/faq")
_REST_LINES = 60_000  # docutils needs far more memory than the other parsers
FORMATS = (
    MARKDOWN,
    Format("reST", (".rst",), "readers.rest", max_lines=_REST_LINES),
    Format("AsciiDoc", (".adoc", ".asciidoc"), "readers.asciidoc"),
    Format("notebook", (".ipynb",), "readers.notebook"),
    Format("OpenAPI", (".yaml", ".yml", ".json"), "readers.openapi", recognising.is_openapi),
    Format("Postman", (".json",), "readers.postman", recognising.is_postman),
    Format("SQL", (".sql", ".ddl"), "readers.sql", recognising.is_schema),
    Format("reST", (".txt", *_BARE_NAMES), "readers.rest", recognising.is_rest, _REST_LINES),
    Format("text", (".txt", *_BARE_NAMES), "readers.plaintext", recognising.is_prose),
)
# Of the files that are docs whatever they hold.
DOC_SUFFIXES = tuple(ending for one in FORMATS if not one.recognise for ending in one.endings)
_ALL_ENDINGS = tuple({ending for format in FORMATS for ending in format.endings})

_UNREADABLE_KINDS = {
    "pdf": "PDF", "doc": "Word", "docx": "Word", "odt": "Word", "rtf": "Word", "wps": "Word",
    "ppt": "slides", "pptx": "slides", "xls": "Excel", "xlsx": "Excel", "html": "HTML",
    "htm": "HTML", "org": "Org", "tex": "LaTeX", "texi": "Texinfo", "textile": "Textile",
    "pod": "POD", "rdoc": "RDoc", "epub": "EPUB", "chm": "CHM", "xmind": "mind map",
}  # fmt: skip
_THEME_FOLDERS = {
    "_includes", "_layouts", "_static", "_templates", "_theme", "_themes", "assets", "layouts",
    "overrides", "partials", "public", "static", "templates", "theme", "themes",
}  # fmt: skip
_INLINE_DATA = re.compile(r";base64,[A-Za-z0-9+/=]{200,}+")


def format_of(path: str, data: bytes | None = None) -> Format | None:
    """The format that reads a file. Without `data`, the first that its name allows."""
    if is_markdown(path):
        return MARKDOWN
    name = f"/{path.lower()}"
    if not name.endswith(_ALL_ENDINGS):
        return None
    data = data and recognising.plain_bytes(data)
    for format in FORMATS:
        if name.endswith(format.endings) and (
            data is None or format.recognise is None or format.recognise(path, data)
        ):
            return format
    return None


def may_be_listed(path: str) -> bool:
    """Whether it is mapped or named as unmapped. Most files are told from their ending alone."""
    name = path[path.rfind("/") + 1 :].lower()
    ending = name[name.rfind(".") :] if "." in name[1:] else ""
    if ending and ending not in _ALL_ENDINGS and ending[1:] not in _UNREADABLE_KINDS:
        return False
    return bool(format_of(path) or unreadable_kind(path))


def is_doc_by_name(path: str) -> bool:
    format = format_of(path)
    return format is not None and format.recognise is None


def page_name(path: str) -> str:
    """A path as site generators' links spell it: `a/b.md`, `a/b.html` and `a/b/index.md` agree."""
    stem, dot, suffix = path.rpartition(".")
    return (stem if dot + suffix in (*DOC_SUFFIXES, ".html") else path).removesuffix("/index")


def unreadable_kind(path: str) -> str | None:
    """What to call a file that is likely a doc, but in a format that we have no reader for."""
    kind = _UNREADABLE_KINDS.get(path.rpartition(".")[2].lower())
    if kind is None or "." not in path or is_peripheral(path):
        return None
    if kind == "HTML":
        is_site_shell = path.endswith(("docs/index.html", "/404.html"))
        # Most HTML in a repo is a program's, so it counts as a doc only in a folder of docs.
        if is_site_shell or lies_in(path, _THEME_FOLDERS) or not lies_in(path, DOC_FOLDERS):
            return None
    return kind


def read_document(path: str, text: str, format: Format | None = None) -> Document:
    """`text` has LF line ends."""
    if (format := format or format_of(path)) is None:
        raise NotADocError
    if text.count("\n") > format.max_lines:
        raise UnreadableError(f"over the limit of {format.max_lines:,} lines; split it")
    reader = import_module(f"docmap.scan.{format.module}")
    document: Document = reader.read(path, without_inline_data(text))
    return document


def without_inline_data(text: str) -> str:
    """An inline picture is not text."""
    return _INLINE_DATA.sub(";base64,…", text) if ";base64," in text else text
