"""Real processes that are killed, raced, starved and confined."""

import contextlib
import os
import random
import resource
import shutil
import subprocess
import sys
import threading
import time

import psutil
import pytest
from conftest import DOCMAP, Repo

from docmap import DocMap

RULES = "# Rules\n\nKeep this line.\n"


def many_docs(count, version=0):
    body = "Sediment settles in the basin overnight. 沉淀物在夜间沉降。\n\n" * 40
    return {f"docs/d{n}.md": f"# Doc {n}\n\nmarker{n}v{version}x\n\n{body}" for n in range(count)}


@pytest.mark.parametrize("command", [["build"], ["init", "--hook", "--agent", "claude"], ["watch"]])
def test_kill_at_random_moments(repo, command):
    settings = '{\n  "model": "opus" // mine\n}\n'
    repo.write(many_docs(150) | {"AGENTS.md": RULES, ".claude/settings.json": settings})
    chance = random.Random(1)
    for version in range(1, 7):
        repo.write(
            many_docs(chance.choice([5, 150]), version) | {f"new{version}.md": f"# New {version}\n"}
        )
        process = repo.start(*command)
        time.sleep(chance.uniform(0.05, 0.7))
        process.kill()
        process.communicate()
        text = repo.text("AGENTS.md")
        assert text.startswith("# Rules\n\n") and text.endswith("Keep this line.\n")
        assert text.count("docmap:start") == text.count("docmap:end")
        assert repo.text(".claude/settings.json").endswith('"model": "opus" // mine\n}\n')
        assert DocMap(repo.root).lookup(f"marker3v{version}x").hits[0].path == "docs/d3.md"


READER = """
import sys, time
from docmap import DocMap
mine, deadline, turns = f"reader{sys.argv[1]}.md", time.time() + 4, 0
while time.time() < deadline or turns < 3:
    turns += 1
    with open(mine, "w") as file:
        file.write(f"# Mine\\n\\nword{sys.argv[1]}x{turns:04}y\\n")
    hit = DocMap(".").lookup(f"word{sys.argv[1]}x{turns:04}y").hits[0]
    assert (hit.path, hit.excerpt) == (mine, f"word{sys.argv[1]}x{turns:04}y"), hit
"""
BUILDER = """
import time
from docmap import DocMap
deadline = time.time() + 4
while time.time() < deadline:
    DocMap(".").build()
"""


def test_eight_readers_two_builders_and_changing_files(clinic, home):
    scripts = [[READER, str(number)] for number in range(8)] + [[BUILDER]] * 2
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    processes = [
        subprocess.Popen([sys.executable, "-c", *script], cwd=clinic.root, **pipes)
        for script in scripts
    ]
    assert [(process.communicate(timeout=120)[0], process.returncode) for process in processes] == [
        (b"", 0)
    ] * 10
    assert not (home / ".cache/docmap").exists()  # none gave up on the shared index


def test_an_edit_to_the_shells_file_during_a_build_is_kept(repo):
    def edit(done, total):
        with open(repo.root / "AGENTS.md", "a") as file:
            file.write(f"Edit {done}.\n")

    repo.write(many_docs(3) | {"AGENTS.md": RULES}).docs.build(edit)
    assert repo.text("AGENTS.md").endswith("Keep this line.\nEdit 1.\nEdit 2.\nEdit 3.\nEdit 4.\n")


def test_an_edit_while_the_new_shell_is_being_written_is_kept(repo, monkeypatch):
    saves, real_fsync = ["Saved just now.\n"], os.fsync

    def slow_disk(descriptor):
        real_fsync(descriptor)
        if saves:
            repo.write({"AGENTS.md": RULES + saves.pop()})

    monkeypatch.setattr(os, "fsync", slow_disk)
    repo.write(many_docs(1) | {"AGENTS.md": RULES}).docs.build()
    assert "Doc 0" in repo.text("AGENTS.md")
    assert repo.text("AGENTS.md").endswith("Saved just now.\n")


def test_threads_share_one_map(clinic):
    replies = []
    threads = [
        threading.Thread(target=lambda: replies.append(clinic.docs.lookup("处方 打印")))
        for _ in range(8)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert replies == [clinic.docs.lookup("处方 打印")] * 8


def test_a_worker_that_dies_is_reported_and_loses_nothing(repo):
    repo.write(many_docs(3)).docs.build()
    process = repo.write(many_docs(400, version=1)).start("build")
    while not (workers := [c for c in psutil.Process(process.pid).children() if is_worker(c)]):
        time.sleep(0.005)
    workers[0].kill()
    assert "an indexing process died" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert repo.first("marker399v1x") == "docs/d399.md#doc-399"


def is_worker(process):
    with contextlib.suppress(psutil.Error):
        return "docmap.index.workers" in process.cmdline()


def test_threads_and_open_files_stay_flat_over_many_edits(repo):
    me, counts = psutil.Process(), []
    for edit in range(60):
        assert repo.write({"a.md": f"# A\n\nword{edit}x\n"}).first(f"word{edit}x") == "a.md#a"
        counts.append((me.num_threads() + me.num_fds(), len(me.memory_maps())))
    threads_and_files, mapped_files = zip(*counts, strict=True)
    assert min(threads_and_files[-10:]) <= max(threads_and_files[:10])
    assert min(mapped_files[-10:]) <= max(mapped_files[:10]) + 20


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def test_a_full_disk(repo):
    repo.write(many_docs(3) | {"AGENTS.md": RULES}).docs.lookup("basin")
    before = repo.write(many_docs(3, version=1)).files()
    full = {"preexec_fn": limited(resource.RLIMIT_FSIZE, 100)}
    assert "marker1v1x" in repo.run("lookup", "marker1v1x", **full).stdout
    assert "cannot write AGENTS.md" in repo.run("build", status=2, **full).stderr
    assert repo.files() == before
    assert repo.first("marker1v1x") == "docs/d1.md#doc-1"


def read_only(*folders):
    """Options and a command prefix under which these cannot be written, even by root."""
    for folder in folders:
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    if os.geteuid():
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to give up its privileges")
    return ["setpriv", "--bounding-set=-dac_override,-fowner", "--inh-caps=-all"]


@pytest.mark.parametrize("home_is_writable", [True, False])
def test_a_read_only_checkout(repo, home, home_is_writable):
    repo.write(many_docs(2)).docs.build()
    repo.write(many_docs(2, version=1))
    prefix = read_only(repo.root, *[home] * (not home_is_writable))
    done = subprocess.run(
        [*prefix, *DOCMAP, "lookup", "marker1v1x"], cwd=repo.root, capture_output=True
    )
    subprocess.run(["chmod", "-R", "u+w", repo.root, home], check=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"marker1v1x" in done.stdout
    assert (home / ".cache/docmap").exists() == home_is_writable


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_a_console_that_is_not_utf8(shared_clinic, encoding):
    done = shared_clinic.run(
        "lookup", "纸张设置", "--json", env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    assert '"anchor": "纸张设置"' in done.stdout


def test_an_ascii_locale(repo):
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = repo.write({"文 档.md": "# 盘点\n"}).run("lookup", "盘点", env=locale)
    assert done.stdout.startswith("文 档.md#盘点")


def test_a_terminal_that_cannot_show_chinese(shared_clinic):
    ours, theirs = os.openpty()
    command = [*DOCMAP, "lookup", "纸张设置", "--budget", "100"]
    done = subprocess.run(
        command,
        cwd=shared_clinic.root,
        stdout=theirs,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert done.returncode == 0
    assert os.read(ours, 100).startswith(rb"docs/print.md#\u7eb8")


def test_a_closed_pipe(shared_clinic):
    process = shared_clinic.start("card")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


def aliases(levels):
    return "a0: &a0 [x]\n" + "".join(
        f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, levels)
    )


def test_files_past_the_limits_are_refused_and_the_rest_is_mapped(repo):
    refused = {
        "huge.md": "x" * 10_000_001,
        "lists.md": "".join("  " * n + "- a\n" for n in range(120)),
        "quotes.md": ">" * 50_000 + " a",
        "headings.md": "# a\n" * 20_001,
        "blank.md": "a\n\n" * 3_000_000,
    }
    survived = {
        "bomb.md": f"---\ntitle: Bomb\n{aliases(30)}---\n",
        "brackets.md": (
            "---\ntitle: " + "[" * 50_000 + "\n---\n# " + "[" * 50_000 + "\n\n" + "[a](" * 50_000
        ),
        "line.md": "<a " * 50_000 + "`" + "a-" * 50_000 + "{" * 50_000,
        "fine.md": "# Walrus\n",
    }
    os.mkfifo(repo.write(refused | survived).root / "pipe.md")
    cap = {"preexec_fn": limited(resource.RLIMIT_CPU, 20)}
    done = repo.run("build", **cap)
    assert sorted(line.split()[2] for line in done.stderr.splitlines()) == sorted(
        f"{name}:" for name in refused
    )
    assert repo.mapped() == sorted(["AGENTS.md", *survived])
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 1_000_000  # KiB
    assert "could not be read" in repo.run("check", status=1, **cap).stdout


def test_input_past_the_limits_is_refused(tmp_path):
    repo = Repo(tmp_path / "r").write(
        {
            "a.md": "# A\n",
            "bomb.yaml": aliases(30),
            "deep.yaml": "[" * 40 + "]" * 40,
            "deeper.yaml": "[" * 100_000,
        }
    )
    assert "over 10,000 characters" in repo.error("lookup", "词" * 10_001)
    assert "aliases included" in repo.error("gate", "bomb.yaml")
    assert "levels deep" in repo.error("gate", "deep.yaml")
    assert "deeper.yaml:1: " in repo.error("gate", "deeper.yaml")
