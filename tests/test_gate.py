"""`docmap gate`."""

import json
import os
from xml.etree import ElementTree

import pytest
from conftest import PROJECT, SAMPLES

DOCS = {
    "docs/print.md": "# 打印\n\n## 纸张设置\n\n纸张选 A5。\n\n## 字体\n\n生僻字用备用字体。\n",
    "docs/ops.md": (
        "# Ops\n\n## Backups\n\nBackups run nightly, no matter what: see 404 and 1.10.\n"
    ),
}
PAPER = '{query: 纸张, expect: "docs/print.md#纸张设置"}'
MISS = "{query: 纸张, expect: docs/ops.md}"
SECOND = '{query: 纸张 A5 字体 备用, expect: "docs/print.md#字体"}'


@pytest.fixture
def gate(repo):
    def run(queries, *arguments, thresholds="", status=0, **options):
        lines = [
            f"thresholds: {{{thresholds}}}",
            "queries:",
            *(f"  - {query}" for query in queries),
        ]
        return repo.write({"gates/set.yaml": "\n".join(lines)}).run(
            "gate", *arguments, status=status, **options
        )

    repo.write(DOCS)
    return run


def test_our_own_sets_pass(shared_clinic):
    assert shared_clinic.run("gate", PROJECT / "gates").stdout.endswith("gate passed\n")
    assert shared_clinic.text("AGENTS.md") == (SAMPLES / "AGENTS.md").read_text(encoding="utf-8")


def test_figures_leave_absent_queries_out(gate):
    queries = [
        PAPER,
        MISS,
        "{query: quokka, absent: true}",
        "{query: 生僻字, terms: [字体], expect: [docs/ops.md, docs/print.md]}",
    ]
    [result] = json.loads(gate(queries, "--json", thresholds="min_hit_rate: 0.6").stdout)["sets"]
    figures = result["figures"]
    assert (figures["empty"], figures["weak"]) == (0, 0)
    assert (
        figures["hit_rate"] == figures["first_hit_rate"] == figures["mrr"] == pytest.approx(2 / 3)
    )
    assert list(result["hits_by_kind"]) == ["doc"]


@pytest.mark.parametrize(
    ("queries", "failing", "passing"),
    [
        (["quokka"], "max_empty: 0", "max_empty: 1"),
        (["打印"], "max_average_hits: 1", "max_average_hits: 3"),
        (["kafka zookeeper quorum backups"], "max_weak: 0.5", "max_weak: 1"),
        ([PAPER, MISS], "min_hit_rate: 0.75", "min_hit_rate: 0.5"),
        ([SECOND], "min_first_hit_rate: 0.5", "min_first_hit_rate: 0"),
        ([SECOND], "min_mrr: 0.6", "min_mrr: 0.5"),
        (["backups"], "max_tokens: 10", "max_tokens: 400"),
    ],
)
def test_each_threshold_fails_when_it_should(gate, queries, failing, passing):
    assert (
        f"gates/set.yaml:1: {failing.replace(':', ' is')}"
        in gate(queries, thresholds=failing, status=1).stdout
    )
    gate(queries, thresholds=passing)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("quokka", "max_empty is 0"),
        (MISS, 'set.yaml:3: "纸张": expected docs/ops.md, but found docs/print.md#纸张设置'),
        ("{query: backups, absent: true}", "should be absent"),
        (
            '{query: 纸张, expect: "docs/print.md#纸张"}',
            "exists: docs/print.md has no section '纸张'. Nearest: docs/print.md#纸张设置",
        ),
        ("{query: 纸张, expect: gone/away.md}", "Likely now: docs/print.md#纸张设置"),
    ],
)
def test_what_fails_by_default(gate, query, message):
    assert message in gate([query], status=1).stdout


def test_a_baseline_accepts_todays_misses_and_catches_regressions(gate, repo):
    gate([PAPER, "{query: 字体, expect: docs/ops.md}"], "--update-baseline")
    baseline = repo.text("gates/set.yaml.baseline.json")
    assert (json.loads(baseline)["version"], len(baseline.splitlines())) == (1, 4)
    repo.run("gate")
    repo.write(
        {
            "docs/new.md": "# 纸张\n\n纸张，纸张。\n",
            "docs/print.md": DOCS["docs/print.md"].replace("纸张选", "选"),
        }
    )
    text = repo.run("gate", status=1).stdout
    assert (
        '"纸张": got worse. Before: ok, expected hit at rank 1, first docs/print.md#纸张设置. Now: '
        in text
    )
    assert "first docs/new.md#纸张" in text
    assert "字体" not in text
    assert repo.text("gates/set.yaml.baseline.json") == baseline
    assert (
        "expected docs/print.md"
        in gate(["{query: backups, expect: docs/print.md}"], status=1).stdout
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "queries: [no, 1.10, 404]"),
        ("a.yml", "- no\n- 1.10\n- 404"),
        ("a.txt", "# mine\nno \n\n1.10\n404"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_queries_stay_text_however_they_are_saved(repo, name, text, encoding):
    repo.write(DOCS | {f"gates/{name}": text.replace("\n", "\r\n").encode(encoding)})
    [result] = json.loads(repo.run("gate", "--json").stdout)["sets"]
    assert [query["query"] for query in result["queries"]] == ["no", "1.10", "404"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.yaml:1: the set has no queries"),
        ("queries:\n  - a\n  - {query: b, expct: c}", "a.yaml:3: unknown key 'expct'"),
        ("queries:\n  - error: not found", "a.yaml:2: this item has no `query:`"),
        ("queries:\n  - {query: a\n  - b", "not valid YAML"),
        ("queries:\n  - {query: 纸张，expect：docs/print.md}", "a.yaml:2: a key ran into the text"),
        ("queries:\n  - #404", "a.yaml:2: the query is empty"),
        ("thresholds: {max_weak: 50}\nqueries: [a]", "'max_weak' must be at most 1"),
        ("thresholds: {min_mrr: 0.5}\nqueries: [a]", "no query has `expect`"),
    ],
)
def test_a_malformed_set_gets_file_line_and_cause(repo, text, message):
    assert message in repo.write(DOCS | {"gates/a.yaml": text}).error("gate")


def test_no_sets_is_an_error(repo):
    assert "no query sets" in repo.write(DOCS).error("gate")
    assert "missing.yaml: no such file" in repo.error("gate", "missing.yaml")


def test_reports_for_ci_keep_queries_as_text(gate, repo, tmp_path):
    query = '{query: "纸张 ``` <b> 100% \\x01\\n::stop-commands::x", expect: docs/ops.md}'
    actions = os.environ | {
        "GITHUB_ACTIONS": "true",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }
    text = gate(
        [PAPER, query], "--junit", "out/junit.xml", thresholds="max_weak: 1", status=1, env=actions
    ).stdout
    [annotation] = [line for line in text.splitlines() if line.startswith("::")]
    assert annotation.startswith("::error file=gates/set.yaml,line=4,title=docmap miss::")
    assert "100%25" in annotation
    assert (
        (tmp_path / "summary.md")
        .read_text(encoding="utf-8")
        .startswith("### docmap gate: failed\n\n````\n")
    )
    suite = ElementTree.parse(repo.root / "out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "1")


def test_a_baseline_excuses_only_the_miss_that_it_recorded(gate, repo):
    gate(["{query: 纸张, expect: gone.md}"], "--update-baseline", status=1)
    assert "gates/set.yaml.baseline.json" not in repo.files()
    assert "accepting 1 misses" in gate([MISS, PAPER], "--update-baseline").stderr
    gate(['{query: 纸张, expect: "docs/ops.md#backups"}'], status=1)


def test_sets_in_subfolders_run_too(repo):
    repo.write(DOCS | {"gates/a.txt": "backups", "gates/team/b.json": '["quokka"]'}).run(
        "gate", status=1
    )


def test_a_report_can_go_to_a_device(gate):
    assert "<testsuites" in gate([PAPER], "--junit", "/dev/stdout").stdout


def test_a_baseline_accepts_a_known_failing_absent_query(clinic):
    clinic.write({"gates/a.yaml": "queries:\n- 处方笺打印\n- {query: 纸张设置, absent: true}\n"})
    clinic.run("gate", status=1)
    assert "accepting 1 misses" in clinic.run("gate", "--update-baseline").stderr
    clinic.run("gate")
