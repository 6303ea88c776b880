"""Time docmap against its peers on any folder of docs, side by side in one run.

    python benchmarks/speed.py DOCS... [--copies 10] [--questions FILE] [--without NAME]

qmd, context-mode and rg are taken from PATH. Everything runs on a scratch copy, in a scratch home.
"""

import argparse
import compileall
import importlib.util
import json
import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rjieba
from timing import Job, McpClient, peak_megabytes, race, run

import docmap
from docmap import DocMap
from docmap.index.store import Request, Store
from docmap.lookup.answering import answer
from docmap.lookup.search import Lookup
from docmap.tables import table

PEERS = ("qmd", "context-mode", "whoosh")
FLOORS = ("rg", "click")
HERE = Path(__file__).parent
DOCMAP = shutil.which("docmap", path=os.path.dirname(sys.executable)) or "docmap"
Row = tuple[str, dict[str, float]]


def is_installed(tool: str) -> bool:
    if tool == "whoosh":
        return all(importlib.util.find_spec(module) for module in ("whoosh", "jieba"))
    return tool == "click" or shutil.which(tool) is not None


def import_click(_: int) -> None:
    """The least that any command can take."""
    run(sys.executable, "-c", "import click")


def copy_docs(source: Path, target: Path, copies: int) -> None:
    """qmd skips dot folders and vendor, and stores equal files once. Give it no such discount."""
    for number in range(copies):
        for file in source.rglob("*.md"):
            if file.is_file() and not file.is_symlink() and "node_modules" not in file.parts:
                name = re.sub(r"(^|/)(\.|(?=vendor/))", r"\1_", file.relative_to(source).as_posix())
                copy = target / (f"copy{number}" if number else "") / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(
                    file.read_bytes() + (f"\nCopy {number}.\n" if number else "").encode()
                )


class Bench:
    def __init__(self, scratch: Path, tools: set[str], questions: list[str]) -> None:
        self.scratch, self.root, self.tools, self.questions = (
            scratch,
            scratch / "docs",
            tools,
            questions,
        )
        self.docs = DocMap(self.root)
        self.files = sorted(
            path.relative_to(self.root).as_posix() for path in self.root.rglob("*/*.md")
        ) or sorted(path.name for path in self.root.glob("*.md"))

    def rows(self) -> Iterator[Row]:
        yield from self.builds()
        cards = self.docs.cards(random.Random(1).sample(self.files, min(40, len(self.files))))
        headings = [
            f"{card.title} {random.Random(1).choice(card.sections).title}"
            for card in cards
            if card.sections
        ]
        keywords = [" ".join(self.words(heading).split()[-4:]) for heading in headings]
        for label, queries in (("keywords", keywords), ("questions", self.questions)):
            if queries:
                yield from self.lookups(label, queries, any_word=label == "questions")
        yield from self.reading()
        yield from self.hooks(self.questions or keywords)
        yield from self.other_commands(keywords)
        yield self.new_worktrees(keywords[0])

    def compare(
        self, label: str, rounds: int, jobs: dict[str, Job], before: Job | None = None
    ) -> Row:
        return label, race(
            {name: job for name, job in jobs.items() if name in self.tools}, rounds, before
        )

    def docmap(self, *arguments: object) -> None:
        run(DOCMAP, "-C", self.root, *arguments)

    @staticmethod
    def words(query: str) -> str:
        """The peers get Chinese cut into words."""
        return " ".join(word for word in rjieba.cut(query) if word.isalnum())

    def forget(self, _: int = 0) -> None:
        for folder in (self.root / ".docmap", self.scratch / "home", self.scratch / "whoosh"):
            shutil.rmtree(folder, ignore_errors=True)
        (self.scratch / "home").mkdir()

    def builds(self) -> Iterator[Row]:
        def edit(number: int) -> None:
            with open(
                self.root / self.files[number % len(self.files)], "a", encoding="utf-8"
            ) as file:
                file.write(f"\nEdit {number}.\n")

        self.forget()
        print(
            "peak memory of a first build:"
            f" {peak_megabytes(DOCMAP, '-C', self.root, 'build'):.0f} MB"
        )
        everything = ["--source", "d", "--max-files", 10**6, "--max-depth", 30]
        first: dict[str, Job] = {
            "docmap": lambda _: self.docmap("build"),
            "qmd": lambda _: run("qmd", "collection", "add", self.root, "--name", "c"),
            "context-mode": lambda _: run(
                "context-mode", "index", self.root, "--project", self.root, *everything
            ),
            "whoosh": lambda _: run(
                sys.executable,
                HERE / "whoosh_reference.py",
                "build",
                self.root,
                self.scratch / "whoosh",
            ),
        }
        yield self.compare(
            "first build",
            3 if len(self.files) < 1000 else 1 if len(self.files) > 10_000 else 2,
            first,
            self.forget,
        )
        rounds = 9 if len(self.files) < 10_000 else 3
        again: dict[str, Job] = {"docmap": first["docmap"], "qmd": lambda _: run("qmd", "update")}
        yield self.compare("build, no change", rounds, again)
        yield self.compare("build after one edit", rounds, again, edit)

    def lookups(self, label: str, queries: list[str], any_word: bool) -> Iterator[Row]:
        cut = [self.words(query) for query in queries]
        count = len(queries)
        # qmd wants every word of a search, which no spoken question survives; so, one a word.
        searches = [
            [
                {"type": "lex", "query": part}
                for part in (sorted(words.split(), key=len)[-10:] if any_word else [words])
            ]
            for words in cut
        ]
        cold: dict[str, Job] = {
            "docmap": lambda n: self.docmap("lookup", "--", queries[n % count]),
            "qmd": lambda n: run("qmd", "search", cut[n % count]),
            "context-mode": lambda n: run(
                "context-mode", "search", cut[n % count], "--project", self.root
            ),
            "whoosh": lambda n: run(
                sys.executable,
                HERE / "whoosh_reference.py",
                "search",
                self.scratch / "whoosh",
                cut[n % count],
            ),
            "rg": lambda n: run("rg", "-il", cut[n % count].replace(" ", "|"), self.root),
            "click": import_click,
        }
        yield self.compare(f"cold lookup, {label}", 21, cold)
        yield self.over_mcp(
            f"MCP lookup, {label}",
            lambda n: ("lookup", {"query": queries[n % count]}),
            lambda n: ("query", {"searches": searches[n % count], "rerank": False}),
        )
        yield self.compare(
            f"API lookup, {label}", count, {"docmap": lambda n: self.docs.lookup(queries[n])}
        )
        snapshot = Store(os.path.realpath(self.root)).fresh(Request())
        yield self.compare(
            f"ranking alone, {label}",
            count,
            {"docmap": lambda n: answer(Lookup(queries[n]), snapshot)},
        )

    def over_mcp(self, label: str, ours: Job, theirs: Job | None = None) -> Row:
        def job(client: McpClient, call: Job) -> Job:
            def ask(number: int) -> None:
                tool, arguments = call(number)
                client.call(tool, **arguments)

            return ask

        calls = {"docmap": ([DOCMAP, "-C", self.root, "mcp"], ours)}
        if theirs and "qmd" in self.tools:
            calls["qmd"] = (["qmd", "mcp"], theirs)
        clients = {name: McpClient(command) for name, (command, _) in calls.items()}
        row = self.compare(
            label, 41, {name: job(clients[name], call) for name, (_, call) in calls.items()}
        )
        for client in clients.values():
            client.close()
        return row

    def reading(self) -> Iterator[Row]:
        file = self.files[len(self.files) // 2]
        floor: dict[str, Job] = {"click": import_click}
        theirs: dict[str, Job] = {"qmd": lambda _: run("qmd", "get", f"qmd://c/{file}")}
        yield self.compare(
            "cold read", 15, {"docmap": lambda _: self.docmap("read", file), **theirs, **floor}
        )
        yield self.compare(
            "cold card, file", 15, {"docmap": lambda _: self.docmap("card", file), **floor}
        )
        theirs = {"qmd": lambda _: run("qmd", "ls", "c")}
        yield self.compare(
            "cold card, root", 15, {"docmap": lambda _: self.docmap("card"), **theirs, **floor}
        )
        yield self.over_mcp("MCP read", lambda _: ("read", {"ref": file}))
        yield self.over_mcp("MCP card", lambda _: ("card", {"path": file}))
        yield self.compare("API read", 41, {"docmap": lambda _: self.docs.read(file)})
        yield self.compare("API card", 41, {"docmap": lambda _: self.docs.card(file)})

    def hooks(self, prompts: list[str]) -> Iterator[Row]:
        def send(number: int, event: dict[str, object]) -> None:
            common = {"session_id": str(number), "cwd": str(self.root)}
            run(DOCMAP, "hook", given=json.dumps(common | event))

        def prompt(text: str) -> dict[str, object]:
            return {"hook_event_name": "UserPromptSubmit", "prompt": text}

        def read(name: str) -> dict[str, object]:
            call = {"tool_name": "Read", "tool_input": {"file_path": str(self.root / name)}}
            return {"hook_event_name": "PreToolUse", **call}

        (self.root / "main.py").touch()
        longest = max(self.files, key=lambda name: (self.root / name).stat().st_size)
        jobs: dict[str, Job] = {
            "hook, a prompt": lambda n: send(n, prompt(prompts[n % len(prompts)])),
            "hook, a source file's read": lambda n: send(n, read("main.py")),
            "hook, a long doc's read": lambda n: send(n, read(longest)),
        }
        for label, job in jobs.items():
            yield self.compare(label, 21, {"docmap": job, "click": import_click})

    def new_worktrees(self, query: str) -> Row:
        """This makes the docs a git repo, and so comes last."""
        git = ["git", "-C", self.root, "-c", "user.name=bench", "-c", "user.email=b@example.com"]
        for command in (["init"], ["add", "-A"], ["commit", "-m", "docs"]):
            run(*git, *command)
        self.docmap("build")
        return self.compare(
            "first lookup in a new worktree",
            3,
            {"docmap": lambda n: run(DOCMAP, "-C", self.scratch / str(n), "lookup", "--", query)},
            lambda n: run(*git, "worktree", "add", "--detach", self.scratch / str(n)),
        )

    def other_commands(self, keywords: list[str]) -> Iterator[Row]:
        (query_set := self.scratch / "set.txt").write_text("\n".join(keywords), encoding="utf-8")
        commands = {
            f"gate, {len(keywords)} queries": ["gate", query_set],
            "check": ["check"],
            "floor": ["floor"],
            "slim": ["slim"],
            "init --dry-run": ["init", "--dry-run"],
            "export llms.txt": ["export", "llms.txt"],
            "export prefix": ["export", "prefix", "--budget", 100_000],
            "cost, sample logs": ["cost", HERE.parent / "samples" / "logs"],
        }
        for label, arguments in commands.items():
            yield self.compare(
                label,
                1 if len(self.files) > 1000 else 3,
                {"docmap": lambda _, given=arguments: self.docmap(*given)},
            )


def as_cells(label: str, seconds: dict[str, float]) -> list[str]:
    fastest = min((seconds[peer] for peer in PEERS if peer in seconds), default=None)
    ratios = [
        f"{seconds['docmap'] / other:.2f}" if other else ""
        for other in (fastest, seconds.get("click"))
    ]
    return [
        label,
        *(
            f"{1000 * seconds[name]:,.1f}" if name in seconds else ""
            for name in ("docmap", *PEERS, *FLOORS)
        ),
        *ratios,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("docs", nargs="+", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="run on this many copies of the docs")
    parser.add_argument("--questions", type=Path, help="spoken questions, one a line")
    parser.add_argument("--without", action="append", default=[], choices=PEERS)
    arguments = parser.parse_args()
    tools = {"docmap", *filter(is_installed, PEERS + FLOORS)} - set(arguments.without)
    print("skipped:", ", ".join(tool for tool in PEERS + FLOORS if tool not in tools) or "nothing")
    questions = (
        arguments.questions.read_text(encoding="utf-8").splitlines() if arguments.questions else []
    )
    compileall.compile_dir(os.path.dirname(docmap.__file__), quiet=1)  # as an install would
    for source in arguments.docs:
        with tempfile.TemporaryDirectory() as scratch:
            home = f"{scratch}/home"
            for name in (
                "HOME",
                "XDG_CACHE_HOME",
                "XDG_CONFIG_HOME",
                "DSH_HOME",
                "CODEX_HOME",
                "CLAUDE_CONFIG_DIR",
                "CONTEXT_MODE_DIR",
                "TMPDIR",
            ):
                os.environ[name] = home
            os.environ["NODE_LLAMA_CPP_SKIP_DOWNLOAD"] = "true"
            copy_docs(source, Path(scratch, "docs"), arguments.copies)
            sizes = [file.stat().st_size for file in Path(scratch, "docs").rglob("*.md")]
            print(
                f"\n{source.name} × {arguments.copies}: {len(sizes):,} files,"
                f" {sum(sizes) / 1e6:.1f} MB"
            )
            rows = [as_cells(*row) for row in Bench(Path(scratch), tools, questions).rows()]
            print(
                table([["median, ms", "docmap", *PEERS, *FLOORS, "÷ best peer", "÷ click"], *rows]),
                flush=True,
            )


if __name__ == "__main__":
    main()
