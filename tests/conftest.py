import os
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from hypothesis import HealthCheck, settings
from mcp import Client, StdioServerParameters

from docmap import DocMap

PROJECT = Path(__file__).parent.parent
SAMPLES = PROJECT / "samples"
DOCMAP = [sys.executable, "-m", "docmap"]
JS = PROJECT / "tests/js"
needs_node = pytest.mark.skipif(
    not (JS / "node_modules").exists(), reason="needs Node; `make test` installs its packages"
)

# Quick and seeded by default; `make fuzz` searches far longer, at random.
common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("fuzz", max_examples=5000, **common)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test may see the machine's own agent config, logs, git settings or CI."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    places = {
        "DSH_HOME": ".dsh",
        "CLAUDE_CONFIG_DIR": ".claude",
        "CODEX_HOME": ".codex",
        "GEMINI_CLI_HOME": ".",
        "QWEN_HOME": ".qwen",
        "CODEBUDDY_CONFIG_DIR": ".codebuddy",
        "COPILOT_HOME": ".copilot",
        "XDG_DATA_HOME": ".local/share",
        "XDG_CACHE_HOME": ".cache",
        "XDG_CONFIG_HOME": ".config",
    }
    for name, place in places.items():
        monkeypatch.setenv(name, str(folder / place))
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GIT_", "DOCMAP_", "OPENCODE_")) or name.endswith(
            "_PROJECT_DIR"
        ):
            monkeypatch.delenv(name)
    return folder


class Repo:
    """A folder of real files, and the doors to docmap."""

    def __init__(self, root):
        root.mkdir(exist_ok=True)
        self.root = root
        self.docs = DocMap(root)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def text(self, name):
        return (self.root / name).read_bytes().decode()

    def files(self):
        """Every file and folder of the user's."""
        return {
            path.relative_to(self.root).as_posix(): path.is_file() and path.read_bytes()
            for path in self.root.rglob("*")
            if not {".docmap", ".git"} & set(path.parts)
        }

    def mapped(self):
        return [card.path for card in self.docs.cards()]

    def first(self, query, **options):
        return self.docs.lookup(query, **options).hits[0].ref

    def run(self, *arguments, status=0, **options):
        options = {"cwd": self.root, "capture_output": True, "encoding": "utf-8"} | options
        done = subprocess.run([*DOCMAP, *map(str, arguments)], timeout=120, **options)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def error(self, *arguments):
        """The one line of a command that must fail."""
        done = self.run(*arguments, status=2)
        assert done.stdout == ""
        [line] = done.stderr.splitlines()
        return line

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([*DOCMAP, *arguments], cwd=self.root, **pipes | options)

    def git(self, *arguments):
        settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"]
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(
            ["git", *options, *map(str, arguments)], cwd=self.root, check=True, capture_output=True
        )

    def commit(self, files=()):
        self.write(dict(files))
        for command in (["init"], ["add", "-A"], ["commit", "--allow-empty", "-m", "change"]):
            self.git(*command)
        return self


def converse(repo, talk, mode="auto", arguments=("mcp",)):
    """Start the MCP server in a repo, and give `talk` the SDK's client."""

    async def main():
        server = StdioServerParameters(
            command=DOCMAP[0], args=[*DOCMAP[1:], *arguments], cwd=repo.root, env=dict(os.environ)
        )
        async with Client(server, mode=mode) as client:
            await talk(client)

    anyio.run(main)


async def call(client, tool, error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert (bool(result.is_error), result.structured_content) == (error, None), content.text
    return content.text


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


def copy_of_samples(root):
    files = [path for path in SAMPLES.rglob("*.md*") if path.is_file()]
    return Repo(root).write({path.relative_to(SAMPLES): path.read_bytes() for path in files})


@pytest.fixture
def clinic(tmp_path):
    return copy_of_samples(tmp_path / "clinic")


@pytest.fixture(scope="session")
def shared_clinic(tmp_path_factory):
    """For tests that change nothing."""
    return copy_of_samples(tmp_path_factory.mktemp("clinic"))
