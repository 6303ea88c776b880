"""`docmap export`."""

import json
import re

import pytest

from docmap.tokens import count_tokens

BOUNDARY = "<!-- docmap: cache boundary -->"


def doc(title, word="steady"):
    return f"# {title}\n\n" + "".join(
        f"## Part {n}\n\nIt leads {word}. " + "It then goes on at length. " * 30 + "\n\n"
        for n in range(5)
    )


def test_llms_txt(repo):
    repo.write(
        {
            "README.md": "# Kiln\n\nKiln fires pottery on a schedule.\n",
            "docs/a b.md": "---\ntitle: '[x](y) <b>'\ndescription: Glazes\n---\n",
            ".cursor/rules/r.mdc": "# Rule\n",
            "me.local.md": "# Private\n",
        }
    )
    assert (
        repo.run("export", "llms.txt", "--base-url", "https://example.com/").stdout
        == "# Kiln\n\n> Kiln fires pottery on a schedule.\n\n"
        "## Docs\n\n- [Kiln](https://example.com/README.md): Kiln fires pottery on a schedule.\n\n"
        "## docs/\n\n- [(x)(y) ‹b›](https://example.com/docs/a%20b.md): Glazes\n\n"
        "## Optional\n\n- [Rule](https://example.com/.cursor/rules/r.mdc)\n"
    )


@pytest.mark.parametrize("budget", [100, 600, 4000])
def test_a_prefix_fills_its_budget_and_no_more(shared_clinic, budget):
    text = shared_clinic.run("export", "prefix", "--budget", budget).stdout
    assert 0.7 * budget < count_tokens(text) <= budget
    assert text == shared_clinic.run("export", "prefix", "--budget", budget).stdout


def test_it_has_cards_and_then_leading_lines_with_references(repo):
    text = (
        repo.write({"a/x.md": doc("X"), "b.md": doc("B")})
        .run("export", "prefix", "a", "--ratio", "5")
        .stdout
    )
    assert text.index("a/x.md: X") < text.index("== a/x.md")
    assert text.count("]\nIt leads steady.") == 5
    assert "b.md" not in text


@pytest.mark.parametrize("size", [["--ratio", "3"], ["--budget", "1200"]])
def test_volatile_docs_come_after_the_cache_boundary(repo, size):
    repo.commit({name: doc(name) for name in ("a.md", "b.md", "c.md", "z.md")})
    for number, word in enumerate(["red", "green", "blue", "gold"]):
        repo.commit(
            {"a.md": doc("a.md", word), "b.md": doc("b.md") + f"Updated 2026-01-0{number + 1}.\n"}
        )
    cached, volatile = repo.run("export", "prefix", *size).stdout.split(BOUNDARY)
    assert (re.findall("== (.*)", cached), re.findall("== (.*)", volatile)) == (
        ["c.md", "z.md", "b.md"],
        ["a.md"],
    )
    blocks = json.loads(
        repo.commit({"a.md": doc("a.md", "pink")}).run("export", "prefix", *size, "--json").stdout
    )
    assert blocks[0] == {
        "type": "text",
        "text": cached.strip(),
        "cache_control": {"type": "ephemeral"},
    }
    assert "pink" in blocks[1]["text"]
    assert "cache_control" not in blocks[1]


def test_the_tier_holds_back_a_ratio_but_not_a_budget(shared_clinic):
    held = shared_clinic.run("export", "prefix", "--ratio", "10", "--tier", "3500")
    assert "held the ratio to 3, not 10" in held.stderr
    assert count_tokens(held.stdout) >= 3500
    capped = shared_clinic.run(
        "export", "prefix", "--ratio", "10", "--tier", "3500", "--budget", "1000"
    )
    assert "the budget wins" in capped.stderr
    assert count_tokens(capped.stdout) <= 1000


def test_a_prefix_saved_in_the_repo_does_not_feed_the_next(clinic):
    clinic.run("export", "prefix", "-o", "prefix.md")
    assert clinic.run("export", "prefix").stdout == clinic.text("prefix.md")
