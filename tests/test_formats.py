"""Each format is mapped, quoted and read with references into the real file."""

import json
import subprocess
import sys

import pytest
import yaml

REST = """\
Settings
========

.. _kiln-heat:

Heat
----

Set :data:`KILN_PEAK` before you call :func:`~kiln.fire`, as :ref:`the guide <guide>` says.

.. warning:: A cold shelf cracks.

.. code-block:: python
   :linenos:

   kiln.fire(slowly=True)

.. py:data:: KILN_PEAK

   The hottest that the glaze gets.

   Default: ``1260``

Cones
-----

.. list-table::
   :header-rows: 1

   * - Cone
     - Degrees
   * - six
     - 1222
"""
ASCIIDOC = """\
= Settings
:product: Kilnworks

[[kiln-heat]]
== Heat

{product} fires *slowly*; see <<cones,the cones>>.

WARNING: A cold shelf cracks.

[source,java]
----
== not a title
kiln.fire(slowly);
----

== Cones

[options="header"]
|===
|Cone |Degrees
|six
|1222
|===
"""
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# Firing\n", "\n", "An overview."]},
        {"cell_type": "markdown", "source": ["## Cooling\n", "\n", "Let the glaze settle."]},
        {
            "cell_type": "code",
            "source": ["kiln.cool(hours=12)"],
            "outputs": [{"output_type": "stream", "text": ["hunter2"]}],
        },
    ],
    "metadata": {"kernelspec": {"language": "python"}},
    "nbformat": 4,
}
KILN = {"$ref": "#/components/schemas/Kiln"}
OPENAPI = {
    "openapi": "3.0.3",
    "info": {"title": "Kiln API", "version": "1"},
    "servers": [{"url": "https://admin:hunter2@example.com"}],
    "paths": {
        "/kilns/{id}/fire": {
            "post": {
                "summary": "Start a firing",
                "parameters": [{"name": "soak", "in": "query", "description": "Minutes at peak"}],
                "responses": {
                    "409": {"description": "The door is ajar"},
                    "200": {"content": {"application/json": {"schema": KILN}}},
                },
            }
        }
    },
    "components": {
        "schemas": {
            "Kiln": {"properties": {"shelves": {"type": "integer", "description": "Usable tiers"}}}
        }
    },
}
POSTMAN = {
    "info": {"_postman_id": "1", "name": "Kiln API"},
    "variable": [{"key": "token", "value": "hunter2"}],
    "item": [
        {
            "name": "Start a firing",
            "request": {
                "method": "POST",
                "description": "Fails while the door is ajar.",
                "auth": {"type": "bearer", "bearer": [{"key": "token", "value": "hunter2"}]},
                "header": [{"key": "Authorization", "value": "Bearer hunter2"}],
                "body": {"mode": "raw", "raw": '{"soak": 20, "password": "hunter2"}'},
                "url": {"raw": "{{host}}/kilns/1/fire?api_key=hunter2"},
            },
        }
    ],
}
MYSQL = """\
DROP TABLE IF EXISTS `kiln`;
CREATE TABLE `kiln` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `state` int DEFAULT NULL COMMENT '窑炉状态：0->空闲；1->烧制中',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB COMMENT='窑炉表';
INSERT INTO `kiln` VALUES (1, 'hunter2; CREATE TABLE hunter2 (a int);');
"""
POSTGRES = """\
CREATE TABLE public.glaze (
    id uuid PRIMARY KEY,
    cone smallint -- the hottest that it bears
);
COMMENT ON COLUMN public.glaze.id IS 'Printed on the jar';
COPY public.glaze (id, cone) FROM stdin;
hunter2\t6
\\.
"""
PROSE = """\
The studio opens at nine, and the kiln room at ten. Ask at the desk for a key.

Sweep the shelves after each firing, since loose glaze sticks to the next load.
"""
FILES = {
    "a.rst": REST,
    "a.txt": REST,
    "a.adoc": ASCIIDOC,
    "a.ipynb": json.dumps(NOTEBOOK, indent=1),
    "api.yaml": yaml.safe_dump(OPENAPI, sort_keys=False),
    "api.json": json.dumps(OPENAPI, indent=2),
    "postman.json": json.dumps(POSTMAN, indent="\t"),
    "my.sql": MYSQL,
    "pg.sql": POSTGRES,
    "studio.txt": PROSE,
    "a.qmd": "---\ntitle: Firing\n---\n\n## Cooling\n\n```{python}\n# slowly\nkiln.cool()\n```\n",
    "myst.md": "(cool)=\n## Cooling\n\n```{note}\nLet the {term}`glaze` settle.\n```\n",
}


@pytest.mark.parametrize(
    ("name", "query", "opens_at", "quoted"),
    [
        ("a.rst", "cold shelf", "Heat", "Set `KILN_PEAK` before you call `fire`, as the guide"),
        ("a.rst", "what does KILN_PEAK do", ".. py:data::", "The hottest that the glaze gets."),
        ("a.rst", "cone six", "Cones", "| Cone | Degrees |\n| six | 1222 |"),
        ("a.txt", "fire slowly", "Heat", "kiln.fire(slowly=True)"),
        ("a.adoc", "cold shelf", "== Heat", "Kilnworks fires slowly; see the cones."),
        ("a.adoc", "cone six", "== Cones", "| Cone | Degrees |\n| six | 1222 |"),
        ("a.ipynb", "glaze settle", "## Cooling", "Let the glaze settle.\nkiln.cool(hours=12)"),
        ("api.yaml", "door ajar", "post:", "409"),
        ("api.yaml", "usable tiers", "Kiln:", "shelves"),
        ("api.json", "minutes at peak", '"post"', "soak"),
        ("postman.json", "door ajar", "{", "POST {{host}}/kilns/1/fire"),
        ("my.sql", "窑炉状态", "CREATE TABLE", "0->空闲；1->烧制中"),
        ("pg.sql", "printed on the jar", "CREATE TABLE", "the hottest that it bears"),
        ("studio.txt", "loose glaze", "Sweep the shelves", "sticks to the next load."),
        ("a.qmd", "kiln.cool", "## Cooling", "# slowly\nkiln.cool()"),
        ("myst.md", "glaze", "## Cooling", "Let the `glaze` settle."),
    ],
)
def test_a_hit_points_into_the_real_file(repo, name, query, opens_at, quoted):
    hit = repo.write({name: FILES[name]}).docs.lookup(query).hits[0]
    assert quoted in hit.excerpt
    assert opens_at in FILES[name].split("\n")[hit.line - 1]
    assert repo.docs.read(hit.ref).line == hit.line
    assert repo.docs.read(f"{name}:{hit.line}").text == repo.docs.read(hit.ref).text


def test_every_command_serves_every_format_and_no_secret(repo):
    repo.commit(FILES).run("init")
    assert repo.mapped() == sorted([*FILES, "AGENTS.md"])
    repo.run("check")
    repo.run("gate")
    listing, prefix = (repo.run("export", form).stdout for form in ("llms.txt", "prefix"))
    assert all(name in listing for name in FILES)
    shown = [prefix, *(repo.docs.read(name).text + repo.docs.card(name).text for name in FILES)]
    assert "hunter2" not in "".join(shown)
    assert repo.docs.lookup("hunter2").status == "none"


@pytest.mark.parametrize("name", ["a.ipynb", "api.json", "postman.json"])
@pytest.mark.parametrize("layout", [{"indent": 2}, {"separators": (",", ":")}])
def test_json_is_read_as_compact_text_however_it_is_laid_out(repo, name, layout):
    usual = repo.write({name: FILES[name]}).docs.read(name).text
    assert len(usual) < len(FILES[name]) / 2
    repo.write({name: json.dumps(json.loads(FILES[name]), **layout)})
    assert repo.docs.read(name).text == usual
    for section in repo.docs.cards()[0].sections:
        assert section.title in repo.docs.read(f"{name}#{section.anchor}").text


def test_a_local_reference_is_named(repo):
    assert "Kiln" in repo.write({"api.yaml": FILES["api.yaml"]}).docs.lookup("ajar").hits[0].excerpt


def test_files_that_are_no_docs_stay_out(repo):
    licence = "Permission is hereby granted, free of charge, to any person obtaining a copy.\n"
    others = {
        "package.json": '{"name": "x", "dependencies": {"swagger": "2.0.0"}}',
        "ci.yaml": "steps:\n  - run: lint openapi\n",
        "seed.sql": "INSERT INTO kiln VALUES (1);\n",
        "requirements-dev.txt": f"# {PROSE}",
        "TERMS.txt": licence * 3,
        "out.txt": "2026-01-02 10:00:01 The kiln has started, as planned.\n" * 9,
        "words.txt": "kiln\nglaze\n" * 50,
        "tests/sample.txt": PROSE,
    }
    report = repo.write(others).docs.build()
    assert (repo.mapped(), report.skipped) == (["AGENTS.md"], {})
    assert repo.write({"ci.yaml": FILES["api.yaml"]}).first("ajar").startswith("ci.yaml")


@pytest.mark.parametrize("name", ["a.ipynb", "api.json", "postman.json", "api.yaml"])
def test_a_broken_file_is_named_and_skipped(repo, name):
    repo.write({name: FILES[name][:-40] + '\n"{: [', "b.md": "# Walrus\n"})
    assert f"skipped {name}" in repo.run("build").stderr
    assert f"Not searched: {name}" in repo.docs.lookup("ajar").text


def test_rest_reads_no_other_file_and_no_config_of_the_repo(repo):
    text = (
        "Title\n=====\n\n.. include:: .env\n\n.. raw:: html\n   :file: .env\n\n"
        ".. csv-table::\n   :file: .env\n"
    )
    config = "[general]\nfile_insertion_enabled: yes\n"
    repo.commit({"a.rst": text, ".env": "hunter2", "docutils.conf": config})
    repo.run("lookup", "hunter2", status=1)
    assert "hunter2" not in repo.run("read", "a.rst").stdout


def test_what_cannot_be_read_is_named_in_builds_and_in_misses(repo):
    repo.write({"a.md": "# Walrus\n", "spec/a.pdf": "", "spec/b.pdf": "", "docs/c.docx": ""})
    repo.write({"src/page.html": ""})
    assert "them: 2 PDF in spec/, 1 Word in docs/." in repo.run("build").stderr
    assert "Not searched: 2 PDF in spec/" in repo.docs.lookup("walrus on GitLab").text
    assert "Not searched" not in repo.docs.lookup("walrus").text


def test_a_lookup_that_changes_nothing_loads_no_parser(repo):
    repo.write(FILES).run("build")
    script = "import sys, docmap; docmap.DocMap('.').lookup('glaze'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True)
    for parser in ("docutils", "sqlglot", "markdown_it", "yaml", "chardet", "scan.readers"):
        assert parser not in loaded


def test_any_line_of_a_notebook_reads_as_something(repo):
    repo.write({"a.ipynb": FILES["a.ipynb"]})
    cooling = repo.docs.cards()[0].sections[-1]
    assert repo.docs.read(f"a.ipynb:{cooling.line - 1}").text.startswith("## Cooling")


def test_a_column_keeps_the_words_of_its_own_dialect(repo):
    columns = (
        "id INTEGER IDENTITY PRIMARY KEY,\n  price NUMERIC(9,2) NOT NULL, -- gross\n  key_id INT"
    )
    repo.write({"a.sql": f"CREATE TABLE pot (\n  {columns},\n  UNIQUE (key_id, price)\n);\n"})
    assert repo.docs.read("a.sql#pot").text.split("\n")[2:] == [
        "| id | INTEGER IDENTITY PRIMARY KEY | |",
        "| price | NUMERIC(9,2) NOT NULL | gross |",
        "| key_id | INT | |",
        "UNIQUE (key_id, price)",
    ]


def test_a_responses_headers_are_searched(repo):
    spec = FILES["api.yaml"].replace("is ajar", "is ajar\n          headers: {ETag: {}}")
    assert "ETag (header)" in repo.write({"api.yaml": spec}).docs.lookup("ETag").text


def test_an_asciidoc_header_is_no_prose(repo):
    text = (
        "= {name} notes\nA. Potter\nv1.0\n:name: Kiln\n\nIt fires xref:b.adoc[cones[6\\]] well.\n"
    )
    [card] = repo.write({"a.adoc": text}).docs.cards()
    assert (card.title, card.summary) == ("Kiln notes", "It fires cones[6] well.")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_every_format_reads_the_same_however_it_is_saved(repo, name, encoding, newline):
    clean = repo.write({name: FILES[name]}).docs.document(name)
    repo.write({name: FILES[name].replace("\n", newline).encode(encoding)})
    assert repo.docs.document(name) == clean


def test_a_spec_pasted_from_a_web_page(repo):
    text = FILES["api.yaml"].replace(": ", ":\xa0").replace("Kiln API", "Cafe\u0301 API")
    assert repo.write({"api.yaml": text}).docs.cards()[0].sections[0].anchor == "caf\xe9-api"
