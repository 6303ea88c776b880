"""`docmap watch`, as a real process. The waits are generous; speed is not what is tested here."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

# The kernel's limit is the whole machine's, so it is feigned.
AT_THE_WATCH_LIMIT = """
import errno
from watchdog.observers.api import BaseObserver
from docmap.cli import main
def refuse(*arguments, **options):
    raise OSError(errno.ENOSPC, "inotify watch limit reached")
BaseObserver.schedule = refuse
main()
"""


@pytest.fixture
def watch(repo):
    processes = []

    def start(process=None):
        processes.append(process or repo.start("watch"))
        told = ""
        while "watching" not in told:
            told += (line := processes[-1].stderr.readline())
            assert line, told
        return processes[-1], told

    repo.write({"docs/a.md": "# Walrus\n"})
    yield start
    for process in processes:
        process.kill()
        process.communicate()


def shell_comes_to(repo, having="", lacking="\0"):
    deadline = time.monotonic() + 15  # well short of the periodic rescan
    while having not in (text := repo.text("AGENTS.md")) or lacking in text:
        assert time.monotonic() < deadline, text
        time.sleep(0.02)


def test_saves_moves_bad_files_and_config(repo, watch, tmp_path):
    process, _ = watch()
    repo.write({"docs/.a.md.swp": "# Puffin\n"})
    (repo.root / "docs/.a.md.swp").replace(repo.root / "docs/a.md")
    shell_comes_to(repo, "Puffin", lacking="Walrus")
    (repo.root / "docs").rename(tmp_path / "away")
    shell_comes_to(repo, lacking="Puffin")
    (tmp_path / "away").rename(repo.root / "guide")
    shell_comes_to(repo, "guide/")
    shell_comes_to(repo.write({"guide/a.md": "# Otter\n", "bad.md": b"\0\xff\x80"}), "Otter")
    repo.write({"docmap.yaml": "exclud: [guide]"})
    while "unknown key" not in (line := process.stderr.readline()):
        assert line
    shell_comes_to(repo.write({"docmap.yaml": "exclude: [guide]"}), lacking="Otter")


def test_a_checkout_of_2000_files(repo, watch):
    repo.commit().git("checkout", "-b", "big")
    repo.commit({f"notes/n{n % 20}/{n}.md": f"# Note {n}\n" for n in range(2000)}).git(
        "checkout", "-"
    )
    watch()
    repo.git("checkout", "big")
    shell_comes_to(repo, "notes/")
    assert repo.first("note 1999") == "notes/n19/1999.md#note-1999"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_idles_and_spends_no_watches_on_node_modules(repo, watch):
    repo.write({f"web/node_modules/p{n}/README.md": "" for n in range(500)})
    process, _ = watch()
    watches = sum(
        info.read_text().count("inotify wd")
        for info in Path(f"/proc/{process.pid}/fdinfo").iterdir()
    )
    assert 0 < watches < 10
    shell_comes_to(repo.write({"web/b.md": "# Puffin\n"}), "Puffin")
    time.sleep(1.5)
    written = [
        (repo.root / name).stat().st_mtime_ns for name in ("AGENTS.md", ".docmap/index/meta.json")
    ]
    repo.write({"web/main.js": ""})
    time.sleep(1)
    assert written == [
        (repo.root / name).stat().st_mtime_ns for name in ("AGENTS.md", ".docmap/index/meta.json")
    ]


def test_at_the_watch_limit_it_polls(repo, watch):
    command = [sys.executable, "-c", AT_THE_WATCH_LIMIT, "watch"]
    _, told = watch(subprocess.Popen(command, cwd=repo.root, stderr=subprocess.PIPE, text=True))
    assert "watch limit" in told
    shell_comes_to(repo.write({"docs/b.md": "# Puffin\n"}), "Puffin")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly(watch, number):
    process, _ = watch()
    process.send_signal(number)
    assert (process.communicate(timeout=15), process.returncode) == (("", ""), 0)
