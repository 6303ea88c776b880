"""`build` and `watch`."""

import signal
import sys
import threading

import click

from docmap.api import DocMap
from docmap.cli.console import json_option, open_docs, plain, say, say_json, warn
from docmap.errors import DocmapError
from docmap.hosts.floor import audit, verdict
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
    docs = open_docs()
    if hook:  # agents take exit status 2, or text on stdout, as an order to keep working
        try:
            docs.build()
        except (DocmapError, OSError) as error:
            warn(str(error))
        return
    report = docs.build(_show_progress if sys.stderr.isatty() else None)
    floor = verdict(audit(docs.root, report.config))
    _warn_about(docs, report)
    (
        say_json(plain(report) | {"floor": floor})
        if as_json
        else say(f"{_sizes(report)}\nfloor     {floor}")
    )


@click.command()
def watch() -> None:
    """Keep the index and the shell fresh until stopped."""
    from docmap.watch import watch as keep_fresh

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
    if untracked := report.untracked:
        more = f" and {len(untracked) - _NAMED} more" if len(untracked) > _NAMED else ""
        warn(
            f"the shell draws on untracked files: {', '.join(untracked[:_NAMED])}{more}. Commit or"
            " ignore them."
        )
    if not report.passages:
        warn(f"found no Markdown under {docs.root}. Check the folder, .gitignore and docmap.yaml.")
    if docs.store.home is None:
        warn(
            "could not save the index, so every run rebuilds it. Check free space and permissions."
        )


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
