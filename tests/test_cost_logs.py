"""Reading the agents' logs: every call counts once."""

import json
import re
import sqlite3
from compression import zstd
from contextlib import closing

import pytest
from agent_logs import (
    claude_reply,
    codex_call,
    codex_count,
    codex_opening,
    codex_record,
    dsh_event,
    dsh_header,
    dsh_step,
    dsh_tool,
    jsonl,
)  # fmt: skip
from conftest import PROJECT, Repo

from docmap.hosts.marks import POINTERS_MARK, REFUSAL_MARK
from docmap.tokens import count_tokens

KEYS = ("calls", "uncached", "cache_read", "cache_write", "output")
REAL_SAMPLES = PROJECT.parent / "shared/data/agent-logs"


def cost(repo, **logs):
    repo.write({f"logs/{name}.jsonl": jsonl(records) for name, records in logs.items()})
    return json.loads(repo.run("cost", "logs", "--json").stdout)


def counts(totals):
    return tuple(totals[key] for key in KEYS)


@pytest.mark.skipif(
    not REAL_SAMPLES.exists(), reason="third-party logs are not part of the project"
)
@pytest.mark.parametrize(
    ("name", "ordinary", "compaction"),
    [
        ("dsh/v0-read.jsonl", (2, 3082, 2816, 0, 115), None),
        ("dsh/v0-fork-parent.jsonl", (3, 3108, 5888, 0, 202), None),
        ("dsh/v0-fork-child.jsonl", (1, 97, 2816, 0, 39), None),
        ("dsh/v0-compaction.jsonl", (2, 44, 0, 0, 10), (1, 20, 0, 0, 4)),
        ("dsh/v4-parent.jsonl", (12, 215298, 66560, 0, 480), (1, 314, 8384, 0, 40)),
        ("dsh/v4-parent.jsonl.zstd", (12, 215298, 66560, 0, 480), (1, 314, 8384, 0, 40)),
        ("dsh/v4-fork-child.jsonl", (1, 382, 7424, 0, 40), None),
        ("claude-code/real-1.0.95-excerpt.jsonl", (7, 55, 134426, 37806, 237), None),
        ("claude-code/real-2.0.55-subagent-excerpt.jsonl", (1, 3, 0, 15113, 1), None),
        ("codex/real-0.39.0-excerpt.jsonl", (3, 12528, 5504, 0, 1949), None),
        (
            "codex/0.177.4-code-mode-compaction.jsonl",
            (5, 260263, 48960, 0, 200),
            (1, 294, 12480, 0, 40),
        ),
        ("codex/0.177.4-function-calls.jsonl", (5, 10022, 38528, 0, 200), None),
    ],
)
def test_real_logs(repo, name, ordinary, compaction):
    report = json.loads(repo.run("cost", REAL_SAMPLES / name, "--json").stdout)
    assert (counts(report["totals"]), counts(report["compaction_calls"])) == (
        ordinary,
        compaction or (0,) * 5,
    )


def test_dsh_forks_and_resumes(repo):
    parent = [dsh_step(100), dsh_event("session/end-seed"), dsh_step(20, 100)]
    child = [
        dsh_header("s2", origin="subagent", isSeeded=True),
        *parent,
        dsh_event("session/end-seed", inherited=True),
        dsh_step(5, 120),
    ]
    old = [
        dsh_header("s3", version=0, seedLength=3),
        *parent,
        dsh_event("session/end-seed"),
        dsh_step(7),
        dsh_event("session/end-seed"),
        dsh_step(1),
    ]
    numbered = [old[0], *(record | {"seq": seq} for seq, record in enumerate(old[1:]))]
    report = cost(
        repo, a=[dsh_header(), *parent], copy=[dsh_header(), *parent[:1]], b=child, c=numbered
    )
    assert counts(report["totals"]) == (5, 133, 220, 0, 0)
    assert (report["main"]["steps"], report["subagents"]["steps"]) == (4, 1)


def test_claude_blocks_resumes_and_side_questions(repo):
    first = [
        claude_reply("m1", 8),
        claude_reply("m1", 167),
        claude_reply("m0", model="<synthetic>"),
        claude_reply("m2"),
    ]
    resumed = [
        claude_reply("m1", 167, session="s2"),
        claude_reply("m2", session="s2"),
        claude_reply("m3", session="s2"),
    ]
    side = [claude_reply(call, isSidechain=True, agentId="x") for call in ("m2", "m4")]
    report = cost(repo, a=side, b=resumed, c=first)
    assert counts(report["totals"]) == (4, 12, 4000, 800, 170)
    assert report["subagents"]["steps"] == 1


def test_codex_repeats_compactions_and_an_upgrade(repo):
    old = [
        codex_count(110, 100),
        codex_count(110, 100),
        codex_record("event_msg", type="token_count", info=None),
    ]
    new = [
        codex_call("r1", 300, 100),
        codex_count(420, 300, 100),
        codex_call("r1", 300, 100),
        codex_call("r2", 320, 300),
    ]
    report = cost(
        repo,
        a=[*codex_opening(), *old, *new, codex_record("compacted", compaction_response_id="r2")],
    )
    assert (counts(report["totals"]), counts(report["compaction_calls"])) == (
        (2, 300, 100, 0, 20),
        (1, 20, 300, 0, 10),
    )


def test_codex_forks(repo):
    copied = [*codex_opening(), codex_count(110, 100, at=60)]
    fork = [*codex_opening("t2", forked_from_id="t1"), *copied, codex_count(320, 200)]
    assert cost(repo, b=fork)["conversations"][0]["uncertain"]
    new_fork = [*codex_opening("t3", parent_thread_id="t1"), *copied, codex_call("r1", 400)]
    report = cost(repo, a=[*codex_opening(), codex_count(110, 100)], c=new_fork)
    assert counts(report["totals"]) == (3, 700, 0, 0, 30)
    assert not any(one["uncertain"] for one in report["conversations"])


def test_torn_and_unknown_records_are_counted(repo):
    records = [
        dsh_header(),
        dsh_event("novel/thing"),
        dsh_event("assistant/message", usage={"a": 1}),
        [],
        dsh_step(5) | {"cut": "\ud83d"},
    ]
    repo.write(
        {
            "a.jsonl": jsonl(records) + '{"type": "assis',
            "notes.jsonl": '{"a": 1}\n',
            "image.png": b"\x89PNG\0",
        }
    )
    done = repo.run("cost", "a.jsonl", "notes.jsonl", "--json")
    report = json.loads(done.stdout)
    assert (
        report["totals"]["calls"],
        report["skipped"]["torn_lines"],
        report["skipped"]["unknown_records"],
    ) == (1, 1, 3)
    assert "notes.jsonl: not a log" in done.stderr
    assert "image.png: not a log" in repo.error("cost", "image.png")


def test_this_repos_logs_are_found_in_the_usual_places(repo, home):
    assert "found no logs" in repo.error("cost")
    here = str(repo.root)
    frames = [
        zstd.compress(jsonl([record]).encode())
        for record in (dsh_header(cwd=here), dsh_step(1), dsh_step(10), dsh_step(9))
    ]
    Repo(home).write(
        {
            ".dsh/sessions/k/s1/session.v4.jsonl.zstd": b"".join(frames)[:-20],
            ".dsh/sessions/k/s1/session.jsonl": jsonl(
                [dsh_header("old", cwd=here), dsh_step(5000)]
            ),
            ".dsh/sessions/k/s2/session.jsonl": jsonl(
                [dsh_header("s2", cwd=here + "-other"), dsh_step(5000)]
            ),
            ".claude/projects/p/s1/subagents/agent-a.jsonl": jsonl(
                [{"type": "summary"}, claude_reply("m", cwd=f"{here}/src")]
            ),
            ".codex/sessions/2026/12/01/rollout-a.jsonl": jsonl(
                [*codex_opening(cwd=here), codex_call("r", 100)]
            ),
        }
    )
    assert json.loads(repo.run("cost", "--json").stdout)["totals"]["uncached"] == 114


@pytest.mark.parametrize("damage", [lambda frame: frame[:-9], lambda frame: b"\0" * 64])
def test_a_damaged_frame_costs_only_itself(repo, damage):
    frames = [
        zstd.compress(jsonl([record]).encode()) for record in (dsh_header(), *[dsh_step(1)] * 3)
    ]
    repo.write({"a.zstd": b"".join(frames[:-1]) + damage(frames[-1])})
    report = json.loads(repo.run("cost", "a.zstd", "--json").stdout)
    assert (report["totals"]["calls"], report["skipped"]["torn_lines"]) == (2, 1)


def test_a_copied_compaction_counts_once(repo):
    def history(session):
        boundary = {"type": "system", "subtype": "compact_boundary", "sessionId": session}
        return [claude_reply("m1", session=session), boundary]

    report = cost(repo, a=history("s1"), b=[*history("s2"), claude_reply("m2", session="s2")])
    assert (report["totals"]["calls"], report["main"]["compactions"]) == (2, 1)


def test_html_never_writes_over_a_log(repo):
    assert "would write over a.jsonl" in repo.write({"a.jsonl": "mine"}).error(
        "cost", "--html", "a.jsonl"
    )


def test_logs_joined_end_to_end_count_whole(repo):
    joined = [
        *(dsh_header("s1"), dsh_step(1), dsh_header("s2"), dsh_step(10)),
        claude_reply("m1"),
        *(*codex_opening("t1"), codex_count(110, 100), *codex_opening("t2"), codex_count(110, 100)),
        *(claude_reply("m1"), claude_reply("m2")),
    ]
    report = cost(repo, all=joined)
    assert (report["totals"]["calls"], report["totals"]["uncached"]) == (6, 217)
    assert report["skipped"]["unknown_records"] == 0


def test_so_do_those_of_which_the_first_lacks_its_last_line_end(repo):
    first, second = (jsonl([dsh_header(f"s{n}"), dsh_step(n)]) for n in (1, 10))
    repo.write({"all.jsonl": first.rstrip() + second})
    report = json.loads(repo.run("cost", "all.jsonl", "--json").stdout)
    assert (report["totals"]["calls"], report["skipped"]["torn_lines"]) == (2, 0)


def test_uptake(repo):
    card = f"Error: docmap: docs/big.md has 9,000 tokens, {REFUSAL_MARK}"
    pointers = f"{POINTERS_MARK}\ndocs/a.md#setup\ndocs/b.md:4 Usage"
    said = dsh_event("user/message", content=[{"type": "text", "text": pointers}])
    words = "word " * 99 + "end"
    before = [
        *dsh_tool("read", words, file_path="/w/docs/big.md"),
        *dsh_tool("grep", f"docs/a.md:1:{words}\nsrc/a.py:1:{words}"),
        *dsh_tool("read", words, file_path="/w/src/a.py"),
    ]
    after = [
        said,
        *dsh_tool("bash", words, command="docmap read docs/b.md:4"),
        said,
        *dsh_tool("read", card, file_path="/w/docs/big.md"),
        *dsh_tool("bash", card.replace("big", "bag"), command="cat docs/bag.md"),
        *dsh_tool("read", words, file_path="/w/docs/big.md"),
        *dsh_tool("read", words, file_path="/w/docs/c.md", limit=9),
    ]
    logs = {
        f"{name}.jsonl": jsonl([dsh_header(name), dsh_step(9, at=at), *events, dsh_step(9, at=at)])
        for name, at, events in (("old", 0, before), ("new", 10**6, after))
    }
    command = ["cost", *logs, "--split", "2026-12-05"]
    old, new = json.loads(repo.write(logs).run(*command, "--json").stdout)["split_uptake"].values()
    size = count_tokens(words)
    assert list(old.values()) == [0, pytest.approx(size, abs=12), size, 0, 0, 0, 0, 0]
    by_map = size + 2 * count_tokens(pointers) + 2 * count_tokens(card)
    assert list(new.values()) == [by_map, 0, size, size, 2, 1, 2, 1]
    assert re.search(r"reads turned down +0 +2", repo.run(*command).stdout)


def test_opencodes_database(repo, home):
    (folder := home / ".local/share/opencode").mkdir(parents=True)
    tokens = {"input": 400, "output": 7, "reasoning": 3, "cache": {"read": 600, "write": 0}}
    reply = {"role": "assistant", "modelID": "m", "tokens": tokens}
    state = {"status": "completed", "input": {"filePath": "a.md"}, "output": "Some words."}
    with closing(sqlite3.connect(folder / "opencode.db")) as database, database:
        database.execute("CREATE TABLE session(id, parent_id, directory)")
        database.execute("CREATE TABLE message(id, session_id, time_created, data)")
        database.execute("CREATE TABLE part(id, message_id, data)")
        sessions = [("ours", None, str(repo.root)), ("theirs", None, "/elsewhere")]
        database.executemany("INSERT INTO session VALUES (?, ?, ?)", sessions)
        messages = [
            ("ours", reply),
            ("ours", reply | {"summary": True}),
            ("ours", {}),
            ("theirs", reply),
        ]
        for number, (session, data) in enumerate(messages):
            text = json.dumps(data | {"time": {"created": 10**12 + number}})
            database.execute(
                "INSERT INTO message VALUES (?, ?, ?, ?)", (number, session, number, text)
            )
        part = json.dumps({"type": "tool", "tool": "read", "state": state})
        database.execute("INSERT INTO part VALUES (0, 0, ?)", [part])
    report = json.loads(repo.run("cost", "--json").stdout)
    assert list(report["totals"].values())[:5] == [1, 400, 600, 0, 10]
    assert report["compaction_calls"]["calls"] == report["skipped"]["unknown_records"] == 1
    assert report["uptake"]["by_whole_reads"] == 3
    assert "not a database of OpenCode's" in repo.write({"x.db": "?" * 200}).error("cost", "x.db")
