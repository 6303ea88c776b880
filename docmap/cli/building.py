"""`build` and `watch`."""

import signal
import sys
import threading

import click

from docmap.api import DocMap
from docmap.cli.console import json_option, named_root, open_docs, show, warn
from docmap.errors import DocmapError
from docmap.hosts.roots import hook_root
from docmap.layers.build import BuildReport

_NAMED = 10
_PROGRESS_STEP = 25


@click.command()
@click.option(
    "--hook", is_flag=True, help="For an agent's finish hook: print no result, and always exit 0."
)
@json_option
def build(hook: bool, as_json: bool) -> None:
    """Index the docs, and refresh the shell in AGENTS.md."""
    if hook:
        _build_for_an_agent()
        return
    docs = open_docs()
    report = docs.build(_show_progress if sys.stderr.isatty() else None)
    _warn_about(docs, report)
    show(report, f"{_sizes(report)}\nfloor     {report.floor}", as_json)


def _build_for_an_agent() -> None:
    """Agents take exit status 2, or text on stdout, as an order to keep working."""
    try:
        report = DocMap(named_root() or hook_root()).build()
    except (DocmapError, OSError) as error:
        warn(str(error))
    else:
        for warning in report.warnings:
            warn(warning)


@click.command()
def watch() -> None:
    """Keep the index and the shell fresh until stopped."""
    from docmap.memory import share_one_heap
    from docmap.watch import watch as keep_fresh

    share_one_heap()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    keep_fresh(open_docs(), stop, warn)


def _show_progress(done: int, total: int) -> None:
    if done == total or done % _PROGRESS_STEP == 0:
        line = f"indexing {done}/{total}"
        click.echo(f"\r{' ' * len(line)}\r" if done == total else f"\r{line}", err=True, nl=False)


def _warn_about(docs: DocMap, report: BuildReport) -> None:
    for path, why in report.skipped.items():
        warn(f"skipped {path}: {why}")
    if report.unmapped:
        groups = [f"{one.files:,} {one.kind} in {one.folder}" for one in report.unmapped]
        warn(f"not mapped, since docmap cannot read them: {_some(groups)}.")
    if report.untracked and report.shell_path:
        warn(f"searched, but not in the shell until git tracks them: {_some(report.untracked)}.")
    for warning in report.warnings:
        warn(warning)
    if not report.passages:
        warn(f"found no docs under {docs.root}. Check the folder, .gitignore and docmap.yaml.")
    if docs.index_location is None:
        warn(
            "could not save the index, so every run rebuilds it. Check free space and permissions."
        )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def _sizes(report: BuildReport) -> str:
    budgets = report.config.budgets
    shell = "off"
    if report.shell_path:
        state = "updated" if report.shell_changed else "unchanged"
        shell = (
            f"{report.shell_characters:,} of {budgets.shell:,} characters in {report.shell_path}"
            f" ({state})"
        )
    share = report.index_tokens / max(1, report.text_tokens)
    return (
        f"shell     {shell}\ncards     {report.files:,} files in {report.index_tokens:,} tokens,"
        f" {share:.1%} of the text; {budgets.card:,} a page\nsections  {report.text_tokens:,}"
        f" tokens in {report.passages:,} passages; {budgets.lookup:,} a lookup, {budgets.read:,} a"
        " read"
    )
