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
            misses = sum(bool(one.result.expect and not one.result.rank) for one in result.runs)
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
@json_option
def check(as_json: bool) -> int:
    """Fail on a stale shell, dead links or blown budgets.

    Also on a doc that cannot be read. It writes no tracked file.
    """
    from docmap.gate.check import check_docs

    docs = open_docs()
    findings = check_docs(docs)
    count = len(findings.failures)
    summary = f"check failed: {count} to fix" if count else "check passed"
    notes = [str(note._replace(message=f"note: {note.message}")) for note in findings.notes]
    text = "\n".join([*notes, *map(str, findings.failures), summary])
    show({"passed": not count, **findings._asdict()}, text, as_json)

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
