"""SQL schemas: a section for each table, with its columns and their comments."""

import logging
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from docmap.errors import NotADocError, UnreadableError
from docmap.scan.builder import Builder, TableRow
from docmap.scan.document import Document
from docmap.scan.readers.sql_statements import SqlStatement, defining_statements
from docmap.scan.slugs import word_slug
from docmap.scan.tables import row_text

# sqlglot logs a warning for each clause that it does not know, which Python would then print.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())

_DIALECTS = ("postgres", "mysql", "tsql", "sqlite", "oracle", "clickhouse", "hive")
_MYSQL_SIGNS = re.compile(r"(?i)table\s+(if not exists\s+)?`|\bengine\s*=|auto_increment")
_LONGEST_STATEMENT = 200_000  # characters; sqlglot needs a hundred times as many bytes
_NAME = r"""((?:[`"\[]?[\w$]+[`"\]]?\.)*[`"\[]?[\w$]+[`"\]]?)"""
_CREATED = re.compile(
    rf"(?is)create\s+(?:[\w=]+\s+)*?(table|view|type)\s+(?:if not exists\s+)?{_NAME}"
)
_ALTERED = re.compile(
    rf"(?is)(?:alter\s+table|create\s.*?\son)\s+(?:(?:only|if exists)\s+)*{_NAME}"
)
_SAYS_NOTHING = re.compile(
    r"(?i)\s(?:(?:character set|charset|collate)\s+\S+"
    r"|default null|(?<!not\s)null|using btree)(?!\S)"
)
_COLUMNS = row_text(["column", "type", "comment"])


@dataclass(slots=True)
class _Column:
    line: int
    name: str
    definition: str  # its type and constraints
    comment: str


@dataclass(slots=True)
class _Table:
    """A view or a type is held as a table that has no columns."""

    statement: SqlStatement
    name: str
    comment: str = ""
    columns: dict[str, _Column] = field(default_factory=dict)  # by lower-case name
    clauses: list[str] = field(default_factory=list)  # its keys, indexes and later changes


class _Parsed(NamedTuple):
    tree: exp.Expr
    tokens: list[Token]


def read(path: str, text: str) -> Document:
    is_mysql = bool(_MYSQL_SIGNS.search(text))
    schema = _Schema(["mysql", *_DIALECTS] if is_mysql else list(_DIALECTS))
    for statement in defining_statements(text, backslash_escapes=is_mysql):
        schema.take(statement)
    if not schema.tables:
        raise NotADocError
    builder = Builder(path)
    for table in schema.tables:
        _write(table, builder)
    return builder.finish()


class _Schema:
    def __init__(self, dialects: list[str]) -> None:
        self.tables: list[_Table] = []
        self._by_name: dict[str, _Table] = {}
        self._dialects = list(dict.fromkeys(dialects))  # the one that last worked comes first

    def take(self, statement: SqlStatement) -> None:
        if created := _CREATED.match(statement.text):
            self._create(statement, created[1].lower(), _bare(created[2]))
        elif altered := _ALTERED.match(statement.text):
            table = self._by_name.get(_bare(altered[1]).lower())
            if table and not re.search(r"(?i)\sowner to\s|\s(dis|en)able keys", statement.text):
                table.clauses.append(statement.text)
        elif comment := self._parse(statement, exp.Comment):
            self._comment(comment.tree.this, comment.tree.expression.name)

    def _create(self, statement: SqlStatement, kind: str, name: str) -> None:
        if re.search(r"(?is)^[^(]*\sas\s.*\bvalues\b|^create\s+temp", statement.text):
            return  # it holds rows of data, or is a script's scratch table
        self.tables.append(table := _Table(statement, name))
        self._by_name[name.lower()] = table
        parsed = self._parse(statement, exp.Create) if kind == "table" else None
        if parsed is None or not isinstance(parsed.tree.this, exp.Schema):
            bare = re.sub(r"'[^']*'|--.*", "", statement.text)
            if kind == "table" and bare.count("(") != bare.count(")"):
                raise UnreadableError(f"line {statement.line}: the table's brackets do not match")
            table.clauses.append(statement.text)  # it is shown as it is written
            return
        if comment := parsed.tree.find(exp.SchemaCommentProperty):
            table.comment = comment.name
        trees = parsed.tree.this.expressions
        names = {tree.name for tree in trees if isinstance(tree, exp.ColumnDef | exp.Identifier)}
        for tokens in _definitions(parsed.tokens):
            if tokens[0].text in names and tokens[0].text.lower() not in table.columns:
                table.columns[tokens[0].text.lower()] = _column(tokens, statement)
            else:
                table.clauses.append(_as_written(tokens, statement))

    def _comment(self, subject: exp.Expr, text: str) -> None:
        if isinstance(subject, exp.Column):
            table = self._by_name.get(subject.table.lower())
            if table and (column := table.columns.get(subject.name.lower())):
                column.comment = f"{text} {column.comment}"
        elif table := self._by_name.get(subject.name.lower()):
            table.comment = text

    def _parse(self, statement: SqlStatement, wanted: type[exp.Expr]) -> _Parsed | None:
        if len(statement.text) > _LONGEST_STATEMENT:
            return None
        for name in self._dialects:
            dialect = Dialect.get_or_raise(name)
            try:
                tokens = dialect.tokenize(statement.text)
                tree, *_ = dialect.parser().parse(tokens, statement.text)
            except SqlglotError, RecursionError:
                continue
            if isinstance(tree, wanted):
                self._dialects.sort(key=lambda other: other != name)
                return _Parsed(tree, tokens)
        return None


def _definitions(tokens: list[Token]) -> list[list[Token]]:
    """What stands between a table's brackets, parted at its commas. Each keeps its comments."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        if token.token_type == TokenType.R_PAREN and (depth := depth - 1) == 0:
            break
        if depth == 1 and token.token_type == TokenType.COMMA and parts[-1]:
            parts[-1][-1].comments = [*parts[-1][-1].comments, *token.comments]
            parts.append([])
        elif depth:
            parts[-1].append(token)
        if token.token_type == TokenType.L_PAREN:
            depth += 1
    return [part for part in parts if part]


def _column(tokens: list[Token], statement: SqlStatement) -> _Column:
    name, *rest = tokens
    comments = [comment for token in tokens for comment in token.comments]
    for place, token in enumerate(rest[:-1]):
        if token.token_type == TokenType.COMMENT:
            comments.insert(0, rest[place + 1].text)
            del rest[place : place + 2]
            break
    line = statement.line + name.line - 1
    return _Column(line, name.text, _as_written(rest, statement), " ".join(comments))


def _as_written(tokens: list[Token], statement: SqlStatement) -> str:
    """sqlglot would write it in its own words, which may be those of another dialect."""
    text, end = "", -1
    for token in tokens:
        gap = "" if token.start == end else " "
        end = token.end + 1
        text += gap + statement.text[token.start : end]
    return " ".join(_SAYS_NOTHING.sub("", text).replace("`", "").split())


def _write(table: _Table, builder: Builder) -> None:
    line, end_line = table.statement.line, table.statement.end_line
    title = " ".join([table.name, *table.comment.split()])
    if builder.rows:
        builder.write("", 0)
    row = builder.write(f"## {title}", line)
    builder.heading(row, 2, title, word_slug(table.name), end_line)
    if remarks := "\n".join(table.statement.remarks):
        builder.prose(builder.write(remarks, line), remarks)
    if table.columns:
        builder.write(_COLUMNS, line)
        rows = []
        for column in table.columns.values():
            text = row_text([column.name, column.definition, column.comment])
            row = builder.write(text, column.line)
            rows.append(TableRow(row, row, text))
        builder.table(_COLUMNS, rows)
    if clauses := "\n".join(table.clauses):
        builder.code(builder.write(clauses, end_line if table.columns else line), clauses)


def _bare(name: str) -> str:
    """`public."users"` gives `users`."""
    return name.rpartition(".")[2].strip('`"[]')
