"""One tantivy index holds everything, so that one commit changes everything or nothing.

It stores passages, each file's outline and text, the lines of the thesaurus, and three records of
the whole: the manifest, the catalog and the inventory. Tags tell them apart.
"""

import tantivy

MANIFEST = "manifest"
CATALOG = "catalog"
INVENTORY = "inventory"
THESAURUS = "thesaurus"
SYNONYMS = "synonyms"  # the lines that the repo's config adds to the thesaurus


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("tag", tokenizer_name="raw", index_option="basic")
    # These come ready-made from `terms.py`. `term` has all of a passage's terms, `strong` those in
    # its headings or said twice, and `trigger` the phrases that call up a line of the thesaurus.
    for name in ("term", "strong", "trigger"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    builder.add_float_field("prior", fast=True)
    builder.add_unsigned_field("headings_hash", fast=True)
    builder.add_bytes_field("record", stored=True)
    builder.add_bytes_field("content", stored=True)  # the part that is decoded only to be shown
    return builder.build()


SCHEMA = _schema()


def file_tag(path: str) -> str:
    """On all that is stored of a file."""
    return f"file:{path}"


def outline_tag(path: str) -> str:
    return f"outline:{path}"


def passage_tag(path: str, section_number: int, part: int) -> str:
    return f"passage:{path}:{section_number}:{part}"


def hidden_tag(language: str) -> str:
    """On a doc of which those who ask in `language` are shown another version."""
    return f"not for:{language}"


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
