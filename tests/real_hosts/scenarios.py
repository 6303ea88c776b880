"""What real agents send to a scripted model once `init` has wired them. Run by `make hosts`."""

import json
import os
import re
import socket
import subprocess
from pathlib import Path

import pytest
from agents import AGENTS
from scripted_model import ScriptedModel

PROMPT = "处方笺打印出来是歪的，纸张偏移怎么调？"
LOOKUP = {"query": "打出来是歪的", "terms": "打印 纸张 偏移"}
AGENTS_WITH_COSTS = {"dsh", "claude", "codex", "opencode"}

SKILL = "---\nname: {0}\ndescription: About {0}\n---\nBody.\n"
SKILLS = {
    f".{folder}/skills/{folder}-probe/SKILL.md": SKILL.format(f"{folder}-probe")
    for folder in ("agents", "dsh", "claude", "codex", "gemini", "qwen", "opencode")
}
# Each holds its own name, so that a request shows which were sent.
INSTRUCTIONS = {
    path: f"probe of {path}!\n"
    for path in (
        "AGENTS.local.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md",
        "docs/AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/a.md", ".qwen/QWEN.local.md",
        ".qwen/rules/a.md", ".github/copilot-instructions.md",
    )
}  # fmt: skip

# Long enough to be turned down, yet within the limit of every read tool.
LONG_DOC = "# Year-end closing\n" + "".join(
    f"\n## Ledger {ledger}\n\n"
    + "".join(
        f"Check entry {ledger}-{entry} against the bank statement, and sign it off in the book.\n"
        for entry in range(10)
    )
    for ledger in range(28)
)
MIDDLE_OF_LONG_DOC = "Check entry 14-5 against"


@pytest.fixture(autouse=True)
def no_network():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run these with `make hosts`"


@pytest.fixture(params=AGENTS, ids=lambda agent: agent.key)
def agent(request):
    return request.param


@pytest.fixture
def project(clinic):
    """Its AGENTS.md is short, or `init` would give some agents a reminder in place of the shell."""
    return clinic.commit(
        INSTRUCTIONS | SKILLS | {"docs/closing.md": LONG_DOC, "AGENTS.md": "# Rules\n"}
    )


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def wire(agent, project, model, home):
    """Runs `init`, and then does the user's part: the approvals, and DSH's printed patch."""

    def wire(*options):
        printed = project.run("init", "--agent", agent.key, *options).stdout
        for name, text in agent.launch(model.url, project.root).home_files.items():
            if name.endswith("cordis.patch.yml"):
                text += "".join(re.findall(r"^- insert:.*\n(?: .*\n)*", printed, re.MULTILINE))
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)

    return wire


@pytest.fixture
def drive(agent, project, model, tmp_path):
    """Runs one turn in which the model makes the given calls, and returns the requests."""

    def drive(*calls):
        model.calls = calls
        launch = agent.launch(model.url, project.root)
        (temporary := tmp_path / "tmp").mkdir()
        subprocess.run(
            [agent.program(Path(os.environ["HOSTS_FOLDER"])), *launch.arguments, PROMPT],
            env=os.environ | launch.environment | {"PWD": project.root, "TMPDIR": temporary},
            cwd=project.root,
            stdin=subprocess.DEVNULL,
            timeout=180,
            check=True,
        )
        assert len(model.requests) == len(calls) + 1
        return [text_of(request) for request in model.requests]

    return drive


def text_of(value):
    """All the strings in a request, whatever its format."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return value if isinstance(value, str) else ""


def shell_of(project):
    """Without its markers, which some agents remove."""
    return re.search(r"(?s)<!-- docmap:start.*?-->(.*?)<!--", project.text("AGENTS.md"))[1].strip()


def json_of(project, *command):
    return json.loads(project.run(*command, "--json").stdout)


def test_the_shell_arrives_once_and_a_lookup_completes(agent, project, wire, drive):
    wire()
    requests = drive(*agent.lookup(LOOKUP))
    assert requests[0].count(shell_of(project)) == 1
    assert project.docs.lookup(**LOOKUP).text in requests[-1]
    if agent.key in AGENTS_WITH_COSTS:
        assert json_of(project, "cost")["totals"]["calls"] == len(requests)
        assert json_of(project, "cost", "misses")["lookups"] == 1


def test_floor_lists_what_is_sent(agent, project, wire, drive):
    wire()
    [request] = drive()
    request = request.replace(shell_of(project), "")
    request = re.sub("───.*", "", request)  # Gemini CLI's drawing of the folders
    marks = {path: text.strip() for path, text in INSTRUCTIONS.items()}
    marks |= {
        path.relative_to(project.root).as_posix(): path.parent.name
        for path in project.root.glob(".*/skills/*/SKILL.md")
    }
    sent = {path for path, mark in marks.items() if mark in request}
    [floor] = json_of(project, "floor", "--agent", agent.key)["agents"]
    assert {file["path"] for file in floor["files"]} == sent | {"AGENTS.md"}


def test_the_finish_hook_builds(project, wire, drive):
    wire("--hook")
    stale = shell_of(project)
    assert "print.md" in stale
    project.git("rm", "docs/print.md")
    [request] = drive()
    assert stale in request
    assert "print.md" not in shell_of(project)


def test_the_prompt_hook_names_a_section(wire, drive):
    wire("--hook", "--steer")
    [request] = drive()
    assert len(re.findall(r"(?s)docmap:\s.{0,600}?docs/print\.md#", request)) == 1


@pytest.mark.parametrize("tool", ["read", "cat"])
def test_a_whole_read_is_turned_down_once(agent, project, wire, drive, tool):
    wire("--hook", "--steer")
    read = getattr(agent, tool)(project.root / "docs/closing.md")
    first, turned_down, repeated = drive(read, read)
    assert turned_down.count("docmap: ") == first.count("docmap: ") + 1
    assert "ledger-14" in turned_down.lower().replace(" ", "-")
    assert MIDDLE_OF_LONG_DOC not in turned_down
    assert repeated.count("docmap: ") == turned_down.count("docmap: ")
    if "no sandbox backend is usable" in repeated:
        pytest.skip("DSH runs no command without bubblewrap or Landlock")
    assert MIDDLE_OF_LONG_DOC in repeated
