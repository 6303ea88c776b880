"""Each ranking signal decides a case that is otherwise a tie, which would go to `a`."""

import pytest

from docmap.lookup.weights import SIGNAL

TEXT = "Rotate the kestrel key with the vault tool"
FILLER = {f"other{n}.md": f"# Other {n}\n\nNothing of note, part {n}.\n" for n in range(8)}


def doc(body, title="Notes"):
    return f"# {title}\n\n{body}\n"


SAME = doc(f"{TEXT} daily."), doc(f"{TEXT} often.")
CASES = {
    "peripheral": ("kestrel key", "", {"a/tests/x.md": SAME[0], "b/texts/x.md": SAME[1]}),
    "plan": ("kestrel key", "", {"a/plans/x.md": SAME[0], "b/plant/x.md": SAME[1]}),
    "changelog": ("kestrel key", "", {"a/changes.md": SAME[0], "b/charges.md": SAME[1]}),
    "written_for_agents": ("kestrel key", "", {"a/STILL.md": SAME[0], "b/SKILL.md": SAME[1]}),
    "list_of_links": (
        "kestrel key",
        "",
        {"a.md": doc(f"[{TEXT}](https://example.com) daily."), "b.md": SAME[1]},
    ),
    "outside_code": (
        "kestrel key",
        "",
        {"a.md": doc(f"```\n{TEXT} daily.\n```"), "b.md": SAME[1]},
    ),
    "links_to_section": (
        "kestrel key",
        "",
        {"a.md": SAME[0], "b.md": SAME[1], "c.md": doc("[This](a.md) and [that](b.md#notes).")},
    ),
    "heading_covered": (
        "kestrel",
        "",
        {"a.md": doc("Feed it.", "Kestrel and owl"), "b.md": doc("Feed it.", "Kestrel")},
    ),
    "whole_terms": (
        "怎么弄",
        "远程敌人",
        {"a.md": doc("远程敌，程敌人。"), "b.md": doc("远程敌人，程敌。")},
    ),
}


@pytest.mark.parametrize("signal", CASES)
def test_it_decides(repo, monkeypatch, signal):
    query, terms, files = CASES[signal]
    assert repo.write(FILLER | files).first(query, terms=terms).startswith("b")
    monkeypatch.setitem(SIGNAL, signal, 0)
    assert repo.first(query, terms=terms).startswith("a")


def test_a_word_that_its_files_other_sections_lack_counts_for_more(repo, monkeypatch):
    sections = ["kestrel aa", "kestrel bb", "kestrel cc", "buzzard dd"]
    repo.write({"a.md": "Intro.\n" + "".join(f"## S{n}\n{s}\n" for n, s in enumerate(sections))})
    repo.write({f"{name}.md": doc("buzzard" + f" {name}" * 99) for name in "xy"})
    assert repo.write(FILLER).first("kestrel buzzard") == "a.md#s3"
    monkeypatch.setitem(SIGNAL, "rare_in_file", 0)
    assert repo.first("kestrel buzzard") == "a.md#s0"
