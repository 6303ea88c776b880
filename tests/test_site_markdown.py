"""Markdown as site generators and editors extend it, and the files that it includes."""

import pytest

from docmap.tokens import count_tokens


@pytest.mark.parametrize(
    ("source", "excerpt"),
    [
        ('!!! warning "Hot"\n    Mind [the kestrel](a.md).', "Warning: Hot:\nMind the kestrel."),
        ('=== "Linux"\n\n    Run the [kestrel](a.md).', "Linux:\nRun the kestrel."),
        ("::: tip Quick\nFeed the kestrel.\n:::", "Quick:\nFeed the kestrel."),
        ("{% highlight sh %}\n# kestrel <b>\n{% endhighlight %}", "# kestrel <b>"),
        ("{{< highlight sh >}}\n# kestrel\n{{< /highlight >}}", "# kestrel"),
        ("import Tabs from '@theme/Tabs';\n\n<Tabs>\n\n    A kestrel.\n\n</Tabs>", "A kestrel."),
        ("See [[Raptors#Small|the kestrel]].", "See the kestrel."),
        ('```js title="kestrel.js"\nfly()\n```', "kestrel.js:\nfly()"),
        (r"Set kestrel\_max to 2\*3.", "Set kestrel_max to 2*3."),
        ('The <font color="red">kes</font><font>trel</font> dives.', "The kestrel dives."),
        (f"A kestrel ![hovering](data:image/png;base64,{'QUJD' * 900}).", "A kestrel hovering."),
    ],
    ids=range(11),
)
def test_markup_is_read_as_its_reader_sees_it(repo, source, excerpt):
    [hit] = repo.write({"a.md": f"# Birds\n\n{source}\n"}).docs.lookup("kestrel").hits
    assert (hit.ref, hit.excerpt) == ("a.md#birds", excerpt)
    assert "QUJD" not in repo.docs.read(hit.ref).text


def test_a_row_of_an_html_table_comes_with_its_own_values_and_column_names(repo):
    rows = "".join(f"<tr>\n<td>part{n}x</td>\n\n<td>{n * 7} Nm</td>\n</tr>\n" for n in range(200))
    repo.write(
        {"a.md": f"# Parts\n\n<table>\n<tr><th>Part</th><th>Torque</th></tr>\n{rows}</table>"}
    )
    lines = repo.docs.lookup("part150x").hits[0].excerpt.split("\n")
    assert lines[0] == "| Part | Torque |"
    assert "| part150x | 1050 Nm |" in lines


def test_a_blank_heading_is_no_title(repo):
    repo.write({"a.md": "# &nbsp;\n\n# Deploying\n", "setup.md": "# &nbsp;\n\n## One\n"})
    assert [card.title for card in repo.docs.cards()] == ["Deploying", "setup"]


CODE = """\
import kiln
# --8<-- [start:heat] #region heat tag::heat[]
def heat():
    return 1260
# --8<-- [end:heat] #endregion end::heat[]
def cool():
    return 20
"""
HEAT = "def heat():\n    return 1260"


@pytest.mark.parametrize(
    ("name", "directive", "included"),
    [
        ("a.md", '```py\n--8<-- "src/kiln.py"\n```', CODE.strip()),
        ("a.md", '--8<-- "src/kiln.py:heat"', HEAT),
        ("a.md", "<<< @/src/kiln.py#heat{2}", HEAT),
        ("a.md", "{* ../src/kiln.py ln[1,3:4] hl[3] *}", f"import kiln\n…\n{HEAT}"),
        ("a.md", "```{literalinclude} ../src/kiln.py\n:lines: 3-4\n```", HEAT),
        ("a.md", "![[Glazes#Matt]]", "## Matt\n\nNo shine."),
        ("a.rst", ".. literalinclude:: ../src/kiln.py\n   :pyobject: heat", HEAT),
        ("a.adoc", "----\ninclude::../src/kiln.py[tag=heat]\n----", HEAT),
    ],
    ids=range(8),
)  # fmt: skip
def test_read_shows_what_is_included(repo, name, directive, included):
    notes = {"notes/Glazes.md": "# Glazes\n\n## Matt\n\nNo shine.\n## Gloss\n"}
    repo.commit(notes | {f"docs/{name}": f"{directive}\n", "src/kiln.py": CODE})
    assert f"]\n{included}\n[end of" in repo.docs.read(f"docs/{name}").text


def test_a_section_with_an_include_is_not_called_complete(repo):
    repo.commit({"a.md": "# Heat\n\n{* kiln.py *}\n", "kiln.py": CODE})
    assert not repo.docs.lookup("heat").hits[0].in_full


def test_an_include_is_never_stale_and_stays_within_the_budget(repo):
    repo.commit({"a.md": "# A\n\n{* kiln.py *}\n\nThe end.\n", "kiln.py": CODE}).docs.read("a.md")
    repo.write({"kiln.py": "".join(f"step_{n} = {n}\n" for n in range(300))})
    ref, texts = "a.md", []
    while ref:
        reading = repo.docs.read(ref, 200)
        assert count_tokens(reading.text) <= 200
        ref, texts = reading.next, [*texts, reading.text]
    assert all("\n".join(texts).count(f"step_{n} =") == 1 for n in range(300))
    assert texts[-1].endswith("The end.")


@pytest.mark.parametrize(
    "target", [".env", ".ssh/key", "untracked.py", "../outside.py", "link.py", "excluded/a.py"]
)
def test_only_tracked_visible_files_in_the_root_are_included(repo, tmp_path, target):
    (tmp_path / "outside.py").write_text("hunter2")
    (repo.root / "link.py").symlink_to(".env")
    repo.write(dict.fromkeys([".env", ".ssh/key", "excluded/a.py"], "hunter2"))
    repo.commit({"a.md": f'--8<-- "{target}"\n', "docmap.yaml": "exclude: [excluded/]"})
    text = repo.write({"untracked.py": "hunter2"}).docs.read("a.md").text
    assert "[not included: " in text
    assert "hunter2" not in text
