"""Layers 2 and 3."""

import json
import shlex

import pytest

from docmap import DocmapError
from docmap.tokens import count_tokens

GUIDE = (
    "# Guide\n\nIntro.\n\n## Setup\n\nStep one.  \n\n### Linux\n\n"
    + "Use apt here.\n" * 200
    + "\n## Usage\n\nRun it.\n"
)


def test_a_files_card(shared_clinic):
    text = shared_clinic.run("card", "docs/print.md").stdout
    [card] = json.loads(shared_clinic.run("card", "docs/print.md", "--json").stdout)["cards"]
    assert text.startswith("docs/print.md: 处方笺打印 (doc, ")
    assert card["summary"] in text
    assert "打印" in card["key_terms"]
    assert all(f"#{s['anchor']} ({s['tokens']})" in text for s in card["sections"] if s["level"])


def test_the_index_has_a_line_an_asset(shared_clinic):
    text = shared_clinic.docs.card().text
    assert all(
        f"{card.path.split('/')[-1]}" in text and card.title in text
        for card in shared_clinic.docs.cards()
    )
    assert count_tokens(text) < 0.05 * sum(card.tokens for card in shared_clinic.docs.cards())


def test_long_cards_fold_and_page(repo):
    repo.write({f"notes/note{n}.md": f"# Note {n}\n" for n in range(150)})
    assert "notes/ 150 files" in repo.docs.card(budget=200).text
    first = repo.docs.card("notes", budget=200)
    pages = [repo.docs.card("notes/", 200, page).text for page in range(1, first.pages + 1)]
    assert first.text.endswith("docmap card notes --page 2")
    assert max(map(count_tokens, pages)) <= 200
    assert "".join(pages).count(".md Note") == 150


def test_a_section_is_read_exactly_with_its_subsections(repo):
    repo.write({"guide.md": GUIDE})
    assert (
        repo.docs.read("guide.md#setup").text
        == GUIDE[GUIDE.index("## Setup") : GUIDE.index("\n\n## Usage")]
    )


def test_subsections_that_do_not_fit_are_listed(repo):
    text = repo.write({"guide.md": GUIDE}).docs.read("guide.md#setup", budget=150).text
    assert text.startswith("## Setup\n\nStep one.  \n\n[cut; go on with: docmap read guide.md:9-")
    assert "\nguide.md#linux " in text
    assert "apt" not in text


@pytest.mark.parametrize("text", [GUIDE, "# 长\n\n" + "一整行都没有换行。" * 300])
def test_going_on_reads_everything_once(repo, text):
    repo.write({"it's here.md": text})
    ref, pieces = "it's here.md", []
    while ref:
        reading = repo.docs.read(ref, budget=150)
        assert count_tokens(reading.text) <= 150
        source, _, directions = reading.text.partition("\n\n[cut; go on with: ")
        assert shlex.split(directions.partition("]")[0])[2:] == [reading.next] * bool(reading.next)
        pieces.append(source)
        ref = reading.next
    assert "".join(pieces).replace("\n", "") == text.replace("\n", "")


@pytest.mark.parametrize(
    "suffix", ["#用法", "#%E7%94%A8%E6%B3%95", ":5", ":5-7", "#L5", "#用法 L5-7 Title", "#old-name"]
)
@pytest.mark.parametrize("path", ["a/C# b.md", "./a\\C# b.md", "{root}/a/C# b.md"])
def test_references_as_people_type_them(repo, path, suffix):
    repo.write(
        {"a/C# b.md": '# Title\n\nIntro.\n\n## 用法 <a id="old-name"></a>{#用法}\n\nRun it.\n'}
    )
    assert repo.docs.read(path.format(root=repo.root) + suffix).line == 5


@pytest.mark.parametrize(
    ("ref", "advice"),
    [
        ("docs/guide.md#setpu", "docs/guide.md#setup"),
        ("guide.md#usage", "docs/guide.md#usage"),
        ("docs/gide.md", "docs/guide.md"),
        ("docs/guide.md#rollback", "ops.md#rollback"),
        ("gone/away.md#rollback", "ops.md#rollback"),
        ("docs/guide.md:9999", "has lines 1 to"),
        ("docs/guide.md#zzzzzz", "docmap card docs/guide.md"),
    ],
)
def test_a_wrong_reference_gets_the_nearest(repo, ref, advice):
    repo.write({"docs/guide.md": GUIDE, "ops.md": "# Ops\n\n## Rollback\n"})
    with pytest.raises(DocmapError) as raised:
        repo.docs.read(ref)
    assert advice in str(raised.value)


def test_a_moved_section_with_a_long_anchor_is_suggested_readably(repo):
    anchor = "很长的标题" * 10
    repo.write({"a.md": "# Old\n", "b.md": f"# New\n\n## {anchor}\n\nMoved here.\n"})
    assert f"b.md#{anchor}" in repo.error("read", f"a.md#{anchor}")
    assert "Moved here." in repo.docs.read(f"b.md#{anchor}").text
