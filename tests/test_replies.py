"""One call settles it: a whole answer, or a "no" that can be believed."""

import re

import pytest
from conftest import PROJECT

from docmap.tokens import count_tokens

OTHERS = {
    "ops.md": "# Operations\n\n## Backups\n\nBackups run nightly.\n\n## Web\n\nAny browser.\n",
    "fetch.md": "# 抓取\n\n## fetch_patch\n\n`fetch_patch` 抓 GitHub 的 PR，要先配好 token。\n",
}
PADDING = "".join(
    f"Paragraph {n} says other things at some length, as docs do.\n\n" for n in range(40)
)


def excerpt_of(repo, body, query):
    repo.write(OTHERS | {"a.md": f"# Guide\n\n{PADDING}{body}\n\n{PADDING}"})
    return repo.docs.lookup(query).hits[0].excerpt


@pytest.mark.parametrize(
    "unit",
    [
        "To unjam it:\n1. Open the kestrel hatch.\n2. Wait.\n3. Pull the lever.",
        "Run this:\nkiln flush \\\n  --kestrel \\\n  --force\nkiln start",
        "The delays:\n| Try | Wait |\n| kestrel | 1 s |\n| second | 5 s |\n| third | 9 s |",
    ],
    ids=["list", "command", "table"],
)
def test_a_short_unit_is_quoted_whole_with_its_lead_in(repo, unit):
    lead_in, source = unit.split("\n", 1)
    if source.startswith("kiln"):
        source = f"```sh\n{source}\n```"
    source = source.replace("Wait |\n", "Wait |\n|-|-|\n")
    assert unit in excerpt_of(repo, f"{lead_in}\n\n{source}", "kestrel")


def test_every_gap_in_a_script_is_marked_and_numbered(repo):
    script = [f"step_{n} --with several --long options --to {n}" for n in range(60)]
    script[20], script[23] = "kestrel --first", "kestrel --second"
    repo.write(OTHERS | {"a.md": "# Guide\n```sh\n" + "\n".join(script) + "\n```\n"})
    *quoted, last = repo.docs.lookup("kestrel", budget=150).text.split("\n")[1:]
    assert last == "  …"
    assert {"  kestrel --first", "  kestrel --second"} <= set(quoted)
    line = 3
    for text in quoted:
        if gap := re.fullmatch(r"  … L(\d+)", text):
            line = int(gap[1])
        else:
            assert text.strip() == script[line - 3]
            line += 1


def test_a_complete_answer_says_so_and_stops(repo):
    reply = repo.write(OTHERS).docs.lookup("when do backups run")
    assert reply.text == "ops.md#backups L3-6 [in full]\n  Backups run nightly."
    assert reply.hits[0].in_full


def test_a_partial_one_never_says_so(repo):
    assert excerpt_of(repo, "The kestrel hovers.", "kestrel").endswith("\n…")
    assert "in full" not in repo.docs.lookup("kestrel").text


@pytest.mark.parametrize("query", ["处方", "retry", "配置 重启", "how are refunds handled"])
def test_every_printed_reference_opens_as_printed(shared_clinic, query):
    reply = shared_clinic.docs.lookup(query, budget=800)
    refs = re.findall(r"(?m)^\S+\.mdc?[#:]\S+", reply.text)
    assert refs == [hit.ref for hit in reply.hits] != []
    assert [shared_clinic.docs.read(ref).path for ref in refs] == [hit.path for hit in reply.hits]


def test_a_large_budget_gives_every_hit(repo):
    repo.write({f"s{n}.md": f"# Service {n}\n\nRollback: stop worker{n}.\n" for n in range(90)})
    assert len(repo.docs.lookup("rollback", budget=6000).hits) == 90


def test_a_skills_description_is_quoted_in_whole_sentences(repo):
    description = "Does one more of many things. " * 12 + "Use it when a kestrel is lost."
    repo.write(
        OTHERS | {"x/SKILL.md": f"---\nname: find\ndescription: {description}\n---\n# Find\n"}
    )
    assert "Use it when a kestrel is lost." in repo.docs.lookup("kestrel").text


def test_a_no_is_short_and_says_what_was_searched(shared_clinic):
    reply = shared_clinic.docs.lookup("Kafka 消费者怎么配置", "Kafka consumer Zookeeper")
    opening, *pointers = reply.text.split("\n")
    assert reply.status == "weak"
    assert opening.startswith("docmap: weak match. Not in the docs: Kafka ")
    assert opening.endswith(
        f"Zookeeper. Searched all of {len(shared_clinic.mapped())} files. Nearest other topics:"
    )
    assert 1 <= len(pointers) == len(reply.hits) <= 2
    assert count_tokens(reply.text) < 90


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ("fetch_patch 抓 GitLab 的 PR 要配哪个 token", "GitLab"),
        ("does firefox work", "firefox"),
        ("backups 能传到阿里云吗", "阿里云"),
        ("do backups run with Nightlo", "Nightlo"),
    ],
)
def test_a_telling_word_that_no_doc_has_is_always_named(repo, query, word):
    assert re.search(f"Not in the docs: [^.]*{word}", repo.write(OTHERS).docs.lookup(query).text)


def test_a_wrong_guess_among_the_terms_is_not_worth_a_word(repo):
    reply = repo.write(OTHERS).docs.lookup("when do backups run", "backups nightly cron 定时任务")
    assert "Not in the docs" not in reply.text
    assert "Backups run nightly." in reply.text


def test_a_name_is_met_by_its_other_name(repo):
    repo.write(OTHERS | {"a.md": "# Storage\n\nUploads go to Aliyun.\n"})
    assert repo.docs.lookup("阿里云").text.startswith("a.md#storage")


CURRENT = {"new.md": "# Sessions\n\nA session lasts an hour.\n"}
OLD_TEXT = "## Session timeout\n\nThe session timeout is a day, and a session lasts that long.\n"


@pytest.mark.parametrize(
    ("path", "opening", "mark"),
    [
        ("a.md", "---\nstatus: deprecated\n---\n", "[deprecated"),
        ("a.md", "---\nsuperseded_by: new.md\n---\n", "[superseded; now new.md"),
        ("adr/1.md", "# ADR 1\n\n## Status\n\nSuperseded by [2](../new.md)\n", "; now new.md"),
        ("a.md", "# 会话\n\n> 已废弃：见[新方案](new.md)。\n", "[deprecated; now new.md"),
        ("archive/a.md", "", "[archived"),
    ],
)
def test_an_outdated_hit_is_marked_and_comes_after_the_current_one(repo, path, opening, mark):
    reply = repo.write(CURRENT | {path: f"{opening}\n{OLD_TEXT}"}).docs.lookup("session lasts")
    assert [hit.path for hit in reply.hits[:2]] == ["new.md", path]
    assert mark in reply.text.partition(path)[2].split("\n")[0]


def test_a_plan_is_marked_but_a_doc_about_deprecation_is_not(repo):
    repo.write({"plans/a.md": OLD_TEXT, "b.md": "# Deprecated flags\n\nDeprecated flags warn.\n"})
    assert "[a plan" in repo.docs.lookup("session timeout").text
    assert repo.docs.lookup("flags").hits[0].standing == ""


@pytest.mark.parametrize("config", ["prefer: [b/]", "demote: [a/]"])
def test_prefer_and_demote(repo, config):
    repo.write({"a/x.md": OLD_TEXT, "b/x.md": OLD_TEXT.replace("a day", "just about an hour")})
    assert repo.first("session timeout").startswith("a/")
    assert repo.write({"docmap.yaml": config}).first("session timeout").startswith("b/")


def test_docs_that_differ_by_a_not_are_no_copies(repo):
    text = (
        f"# Deploying\n\n## Migrations\n\n{PADDING[:300]}You must {{}}run the migrations first.\n"
    )
    repo.write({"prod/a.md": text.format(""), "staging/a.md": text.format("not ")})
    reply = repo.docs.lookup("run migrations").text
    assert "must run" in reply and "must not run" in reply


ERRORS = """\
## Mail
A host may have no route. To route mail, pick a host with no queue. Each host has a route table.
## Firewall
If the agent prints `no route to host`, open port 7443 and restart the agent on that machine.
## Months
`LedgerSealedError` means that the month is closed.
## Requests
Each request passes through the middleware to a handler, which returns the response.
"""
PYTHON_FRAME = '  File "/srv/middleware/m{0}.py", line {0}, in call\n    return handler(request)\n'
JAVA_FRAME = "\tat web.middleware.Handler.request(Handler.java:{0})\n"


def frames(frame):
    return "".join(map(frame.format, range(400)))


@pytest.mark.parametrize(
    ("pasted", "anchor"),
    [
        ("no route to host", "firewall"),
        ("deploy says: no route to host", "firewall"),
        (
            f"Traceback (most recent call last):\n{frames(PYTHON_FRAME)}LedgerSealedError: no",
            "months",
        ),
        (f"shop.LedgerSealedError: cannot post\n{frames(JAVA_FRAME)}", "months"),
    ],
    ids=range(4),
)
def test_a_pasted_error_is_judged_by_its_message(repo, pasted, anchor):
    assert repo.write({"errors.md": ERRORS}).first(pasted) == f"errors.md#{anchor}"


def test_a_word_inside_a_longer_name_is_not_called_absent(repo):
    repo.write(OTHERS | {"a.md": "# Keys\n\nGet `/.well-known/jwks.json`. Its size is the max.\n"})
    assert "Not in the docs" not in repo.docs.lookup("where is jwks.json", "jwks.json").text
    assert "Not in the docs: max_size" in repo.docs.lookup("jwks.json max_size").text


def test_a_command_with_a_long_argument_is_not_cut(repo):
    fields = "".join(f'  "field_{n}": "some value {n}",\n' for n in range(14))
    command = f"curl kestrel.example.com \\\n  -d '{{\n{fields}}}'"
    assert command in excerpt_of(repo, f"```sh\n{command}\n```", "kestrel")


def test_a_quote_does_not_end_at_a_colon(repo):
    steps = "".join(f"- Step {n} of the many that it takes.\n" for n in range(30))
    excerpt = excerpt_of(repo, f"Free the kestrel as follows:\n\n{steps}", "kestrel")
    assert "as follows:\n- Step 0" in excerpt


def test_a_successor_comes_first_however_well_the_old_text_matches(repo):
    old = f"---\nsuperseded_by: new.md\n---\n{OLD_TEXT}"
    repo.write({"a.md": old, "new.md": "## Session\n\nA session timeout is an hour.\n"})
    reply = repo.docs.lookup("the session timeout is a day")
    assert [hit.path for hit in reply.hits] == ["new.md", "a.md"]


def test_an_introduction_brings_its_subsections(repo):
    text = "# Errors\n\n## Retries\n\nThrottled calls are retried.\n\n### Values\n\nEight times.\n"
    reply = repo.write(OTHERS | {"a.md": text}).docs.lookup("throttled")
    assert "[in full but for its subsections]" in reply.text
    assert [hit.excerpt for hit in reply.hits] == ["Throttled calls are retried.", "Eight times."]


def test_nor_does_one_that_finishes_its_paragraph(repo):
    rows = "".join(f'{{"state": "number {n}", "since": "some long time ago"}}\n' for n in range(90))
    body = f"The kestrel file lies by the archives. It holds one of:\n\n```\n{rows}```"
    assert ":\n…" not in excerpt_of(repo, body, "kestrel archives")


def test_a_small_repo_still_quotes_what_may_answer(repo):
    corpus = PROJECT / "benchmarks/sets/fintech-en/corpus"
    repo.write({file.relative_to(corpus): file.read_bytes() for file in corpus.rglob("*.md")})
    reply = repo.docs.lookup("client's payment bounced again", "employer debit bounced NSF")
    assert "Not in the docs: bounced" in reply.text
    assert len(reply.hits) <= 2 and reply.hits[0].excerpt
