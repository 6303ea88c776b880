"""How `docmap check` judges and mends links."""

import json

import pytest

from docmap.gate.check import check_docs

CONFIG = {"docmap.yaml": "shell: off"}
BODY = "The body is long enough to be told from any other.\n"


def dead(repo):
    return [failure.subject for failure in check_docs(repo.docs).failures]


def links(*targets):
    return "".join(f"[x]({target})\n\n" for target in targets)


# For each site: its files, the page that links, and the targets that are alive and dead there.
SITES = {
    "GitHub": (
        {"src/a.py": "", "img/a.png": "", "docs/b.md": "# B\n\n## A & B\n"},
        "docs/a.md",
        ["../src/a.py#L3", "../src/", "/img/a.png", "b.md#a--b", "b", "URL", "path/to/x.md"],
        ["../src/b.py", "../lib/x/", "../img/b.png", "B.md", "../SRC/a.py", "b.md#c"],
    ),
    "MkDocs": (
        {
            "mkdocs.yml": "docs_dir: site\n",
            "site/b.md": '# B\n\n## 安装\n\n## 配置 Redis\n\n=== "Alpine"\n\n    ## In a tab\n',
            "site/api.md": "::: pkg.module\n",
            "site/a.png": "",
        },
        "site/a.md",
        [
            "b.md#_1",
            "b.md#redis",
            "b.md#alpine",
            "b.md#in-a-tab",
            "../b/#redis",
            "api.md#pkg.X",
            "../a.png",
        ],
        ["b.md#安装", "b.md#_2", "b.md#Redis", "c.md", "../b/#nowhere", "../mkdocs.yml"],
    ),
    "MkDocs, translated": (
        {
            "docs/en/mkdocs.yml": "",
            "docs/en/docs/b.md": "# B\n",
            "docs/en/docs/a.png": "",
            "docs/en/docs/own.md": "# B\n",
            "docs/de/docs/own.md": "# Z\n",
        },
        "docs/de/docs/a.md",
        ["b.md#b", "a.png"],
        ["c.md", "own.md#b"],
    ),
    "Docusaurus": (
        {
            "website/docusaurus.config.js": "docs: {path: '../docs'}",
            "website/static/img/a.png": "",
            "docs/01-B.md": "---\nid: bee\n---\nimport Tabs from '@theme/Tabs';\n\n## One {#own}\n",
        },
        "docs/guide/a.md",
        [
            "01-B.md#own",
            "/img/a.png",
            "../bee#own",
            "/docs/bee",
            "/docs/category/x",
            "@site/static/img/a.png",
        ],
        ["C.md", "/img/b.png", "../wasp", "/docs/bee#two"],
    ),
    "VitePress": (
        {
            "docs/.vitepress/config.ts": "",
            "docs/public/a.png": "",
            "docs/b/index.md": "## 2. A.b\n\n## :tada: New <Badge text='1' />\n",
        },
        "docs/a.md",
        ["/b/#_2-a-b", "/b/#new", "./b/index.html", "/a.png"],
        ["/c", "./b/#2-ab", "/b.png"],
    ),
    "docsify": (
        {
            "docs/index.html": "window.$docsify = {alias: {'.*?/log': 'https://example.com/a.md'}}",
            "docs/zh/b.md": "## 2.3 单机，双环境\n",
        },
        "docs/zh/a.md",
        ["zh/b?id=_23-单机，双环境", "zh/b.md#_23-单机，双环境", "#/zh/b", "zh/log.md"],
        ["zh/c", "zh/b?id=_24-单机"],
    ),
    "Jekyll": (
        {"_config.yml": "", "b.md": "---\npermalink: /bee/\n---\nText.\n{:#own}\n"},
        "a.md",
        ["/bee/#own", "b.html", "/tags/", "{{site.url}}/c.md"],
        ["c.md", "/bee/#other"],
    ),
    "Obsidian": (
        {".obsidian/app.json": "{}", "far/Green glaze.md": "## Two coats\n"},
        "notes/a.md",
        ["green%20glaze.md#Two%20coats"],
        ["Blue.md"],
    ),
}


@pytest.mark.parametrize("site", SITES)
def test_links_are_judged_as_their_site_would(repo, site):
    files, page, alive, gone = SITES[site]
    assert dead(repo.commit(CONFIG | files | {page: links(*alive, *gone)})) == gone


OTHER_FORMS = {
    "wikilinks": (
        {
            ".obsidian/app.json": "{}",
            "b/B.md": "## Two coats\n",
            "b/p.png": "",
            "a.md": "[[b]] [[B#two coats|x]] ![[p.png]] [[B#^block]]"
            " [[C]] [[B#One]] ![[q.png]] ![[D]]\n",
        },
        ["C", "B#One", "q.png", "D"],
    ),
    "no vault": ({"a.md": "Add a [[bin]] table.\n"}, []),
    "references": (
        {"a.md": "[the guide][one] [the rest][two] m[i][j] [INFO][main]\n\n[one]: a.md\n"},
        ["two"],
    ),
    "includes": (
        {"mkdocs.yml": "", "src/a.py": "", "docs/a.md": '--8<-- "src/a.py"\n\n--8<-- "src/b.py"\n'},
        ["src/b.py"],
    ),
    "Hugo": (
        {
            "hugo.toml": "baseURL = '/'",
            "content/x/b.md": "# B\n",
            "content/a.md": '[x]({{< ref "b.md" >}}) [y]({{< relref "c.md" >}})\n',
        },
        ["c.md"],
    ),
    "Sphinx": (
        {
            "docs/conf.py": "project = 'x'\n",
            "docs/b.rst": ".. _own:\n\nBee\n===\n",
            "docs/a.rst": "Title\n=====\n\n:doc:`b` :doc:`/c` :ref:`own`"
            " :ref:`x <bee>` `title`_ `Nowhere`_\n\n"
            ".. toctree::\n\n   Bee <b>\n   d\n\n.. image:: a.png\n\n.. literalinclude:: a.py\n",
        },
        ["/c", "bee", "d", "a.png", "Nowhere", "a.py"],
    ),
    "Antora": (
        {
            "antora.yml": "",
            "modules/ops/pages/b.adoc": "= B\n\n[#own]\n== One\n",
            "modules/ROOT/pages/a.adoc": "= A\n\nxref:ops:b.adoc#own[]"
            " xref:b.adoc[] xref:ops:b.adoc#two[] <<no>>\n",
        },
        ["b.adoc", "ops:b.adoc#two", "no"],
    ),
    "MyST": (
        {
            "conf.py": "project = 1",
            "b.md": "(own)=\n# B\n",
            "a.md": "{doc}`b` {doc}`c` {ref}`x <no>` [x](#own)\n",
        },
        ["c", "no"],
    ),
    "an included doc": (
        {
            "mkdocs.yml": "",
            "docs/b.md": "",
            "docs/a.md": '--8<-- "LOG.md"\n',
            "LOG.md": links("b.md", "c.md"),
        },
        ["c.md"],
    ),
    "a notebook": (
        {"a.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": "[x](b.ipynb)"}]})},
        ["b.ipynb"],
    ),
    "test data": ({"tests/data/a.md": "[x](b.md)\n", "docs/templates/a.md": "[x](b.md)\n"}, []),
}


@pytest.mark.parametrize("form", OTHER_FORMS)
def test_other_forms_of_link(repo, form):
    files, gone = OTHER_FORMS[form]
    assert dead(repo.commit(CONFIG | files)) == gone


def test_what_a_plugin_may_supply_is_dead_only_if_it_was_deleted(repo):
    files = {
        "mkdocs.yml": "plugins: [gen-files]",
        "docs/b.md": "# B\n",
        "docs/a.md": links("b.md", "made.md"),
    }
    repo.commit(CONFIG | files)
    assert "docs/a.md:3: note: dead link made.md" in repo.run("check").stdout
    repo.git("rm", "docs/b.md")
    assert dead(repo.commit()) == ["b.md"]


def test_a_dead_link_in_an_untracked_doc_is_a_note(repo):
    assert (
        "note: dead link" in repo.commit(CONFIG).write({"a.md": links("b.md")}).run("check").stdout
    )


@pytest.mark.parametrize("stage", ["moved by hand", "staged", "committed"])
def test_fix_follows_renames_and_changes_no_other_byte(repo, stage):
    def page(target, heading, case):
        return (
            f"\ufeff[b.md]({target}#top-part 'b.md') `[x](b.md)`  \r\n"
            f'[r][] <a href="{target}">x</a>\r\n\r\n'
            f"[x](c.md#{heading}) [x]({case}) [x](lost.md)\r\n\r\n[r]: <{target}>"
        )

    files = {"b.md": f"# Top part\n\n{BODY}", "c.md": f"# C\n\n## Old name\n\n{BODY}"}
    repo.commit(
        CONFIG | files | {"a.md": page("b.md", "old-name", "C.md"), "x/lost.md": "# Other\n"}
    )
    (repo.root / "b.md").rename(repo.root / "x/new b.md")
    repo.write({"c.md": f"# C\n\n## New name\n\n{BODY}"})
    if stage != "moved by hand":
        repo.git("add", "-A")
    if stage == "committed":
        repo.commit()
    assert "Likely: x/new%20b.md#top-part" in repo.run("check", status=1).stdout
    assert "mended 4 links" in repo.run("check", "--fix", status=1).stderr
    assert repo.text("a.md") == page("x/new%20b.md", "new-name", "c.md")


def test_fix_keeps_each_forms_own_style(repo):
    files = {
        "v/.obsidian/app.json": "{}",
        "v/x/Old.md": f"## Part\n\n{BODY}",
        "v/a.md": "Old: [[Old]] [[x/Old#Part|Old]] `[[Old]]`\n",
        "docs/conf.py": "project = 'x'\n",
        "docs/old.rst": f"Old\n===\n\n{BODY * 2}",
        "docs/a.rst": "A\n=\n\nThe old way: :doc:`old`\n\n:doc:`old </old>`\n\n"
        ".. toctree::\n\n   old\n",
    }
    repo.commit(CONFIG | files)
    repo.git("mv", "v/x/Old.md", "v/x/New one.md")
    repo.git("mv", "docs/old.rst", "docs/new.rst")
    repo.run("check", "--fix")
    assert repo.text("v/a.md") == "Old: [[New one]] [[x/New one#Part|Old]] `[[Old]]`\n"
    assert repo.text("docs/a.rst") == (
        "A\n=\n\nThe old way: :doc:`new`\n\n:doc:`old </new>`\n\n.. toctree::\n\n   new\n"
    )


def test_a_heading_is_followed_into_another_doc(repo):
    repo.commit(CONFIG | {"a.md": links("b.md#part"), "b.md": f"# B\n\n## Part\n\n{BODY}"})
    repo.commit(
        {"b.md": "# B\n", "c/d.md": f"# D\n\n## Part\n\n{BODY}", "e.md": "## Part\n\nOther.\n"}
    )
    repo.run("check", "--fix")
    assert repo.text("a.md") == links("c/d.md#part")


def test_a_path_that_is_gone_is_noted_and_lookups_warn_of_it(repo):
    text = "# Seeding\n\nRun `scripts/seed.sh`, then `out/never.sh`.\n"
    repo.commit(
        CONFIG
        | {"scripts/seed.sh": "", "docs/a.md": text, "CHANGELOG.md": text, "docs/adr/1.md": text}
    )
    repo.run("build")
    repo.git("rm", "scripts/seed.sh")
    assert repo.commit().run("check").stdout == (
        "docs/a.md:3: note: it names scripts/seed.sh, but it was deleted.\ncheck passed\n"
    )
    assert repo.docs.lookup("seeding", path="docs/a.md").text.endswith(
        "\nGone from the repo: scripts/seed.sh"
    )
    assert "Gone" not in repo.write({"scripts/seed.sh": ""}).docs.lookup("seeding").text


def test_a_moved_docs_own_links_are_mended(repo):
    repo.commit(CONFIG | {"a.md": BODY + links("b.md"), "b.md": "# B\n", "x/keep.md": "# Keep\n"})
    repo.git("mv", "a.md", "x/a.md")
    repo.run("check", "--fix")
    assert repo.text("x/a.md") == BODY + links("../b.md")


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"mkdocs.yml": "", "docs/a.md": links("b.md")}, "docs/b.md", "B.md"),
        ({".obsidian/a.json": "", "x/a.md": "[[b]]", "x/c.md": ""}, "y/b.md", "y/c.md"),
        ({"docusaurus.config.js": "", "docs/a.md": links("./b")}, "docs/b.md", "docs/02-c.md"),
    ],
    ids=["out of the site", "to a name that is taken", "to another address"],
)
def test_no_fix_is_offered_that_could_lead_astray(repo, files, old, new):
    repo.commit(CONFIG | files | {old: BODY}).git("mv", old, new)
    [failure] = check_docs(repo.docs).failures
    assert failure.fix == ""


def test_a_reference_to_code_is_a_plugins_to_resolve_unless_it_was_defined(repo):
    page = "[Agent][pkg.agent.Agent], [the package][pkg], [the site][site.home], [docs][d]\n\n"
    page += "[d]: https://example.com/docs\n"
    repo.commit(CONFIG | {"a.md": page + "[site.home]: https://example.com\n"})
    report = check_docs(repo.docs)
    assert (report.failures, report.notes) == ([], [])
    assert dead(repo.write({"a.md": page})) == ["site.home"]


def test_a_heading_with_an_id_of_its_own_has_no_other_whatever_makes_the_slugs(repo):
    page = "# B\n\n## Tags { #labels }\n\n## A & B\n\n## More { #tags-2 }\n"
    files = {"mkdocs.yml": "INHERIT: base.yml\n", "docs/b.md": page}
    repo.write(CONFIG | files | {"docs/a.md": links("b.md#tags", "b.md#labels", "b.md#a-b")})
    assert dead(repo) == ["b.md#tags"]
