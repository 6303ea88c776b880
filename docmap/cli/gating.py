"""`gate` and `check`."""

import os
import sys

import click

from docmap.cli.console import json_option, open_docs, say, say_json, warn
from docmap.gate.ci import Failure, annotations, append_step_summary
from docmap.textfile import write_atomically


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
    for result in results if update_baseline else ():
        misses = sum(bool(one.result.expect and not one.result.rank) for one in result.outcomes)
        if any(outcome.gone for outcome in result.outcomes):
            warn(f"did not write {baseline_path(result.file)}: mend its `expect` first")
        else:
            warn(f"wrote {baseline_path(result.file)}, accepting {misses} misses")
    if junit:
        write_atomically(junit, as_junit(results))
    text = as_text(results)
    say_json(as_object(results)) if as_json else say(text)
    return _conclude(
        "gate", text, [failure for result in results for failure in result.failures], as_json
    )


@click.command()
@json_option
def check(as_json: bool) -> int:
    """Fail on a stale shell, dead links or blown budgets.

    Also on a doc that cannot be read. It writes no tracked file.
    """
    from docmap.gate.check import check_docs

    docs = open_docs()
    failures = check_docs(docs)
    summary = f"check failed: {len(failures)} to fix" if failures else "check passed"
    text = "\n".join([*map(str, failures), summary])
    say_json({"passed": not failures, "failures": failures}) if as_json else say(text)
    located = [failure._replace(file=os.path.join(docs.root, failure.file)) for failure in failures]
    return _conclude("check", text, located, as_json)


def _conclude(title: str, text: str, failures: list[Failure], as_json: bool) -> int:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for line in annotations(failures):
            print(line, file=sys.stderr) if as_json else say(line)  # the runner reads both streams
        append_step_summary(f"docmap {title}", not failures, text)
    return 1 if failures else 0
