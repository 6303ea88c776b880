"""What must hold for any input. `make fuzz` runs these for much longer."""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path

import pytest
import yaml
from conftest import Repo
from hypothesis import example, given, settings
from hypothesis import strategies as st

from docmap import DocMap, DocmapError
from docmap.cost.logs.tool_calls import tool_actions
from docmap.errors import NotADocError, UnreadableError
from docmap.hosts import jsonc
from docmap.index.passages import passages_of
from docmap.index.prepare import prepare
from docmap.index.records import Job
from docmap.jsontree import parse_json
from docmap.layers.shell import openings
from docmap.layers.shell.block import shell_block
from docmap.layers.shell.review import review
from docmap.layers.shell.splice import with_block, without_block
from docmap.scan.formats import format_of, read_document
from docmap.scan.markdown.layout import END, START
from docmap.scan.navigation import Navigation
from docmap.textfile import Decoded
from docmap.tokens import count_tokens
from docmap.yamltree import parse_yaml

WORDS = [
    "配置",
    "重启",
    "打印",
    "处方",
    "cache",
    "retry",
    "deploy",
    "getUserId",
    "--force",
    "v1.2",
    "續借",
    "C++",
]
SYNTAX = [
    "# ", "## ", "- ", "> ", "    ", "```", "~~~", "---", "+++", "===", "|", "|-|-|", "a|b", "$$",
    "!!! note", ":::", "<h2>", "</h2>", "<!--", "-->", "<div>", "{/*", "*/}", "{#id}", "import x",
    "[a]: b", "[a](b.md#c)", "![", "`", "title: ", "aliases:", "\n", "\n", "\n", "\n\n", "\n\n",
    " ", "。", ". ", "\t", "\u3000", "\x0c", "\u2028", "'", "_",
]  # fmt: skip
markdown = st.lists(st.sampled_from(WORDS + SYNTAX) | st.text(max_size=2), max_size=60).map("".join)
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
prose = st.lists(st.tuples(sentences, sentences), max_size=30).map(
    lambda parts: "".join(f"## {a}\n\n{b}\n\n" for a, b in parts)
)
names = st.sampled_from(["a.md", "b.mdx", "docs/c.md", "docs/c.zh.md", "old/d#1.md"])
slow = settings(max_examples=max(10, settings().max_examples // 25))


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Repo(Path(folder, "repo"))


@given(markdown, names)
def test_sections_tile_their_file_and_hold_their_statements(text, name):
    text = text.replace("\r", "").replace("\0", "")
    document = read_document(name, text)
    sections = document.outline.sections
    lines = [line for section in sections for line in range(section.line, section.end_line + 1)]
    assert lines == list(range(1, len(document.text.rows) + 1))
    assert "\n".join(document.text.rows) == text.removesuffix("\n")
    for section in sections:
        for statement in (s for block in document.blocks[section.row] for s in block.statements):
            assert section.line <= statement.line <= statement.end_line <= len(lines)
            assert "\n" not in statement.text


@given(markdown.map(str.encode) | st.binary(), names)
def test_any_file_is_indexed_or_named(data, name):
    with scratch() as repo:
        *_, file = prepare(str(repo.write({name: data}).root), Job(name, 0))
        assert bool(file.stored) != bool(file.problem)


@slow
@given(st.lists(st.tuples(names, st.none() | prose | markdown), min_size=3, max_size=12), sentences)
def test_any_edits_leave_what_a_fresh_build_would(edits, query):
    with scratch() as repo:
        for name, text in edits:
            (repo.root / name).unlink(missing_ok=True) if text is None else repo.write({name: text})
            repo.docs.lookup(query)
        edited = repo.docs.cards(), repo.docs.lookup(query), repo.docs.explain(query)
        shutil.rmtree(repo.root / ".docmap")
        fresh = DocMap(repo.root)
        assert (fresh.cards(), fresh.lookup(query), fresh.explain(query)) == edited


@slow
@given(st.dictionaries(names, prose | markdown, min_size=1), st.integers(100, 600))
def test_every_hit_reads_back_within_budget(files, budget):
    with scratch() as repo:
        repo.write(files)
        for word in WORDS:
            reply = repo.docs.lookup(word, budget=budget)
            assert count_tokens(reply.text) <= budget
            for hit in reply.hits:
                reading = repo.docs.read(hit.ref, budget)
                assert reading.path == hit.path
                assert hit.line <= reading.line <= hit.end_line
                assert count_tokens(reading.text) <= budget
        assert all(
            count_tokens(repo.docs.card(path, budget).text) <= budget
            for path in [None, *repo.mapped()]
        )


@given(markdown | st.text(st.characters()), st.none() | markdown, st.integers(100, 2000))
@example(query="\ud800", terms=None, budget=100)
def test_no_query_raises_or_exceeds_its_budget(shared_clinic, query, terms, budget):
    reply = shared_clinic.docs.lookup(query, terms, budget)
    assert count_tokens(reply.text) <= budget
    assert (reply.status == "none") == (not reply.hits)
    reply.text.encode()


@given(
    st.sampled_from(["docs/print.md", "docs", ""]), st.text("#:L0129-%/.纸 \\\0\udc80") | st.text()
)
def test_any_reference_is_read_or_refused(shared_clinic, path, rest):
    try:
        found = shared_clinic.docs.read(path + rest).path
        assert any(path.startswith(found) for path in shared_clinic.mapped())
    except DocmapError as error:
        assert "docmap card" in str(error) or "Nearest" in str(error)


@given(markdown, st.sampled_from(["\n", "\r\n"]))
def test_the_shell_goes_in_once_and_comes_out_clean(text, newline):
    text, block = (
        text.replace("\r", "").replace("\n", newline),
        f"{START}\n{openings.ENGLISH.opening}\n- `a/` b.md\n{END}",
    )
    added = with_block(Decoded(text), block)
    assert with_block(Decoded(added), block) == added
    assert without_block(Decoded(added)) == text


@given(st.dictionaries(names, markdown, min_size=1), st.integers(600, 800))
def test_no_shell_is_taken_for_typed_text(titles, budget):
    assets = [
        read_document(name, "# A\n").outline.asset._replace(title=" ".join(title.split()))
        for name, title in titles.items()
    ]
    block = shell_block(assets, budget, Navigation({}, {}))
    assert review(block, block, assets).is_current


values = st.recursive(
    st.none() | st.text('a/*",]} \\'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("ab/"), inner),
    max_leaves=6,
)


@given(
    st.dictionaries(st.text("ab"), values),
    st.sampled_from([None, 2, "\t"]),
    st.sampled_from(["", "// c\n", "/* , } */"]),
)
def test_json_edits_are_undone_to_the_byte(settings_before, indent, comment):
    text = comment + json.dumps(settings_before, indent=indent).replace("{", "{" + comment, 1)
    added = jsonc.insert(text, [], "docmap", {"args": ["mcp"]})
    assert jsonc.loads(added) == settings_before | {"docmap": {"args": ["mcp"]}}
    assert jsonc.remove(added, [], 0) == text


@given(st.text("ab:-,[]{}&*!#?|>'\" \n\t%@\0\x85"))
def test_any_yaml_is_parsed_or_refused_with_its_place(text):
    try:
        assert parse_yaml(text, "x.yaml").line >= 1
    except DocmapError as error:
        assert str(error).startswith("x.yaml:")


@given(
    st.lists(
        st.sampled_from(
            ["docmap", "lookup", "cat", "rg", "sed", "2", "--terms", "a.md", *"|&;<>'\"\\ "]
        )
    )
)
def test_any_shell_command_is_classified(words):
    actions = tool_actions("bash", {"command": " ".join(words)})
    assert {action.kind for action in actions} <= {"lookup", "search", "read"}


def assembled(*pieces):
    return st.lists(st.sampled_from([*WORDS, "\n", "\n", "\n\n", " ", *pieces]), max_size=50).map(
        "".join
    )


rest = assembled(
    "=====", "-----", ".. ", "::", "py:data:: ", "note:: ", "list-table::", "csv-table::", "_a: ",
    "include:: ", "option:: ", "   ", "* ", "- ", ":a: ", ":ref:", "`", "``", "|", "+--+", "== ==",
    "<b>`_", "\\", "[1]_", ">>> ", "\t", "\x0c",
)  # fmt: skip
asciidoc = assembled(
    "= ", "== ", "----", "====", "////", "|===", "|", "2+|", ".2+|", "[[a]]", "[#b]", ":a: ", "{a}",
    "[cols=", '"3*"', "]", "[", "<<", ">>", "include::a[", "ifdef::a[]", "endif::[]", "* ", ". ",
    ":: ", "+", "`", "*", "link:", ",",
)  # fmt: skip
sql = assembled(
    "CREATE TABLE ", "create view v as ", "ALTER TABLE ", "COMMENT ON COLUMN t.a IS ", " COMMENT ",
    "t", " (", ")", "a int", ",", ";", "'", "''", '"', "`", "--", "/*", "*/", "$$", "\\", "GO",
    "COPY t FROM stdin;", "\\.", "CREATE TABLE t (a int",
)  # fmt: skip
KEYS = (
    "paths /a get parameters name in schema $ref #/components/schemas/a components schemas a"
    " properties items allOf enum type description responses requestBody content info title tags"
    " item request url raw path query header key value body mode method cells source cell_type"
    " markdown metadata"
)
keys = st.sampled_from(KEYS.split())
trees = st.recursive(
    keys | markdown | st.none() | st.integers() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=25,
)


def as_json(*path, **marks):
    """A file of its format by its `marks`, with any tree at the end of `path`."""

    def dump(tree, indent):
        for key in reversed(path):
            tree = [tree] if key == 0 else {key: tree}
        return json.dumps(marks | tree, indent=indent)

    return st.builds(dump, trees, st.sampled_from([None, 1]))


FILES = {
    "a.rst": rest,
    "a.adoc": asciidoc,
    "a.sql": sql,
    "a.txt": rest.map(lambda text: "It is prose, as this long sentence shows. " * 30 + text),
    "a.ipynb": as_json("cells") | as_json("cells", 0, "source"),
    "api.json": as_json("paths", "/a", "get", openapi="3") | as_json("definitions", swagger="2"),
    "api.yaml": as_json("components", "schemas", "a", openapi="3")
    .map(json.loads)
    .map(yaml.safe_dump),
    "postman.json": as_json("item", 0, "request", info={"_postman_id": "1"}),
}


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_any_file_of_any_format_gives_a_sound_document_or_is_refused(name, data):
    text = data.draw(FILES[name]).replace("\r", "").replace("\0", "")
    if (format := format_of(name, text.encode())) is None:
        return
    try:
        document = read_document(name, text, format)
    except NotADocError, UnreadableError:
        return
    sections, last_line = document.outline.sections, text.count("\n") + 1
    assert [section.row for section in sections] == sorted({section.row for section in sections})
    assert list(document.text.lines) == sorted(document.text.lines)
    assert len(document.text.lines) == len(document.text.rows)
    for section in sections:
        assert 1 <= section.line <= section.end_line <= last_line
        for statement in (s for block in document.blocks[section.row] for s in block.statements):
            assert 1 <= statement.line <= statement.end_line <= last_line
            assert "\n" not in statement.text
    for indexed in passages_of(document):
        assert indexed.passage.section_line <= indexed.passage.section_end_line


@given(values | trees, st.sampled_from([None, 0, 2]), st.booleans())
def test_our_json_tree_holds_what_the_standard_library_reads(value, indent, is_ascii):
    def plain(node):
        if isinstance(node.value, dict):
            return {key: plain(child) for key, child in node.value.items()}
        return list(map(plain, node.value)) if isinstance(node.value, list) else node.value

    def as_text(value):
        if isinstance(value, dict):
            return {key: as_text(child) for key, child in value.items()}
        if isinstance(value, list):
            return list(map(as_text, value))
        return value if isinstance(value, str) else json.dumps(value).replace("null", "")

    text = json.dumps(value, indent=indent, ensure_ascii=is_ascii)
    assert plain(parse_json(text, "a.json")) == as_text(value)
