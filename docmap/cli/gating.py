"""`gate` and `check`."""

import os
import sys

import click

from docmap.cli.console import in_github_actions, json_option, open_docs, say_exactly, show, warn
from docmap.gate.ci import Failure, annotations, append_step_summary
from docmap.safewrite import write_file


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "--update-baseline",
    is_flag=True,
    help="Record today's results. Later runs fail if a query does worse.",
)
@click.option("--junit", metavar="FILE", help="Also write a JUnit XML report.")
@json_option
def gate(files: tuple[str, ...], update_baseline: bool, junit: str | None, as_json: bool) -> int:
    """Hold lookups to the figures in query sets.

    By default, those in gates/. A set is plain text with a query a line, or YAML:

    \b
      thresholds: {max_weak: 0.5, min_hit_rate: 0.75}
      queries:
        - {query: 打出来是歪的, expect: "docs/print.md#纸张设置"}
        - {query: kafka rebalancing, absent: true}
    """
    from docmap.gate.baseline import baseline_path
    from docmap.gate.report import as_junit, as_object, as_text
    from docmap.gate.run import run_gate

    results = run_gate(open_docs(), files, update_baseline)
    if update_baseline:
        for result in results:
            misses = sum(one.result.is_miss for one in result.runs)
            if any(run.gone for run in result.runs):
                warn(f"did not write {baseline_path(result.file)}: mend its `expect` first")
            else:
                warn(f"wrote {baseline_path(result.file)}, accepting {misses} misses")
    if junit:
        write_file(junit, as_junit(results))
    text = as_text(results)
    show(as_object(results), text, as_json)
    failures = [failure for result in results for failure in result.failures]
    return _conclude("gate", text, failures, [], as_json)


@click.command()
@click.option("--fix", is_flag=True, help="First mend the links whose new target is certain.")
@click.option(
    "--update-baseline", is_flag=True, help="Accept today's findings. Later runs fail on new ones."
)
@click.option("--all", "is_complete", is_flag=True, help="List every finding, however many.")
@json_option
def check(fix: bool, update_baseline: bool, is_complete: bool, as_json: bool) -> int:
    """Fail on a stale shell, dead links or blown budgets.

    Also on a doc that cannot be read. Without options, it writes no tracked file.
    """
    from docmap.gate.accepted import BASELINE_FILE
    from docmap.gate.check import check_docs, fix_links
    from docmap.gate.check_report import check_text

    docs = open_docs()
    if fix:
        count, unwritten = fix_links(docs)
        warn(f"mended {count:,} links")
        for path, why in unwritten.items():
            warn(f"left {path} alone: {why}")
    findings = check_docs(docs, update_baseline)
    if update_baseline:
        warn(f"wrote {BASELINE_FILE}, accepting {findings.accepted:,} findings. Commit it.")
    text = check_text(findings, is_brief=not is_complete)
    show({"passed": not findings.failures, **findings._asdict()}, text, as_json)

    def located(found: list[Failure]) -> list[Failure]:
        return [one._replace(file=os.path.join(docs.root, one.file)) for one in found]

    return _conclude("check", text, located(findings.failures), located(findings.notes), as_json)


def _conclude(
    title: str, text: str, failures: list[Failure], notes: list[Failure], as_json: bool
) -> int:
    if in_github_actions():
        for line in [*annotations(failures, "error"), *annotations(notes, "notice")]:
            if as_json:  # the runner reads both streams
                print(line, file=sys.stderr)
            else:
                say_exactly(line)
        append_step_summary(f"docmap {title}", not failures, text)
    return 1 if failures else 0
