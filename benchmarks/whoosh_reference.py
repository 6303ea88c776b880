"""The reference engine: Whoosh over sections, with jieba's words.

python whoosh_reference.py build DOCS INDEX
python whoosh_reference.py search INDEX WORDS
"""

import logging
import re
import sys
from pathlib import Path

import jieba
from jieba.analyse import ChineseAnalyzer
from whoosh import fields, index, qparser


def build(docs: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    text = fields.TEXT(analyzer=ChineseAnalyzer(), stored=True)
    writer = index.create_in(folder, fields.Schema(path=fields.ID(stored=True), text=text)).writer()
    for file in docs.rglob("*.md"):
        for section in re.split(r"(?m)^(?=#+ )", file.read_text(encoding="utf-8")):
            writer.add_document(path=str(file.relative_to(docs)), text=section)
    writer.commit()


def search(folder: Path, words: str) -> None:
    with index.open_dir(folder).searcher() as searcher:
        query = qparser.QueryParser("text", searcher.schema, group=qparser.OrGroup).parse(words)
        for hit in searcher.search(query, limit=5):
            print(hit["path"], hit["text"][:200])


if __name__ == "__main__":
    jieba.setLogLevel(logging.ERROR)
    command, first, second = sys.argv[1:]
    build(Path(first), Path(second)) if command == "build" else search(Path(first), second)
