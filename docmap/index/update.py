"""Bringing an index up to date with the disk, in one commit."""

import contextlib
import os
from collections.abc import Callable, Iterable

from tantivy import Document, Index, IndexWriter

from docmap.config import CONFIG_FILE, load_config
from docmap.errors import UnreadableError
from docmap.index.manifest import Manifest
from docmap.index.records import Cataloged, digest, to_json
from docmap.index.schema import CATALOG, MANIFEST, SCHEMA, SYNONYMS, file_tag
from docmap.index.snapshot import Snapshot
from docmap.index.thesaurus import Concept, key, own_concepts, shipped_concepts
from docmap.index.workers import preparing
from docmap.scan.listing import list_assets
from docmap.scan.stamps import UNSETTLED, settled_stamp
from docmap.textfile import read_bytes

Progress = Callable[[int, int], None]  # files done, files to do
_WRITER_MEMORY = 100_000_000


def update(
    index: Index, old: Snapshot | None, root: str, identity: str, progress: Progress | None
) -> None:
    before = old.manifest if old else Manifest.empty(identity)
    catalog = dict(old.catalog) if old else {}
    manifest = before if before.lists_the_files_of(root) else _listed_again(root, before)
    stamps, changed = _compare(root, manifest.files, catalog)
    outdated = [path for path in catalog if path in changed or path not in stamps]
    unread = {p: why for p, why in before.unread.items() if p in stamps and p not in changed}

    writer = index.writer(_WRITER_MEMORY, num_threads=1)
    try:
        for path in outdated:
            writer.delete_documents_by_term("tag", file_tag(path))
            del catalog[path]
        if manifest.config.synonyms != before.config.synonyms:
            writer.delete_documents_by_term("tag", SYNONYMS)
            _add_concepts(writer, SYNONYMS, own_concepts(manifest.config.synonyms))
        with preparing(root, changed) as files:
            if old is None:
                _add_concepts(writer, "thesaurus", shipped_concepts())
            for done, file in enumerate(files, 1):
                for fields in file.documents:
                    writer.add_document(Document.from_dict(fields, SCHEMA))
                stamps[file.path] = file.stamp
                if file.cataloged:
                    catalog[file.path] = file.cataloged
                else:
                    unread[file.path] = file.problem
                if progress:
                    progress(done, len(changed))
        if changed or outdated or old is None:
            _replace(writer, CATALOG, [catalog[path] for path in sorted(catalog)])
        manifest = manifest._replace(
            files=stamps,
            unread=dict(sorted(unread.items())),
            entries=sum(file.entries for file in catalog.values()),
            length=sum(file.length for file in catalog.values()),
            has_deletions=before.has_deletions or bool(outdated),
        )
        _replace(writer, MANIFEST, manifest)
        writer.commit()
    finally:
        with contextlib.suppress(ValueError):  # a failed merge leaves the commit as it is
            writer.wait_merging_threads()  # this also releases tantivy's lock


def _listed_again(root: str, before: Manifest) -> Manifest:
    config_stamp = settled_stamp(os.path.join(root, CONFIG_FILE))
    unchanged = before.sources.get(CONFIG_FILE) == config_stamp != UNSETTLED
    config = before.config if unchanged else load_config(root)
    listing = list_assets(root, config)
    return before._replace(
        config=config,
        sources=listing.sources | {CONFIG_FILE: config_stamp},
        files={path: before.files.get(path, UNSETTLED) for path in listing.paths},
        nested_repositories=sorted(listing.nested_repositories),
        unlisted=listing.skipped,
    )


def _compare(
    root: str, recorded: dict[str, int], catalog: dict[str, Cataloged]
) -> tuple[dict[str, int], dict[str, int]]:
    """Every file's stamp, and the sizes of those whose content may be new."""
    stamps, changed = {}, {}
    for path, old_stamp in recorded.items():
        location = os.path.join(root, path)
        stamps[path] = settled_stamp(location)
        if stamps[path] == old_stamp != UNSETTLED:
            continue
        try:
            if path not in catalog or catalog[path].digest != digest(read_bytes(location)):
                changed[path] = os.path.getsize(location)
        except (OSError, UnreadableError):
            changed[path] = 0
    return stamps, changed


def _add_concepts(writer: IndexWriter, tag: str, concepts: Iterable[Concept]) -> None:
    for concept in concepts:
        triggers = key(",".join(concept.triggers())).replace(",", " ")
        writer.add_document(Document(tag=tag, trigger=triggers, record=concept.to_line().encode()))


def _replace(writer: IndexWriter, tag: str, record: object) -> None:
    writer.delete_documents_by_term("tag", tag)
    writer.add_document(Document(tag=tag, record=to_json(record)))
