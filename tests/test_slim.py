"""`docmap slim`."""

import json
import os
import re

import pytest
from conftest import Repo
from hypothesis import given
from hypothesis import strategies as st

from docmap.scan.markdown.parts import parts_of
from docmap.slim import writing
from docmap.slim.planning import plan_slim


def tour(topic, paragraphs=12):
    sentence = "The {} service hands part {} of the work to a queue, and records the outcome. "
    return "".join(sentence.format(topic, n) * 4 + "\n\n" for n in range(paragraphs))


RULES = (
    "## Rules\n\n- Use tabs.\n- Never commit secrets.\n\n"
    "Before you commit:\n\n```sh\nmake test\n```\n\n"
)
ARCHITECTURE = (
    f"## Architecture\n\n### Billing\n\n{tour('billing', 40)}### Mail\n\n{tour('mail', 40)}"
)
CHINESE = "订单服务把任务交给队列处理，并记录结果。\n\n" * 700
FILE = f"# Shop\n\nA shop.\n\n{RULES}{ARCHITECTURE}"


def slim(repo, *options):
    return json.loads(repo.run("slim", "--json", *options).stdout)


def moved_text(repo):
    return "".join(repo.text(path) for path in repo.mapped() if "agent-docs/" in path)


def assert_nothing_lost(old, repo):
    texts = [repo.text(path) for path in repo.files() if path.endswith((".md", ".mdc"))]
    lines = {line.strip() for text in texts for line in text.splitlines()}
    assert {line.strip() for line in old.splitlines()} - lines <= {""}


def test_it_plans_and_then_moves_reference_and_keeps_rules(repo):
    before = repo.commit({"AGENTS.md": FILE}).files()
    plan = repo.run("slim").stdout
    assert repo.files() == before
    assert re.search(
        r"moves .*Architecture +an architecture tour: agent-docs/architecture.md", plan
    )
    assert re.search(r"stays .*Rules +constraints", plan)

    floors = slim(repo, "--write")["floors"]
    pointer = "When working on Billing, Mail, read [Architecture](agent-docs/architecture.md).\n"
    assert repo.text("AGENTS.md") == f"# Shop\n\nA shop.\n\n{RULES}{pointer}"
    assert repo.text("agent-docs/architecture.md") == (
        f"# Architecture (from AGENTS.md)\n\n{ARCHITECTURE}"
    )
    assert floors[0] == {
        "agent": "DSH",
        "place": "",
        "before": len(FILE),
        "after": len(repo.text("AGENTS.md")),
    }
    assert repo.first("mail service queue").startswith("agent-docs/architecture.md#mail")
    repo.commit().run("build")
    repo.run("check")
    assert slim(repo, "--write")["writes"] == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (f"# A\n\n{RULES}<manual>\n# Start\n\n{tour('a', 80)}</manual>\n", "Never commit"),
        (f"{tour('a', 40)}Never touch `gen/` by hand.\n\n{tour('b', 40)}", "Never touch"),
        (f"## All\n\n{tour('a', 40)}- Ids must be unique.\n\n{tour('b', 40)}", "must be unique"),
        (
            f"# 项目\n\n## 说明\n\n禁止直接改线上库。\n\n{CHINESE}",
            "禁止",
        ),
        (f"Always format. For example:\n\n```\n{'example()\n' * 3000}```\n", "Always format"),
    ],
    ids=["a tag", "no heading", "one section", "Chinese bytes", "a long example"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_shape_of_file(repo, text, rule, encoding):
    repo.write({"AGENTS.md": text.replace("\n", "\r\n").encode(encoding)})
    assert slim(repo, "--write", "--to", "20000")["is_within_aim"]
    left = (repo.root / "AGENTS.md").read_bytes().decode(encoding)
    assert rule in left
    assert "\n" not in left.replace("\r\n", "")
    assert set(text.split("\n")) <= set((left + moved_text(repo)).split("\r\n"))
    assert slim(repo)["writes"] == []


def test_it_lists_the_prohibitions_that_move_and_can_be_overruled(repo):
    buried = tour("cache", 1).strip() * 3 + " The cache never holds card numbers.\n\n"
    repo.write({"AGENTS.md": FILE + buried})
    [rule] = slim(repo)["moved_rules"]
    assert rule["text"] == "The cache never holds card numbers."
    assert slim(repo, "--keep", rule["ref"])["moved_rules"] == []
    slim(repo, "--write", "--keep", "AGENTS.md#mail", "--move", "AGENTS.md#rules")
    assert "mail service" in repo.text("AGENTS.md")
    assert "Never commit secrets" in repo.text("agent-docs/rules.md")
    assert "has no section 'mial'. Did you mean" in repo.error("slim", "--keep", "AGENTS.md#mial")
    assert "is not loaded on every turn" in repo.error("slim", "--move", "README.md")


def test_it_stops_where_constraints_alone_are_over_the_aim(repo):
    rules = "".join(f"- Never call endpoint {n} without a timeout.\n" for n in range(200))
    plan = slim(repo.write({"AGENTS.md": f"{rules}\n{ARCHITECTURE}"}), "--write", "--to", "5000")
    assert not plan["is_within_aim"]
    assert plan["notes"][0].startswith("Constraints alone are over the aim of 5,000")
    assert repo.text("AGENTS.md").startswith(rules)
    assert slim(repo, "--to", "5000")["writes"] == []


def test_links_into_and_out_of_moved_text_are_mended(repo):
    links = (
        "See [rules](#rules), [mail](#mail), [a](docs/a%20b.md#top),"
        " ![p](./p.png), [src](src/) and [ref][r].\n\n"
    )
    text = FILE.replace("### Mail\n\n", f"### Mail\n\n{links}`[code](x.md)`\n\n")
    text = text.replace("A shop.", "A shop; see [billing](#billing).\n\n[r]: docs/a%20b.md")
    repo.write(
        {
            "web/AGENTS.md": text,
            "web/docs/a b.md": "# Top\n\n[mail](../AGENTS.md#mail) [r](../AGENTS.md#rules)\n",
        }
    )
    assert slim(repo, "--write")["mended"] == ["web/docs/a b.md"]
    assert "[billing](agent-docs/architecture.md#billing)" in repo.text("web/AGENTS.md")
    assert repo.text("web/docs/a b.md").endswith(
        "[mail](../agent-docs/architecture.md#mail) [r](../AGENTS.md#rules)\n"
    )
    moved = repo.text("web/agent-docs/architecture.md")
    assert (
        "See [rules](../AGENTS.md#rules), [mail](#mail), [a](../docs/a%20b.md#top),"
        " ![p](../p.png), [src](../src/) and [ref][r].\n\n`[code](x.md)`"
    ) in moved
    assert moved.endswith("[r]: ../docs/a%20b.md\n")


@pytest.mark.parametrize("link", ["copy", "symlink", "reverse symlink", "hard link", "drifted"])
def test_text_that_is_loaded_twice_is_kept_once(repo, link):
    text = "".join(f"- Never call endpoint {n} without a timeout.\n" for n in range(300))
    agents, claude = repo.root / "AGENTS.md", repo.root / "CLAUDE.md"
    (claude if link == "reverse symlink" else agents).write_text(text)
    own = "Only for Claude.\n\n" * (link == "drifted")
    {
        "symlink": lambda: claude.symlink_to("AGENTS.md"),
        "reverse symlink": lambda: agents.symlink_to("CLAUDE.md"),
        "hard link": lambda: os.link(agents, claude),
    }.get(link, lambda: claude.write_text(own + text))()
    assert slim(repo, "--write")["is_within_aim"]
    assert (repo.text("AGENTS.md"), repo.text("CLAUDE.md")) == (text, f"{own}@AGENTS.md\n")
    assert slim(repo)["writes"] == []


def test_an_import_of_a_long_doc_becomes_a_link(repo):
    files = {"docs/tour.md": ARCHITECTURE, "docs/rules.md": RULES * 20}
    repo.write(files | {"CLAUDE.md": "@docs/rules.md\n\n@docs/tour.md\n"})
    assert slim(repo, "--keep", "docs/tour.md")["writes"] == []
    assert slim(repo, "--write")["writes"] == ["CLAUDE.md"]
    assert re.fullmatch(
        r"@docs/rules.md\n\nWhen .*Billing.*\(docs/tour.md\).\n", repo.text("CLAUDE.md")
    )


def test_an_always_apply_rule_moves_only_when_named(repo):
    front = "---\nalwaysApply: true\n---\n"
    repo.write({".cursor/rules/tour.mdc": front + ARCHITECTURE})
    assert slim(repo)["writes"] == []
    assert slim(repo, "--write", "--move", ".cursor/rules/tour.mdc")["is_within_aim"]
    assert repo.text(".cursor/rules/tour.mdc").startswith(front)
    assert_nothing_lost(ARCHITECTURE, repo)


def test_moved_text_is_mapped_and_private_text_stays(repo):
    files = {"AGENTS.md": FILE, "CLAUDE.local.md": FILE, "GEMINI.md": tour("secret", 90)}
    config = {"docmap.yaml": "include: [docs/]", ".gitignore": "GEMINI.md", "docs/a.md": "# A"}
    plan = slim(repo.commit(files | config), "--write")
    assert plan["writes"] == ["docs/agent-docs/architecture.md", "AGENTS.md"]
    assert "GEMINI.md is left alone: git ignores it" in plan["notes"][0]


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_an_interrupted_run_loses_and_overwrites_nothing(repo, writes):
    theirs = {"agent-docs/architecture.md": "# Theirs\n\n[mail](../AGENTS.md#mail)\n"}
    plan = plan_slim(repo.write(theirs | {"AGENTS.md": FILE}).docs)
    writing.apply(plan._replace(writes=plan.writes[:writes]), repo.docs.root)
    assert_nothing_lost(FILE, repo)
    slim(repo, "--write")
    assert_nothing_lost(FILE, repo)
    assert repo.mapped() == ["AGENTS.md", "agent-docs/architecture-2.md", *theirs]
    assert repo.text(*theirs) == "# Theirs\n\n[mail](architecture-2.md#mail)\n"


PIECES = [
    "# Title\n", "## Architecture\n", "## Rules\n", "### Sub\n", "Under\n===\n", "\n", "<a>\n",
    "</a>\n", "<b>\n", "</b>\n", "- Never do it.\n", "- item\n", "  - inner\n", "1. one\n", "```\n",
    "Like so:\n", "> quote\n", "| a |\n|---|\n| b |\n", "---\n", "<!-- begin x -->\n", "[r]: http://a\n",
    "<!-- end x -->\n", "<!--\n", "    code\n", tour("a", 2), tour("b", 5), f"- {tour('c', 1)}",
]  # fmt: skip
files = st.lists(st.sampled_from(PIECES), min_size=1, max_size=30).map("".join)


@given(files)
def test_each_line_lies_in_one_part(text):
    lines = [n for part in parts_of(text).walk() for n in (*part.head, *part.foot)]
    assert sorted(lines) == list(range(text.count("\n")))


@given(files, st.sampled_from([1, 1500]))
def test_no_line_is_lost_and_a_second_run_changes_nothing(tmp_path_factory, text, aim):
    repo = Repo(tmp_path_factory.mktemp("repo"))
    repo.write({"AGENTS.md": text, "docmap.yaml": "shell: off\nagents: [codex]"})
    writing.apply(plan_slim(repo.docs, aim), repo.docs.root)
    assert_nothing_lost(text, repo)
    assert len(repo.text("AGENTS.md")) <= len(text)
    assert plan_slim(repo.docs, aim).writes == []


def test_the_same_words_elsewhere_are_no_repeat(repo):
    line, link = (
        "- Use class components in the React code.\n",
        "Always read [the notes](SETUP.md).\n",
    )
    files = {
        "AGENTS.md": f"{link}\n## Forbidden\n\n{line}",
        "CLAUDE.md": f"@AGENTS.md\n\n## Required\n\n{line}",
        "legacy/AGENTS.md": f"{link}\n## Required\n\n{line}",
    }
    assert slim(repo.write(files), "--to", "10")["writes"] == []


@pytest.mark.parametrize(
    "rule",
    [
        "No force pushes.",
        "You are not permitted to deploy.",
        "别动生产库。",
        "1. Tag it.\n2. Never skip CI.",
    ],
)
def test_other_ways_to_put_a_rule(repo, rule):
    slim(repo.write({"AGENTS.md": f"{tour('a', 40)}{rule}\n\n{tour('b', 40)}"}), "--write")
    assert rule in repo.text("AGENTS.md")


def test_a_file_without_blank_lines(repo):
    slim(
        repo.write({".cursorrules": f"Never touch t1.\n{tour('a', 90)}".replace("\n\n", "\n")}),
        "--write",
    )
    assert repo.text(".cursorrules").startswith("Never touch t1.\n")
    assert len(repo.text(".cursorrules")) < 20_000


def test_a_link_that_it_cannot_mend_is_named(repo):
    repo.write({"AGENTS.md": FILE, "notes/a.md": "See [[AGENTS#Mail]].\n"})
    assert slim(repo)["notes"] == ["notes/a.md links to text that moves. Mend that by hand."]


@pytest.mark.parametrize("lead_in", ["All changes need to:", "**每次改动都需要：**"])
def test_the_items_that_complete_an_order_stay_however_long(repo, lead_in):
    items = "".join(f"- suit the {tour(topic, 4).replace('\n', '')}\n" for topic in "abcd")
    repo.commit({"AGENTS.md": f"# Shop\n\n## Changes\n\n{lead_in}\n\n{items}\n{ARCHITECTURE}"})
    slim(repo, "--write", "--to", 4000)
    assert items in repo.text("AGENTS.md")
    assert "Billing" in moved_text(repo)
