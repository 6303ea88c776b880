"""A section's sentences, rows and lines of code, each with its chance of holding the answer."""

from math import exp, log
from typing import NamedTuple

from docmap.index.records import Source
from docmap.lookup.matching import statement_scores
from docmap.lookup.ranking import Scored
from docmap.lookup.search import Found
from docmap.lookup.weights import STATEMENT
from docmap.scan.shapes import CODE, COLUMNS, PROSE, ROW, blocks, without_markup


class Statement(NamedTuple):
    order: tuple[int, int]  # its passage's line, and its place there
    line: int  # of its paragraph, if it is a sentence
    kind: str
    text: str
    columns: str  # a row's column names
    signals: dict[str, float]
    chance: float = 0


def weigh_statements(found: Found, source: Source, passages: int = 3) -> list[Statement]:
    """Those of its best few passages, in the order of the source."""
    quoted = found.passages[:passages]
    statements = sorted(s for passage in quoted for s in _statements(passage, quoted[0], source))
    odds = [
        exp(sum([STATEMENT[name] * value for name, value in s.signals.items()])) for s in statements
    ]
    total = sum(odds)
    return [s._replace(chance=share / total) for s, share in zip(statements, odds, strict=True)]


def _statements(passage: Scored, best: Scored, source: Source) -> list[Statement]:
    entry = passage.entry
    analysed = entry.body.split("\n")
    lines = source.lines[entry.line - 1 : entry.end_line]
    shape = source.shape[entry.line - 1 : entry.end_line]
    # The first entry of a file opens with what the front matter says of it.
    texts = [(entry.line, PROSE, source.asset.summary)] if entry.opens_file else []
    for start, kind, text in blocks(lines, shape):
        for number, part in enumerate(text.split("\n")):
            texts.append((entry.line + start + number * (kind != PROSE), kind, part))
    scores = statement_scores(len(analysed), passage.matches)
    unnamed = {m.clue for m in passage.matches} - {
        m.clue for m in passage.matches if m.head or m.trail
    }
    new_scores = statement_scores(len(analysed), [m for m in passage.matches if m.clue in unnamed])
    scale = max(scores) + max(match.probe.weight for match in passage.matches)
    statements: list[Statement] = []
    for place, (line, kind, text) in enumerate(texts):
        is_summary = entry.opens_file and place == 0
        if (
            kind == COLUMNS
            or not analysed[place].strip()
            or not text
            or (is_summary and not scores[0] and len(texts) > 1)
        ):
            continue
        signals = {
            "match": scores[place] / scale,
            "new match": new_scores[place] / scale,
            "match before": scores[place - 1] / scale if place else 0,
            "match after": sum(scores[place + 1 : place + 2]) / scale,
            "opens section": not statements and entry.line == entry.section_line,
            "opens block": place == 0 or texts[place - 1][0] != line,
            "place": log(1 + len(statements)),
            "code": kind == CODE,
            "row": kind == ROW,
            "leads in": text.endswith((":", "：")),
            "length": log(min(len(analysed[place].encode()), 300)),
            "passage": passage.score - best.score,
        }
        shown = text.rstrip() if kind == CODE else _tidy(text)  # in code, indentation has meaning
        columns = _tidy(without_markup(source.columns_above(line))) if kind == ROW else ""
        statements.append(Statement((entry.line, place), line, kind, shown, columns, signals))
    return statements


def _tidy(text: str) -> str:
    return " ".join(text.split())
