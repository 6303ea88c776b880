"""One tantivy index holds everything, so that one commit changes everything or nothing.

Its documents are entries, sources, lines of the thesaurus, the catalog and the manifest. Tags
tell them apart, and say which to delete with a file.
"""

import tantivy

MANIFEST = "manifest"
CATALOG = "catalog"
SYNONYMS = "synonyms"


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("tag", tokenizer_name="raw", index_option="basic")
    # Terms come ready-made from `terms`. `strong` repeats those in headings or said twice.
    for name in ("term", "strong", "trigger"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    builder.add_float_field("prior", fast=True)
    builder.add_unsigned_field("twins", fast=True)
    builder.add_bytes_field("record", stored=True)
    builder.add_bytes_field("text", stored=True)
    return builder.build()


SCHEMA = _schema()


def file_tag(path: str) -> str:
    return f"file:{path}"


def source_tag(path: str) -> str:
    return f"source:{path}"


def folder_tag(folder: str) -> str:
    return f"in:{folder}"


def kind_tag(kind: str) -> str:
    return f"kind:{kind}"


def anchor_tag(anchor: str) -> str:
    return f"anchor:{anchor}"


def citation_tag(page: str, anchor: str) -> str:
    return f"cites:{page}#{anchor}"


def term_query(field: str, term: str) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, field, term, "basic")
