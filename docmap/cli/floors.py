"""`floor` and `slim`."""

import os

import click

from docmap.cli.agents import agent_option
from docmap.cli.console import json_option, open_docs, show
from docmap.errors import DocmapError
from docmap.filenames import resolve_inside
from docmap.hosts.files import Files
from docmap.hosts.floor import audit, judged_hosts, places_with_rules
from docmap.hosts.report import floor_report, floors_text
from docmap.layers.build import shell_file


@click.command()
@click.argument("path", required=False)
@agent_option
@json_option
def floor(path: str | None, agents: tuple[str, ...], as_json: bool) -> None:
    """Show what each agent pays for on every turn.

    With PATH, what it loads when it works on that file or folder: the instruction files on the
    way there, and the rules that are scoped to it.
    """
    docs = open_docs().frozen()
    config, files = docs.config, Files(docs.root, with_home=True)
    hosts = judged_hosts(files, config, agents)
    mapped = [asset.path for asset in docs.assets()]
    places = (
        [_place(path, docs.root)] if path else places_with_rules(docs.root, config, hosts, mapped)
    )
    own_file = shell_file(docs.root, config)
    reports = []
    for host in hosts:
        here, *deeper = audit(files, [host], places)
        reports.append(floor_report(here, deeper, files, config.budgets.floor, own_file))
    show({"agents": reports}, floors_text(reports), as_json)


@click.command()
@click.option("--write", is_flag=True, help="Carry the plan out.")
@click.option(
    "--to",
    "aim",
    type=click.IntRange(min=1),
    metavar="CHARS",
    help="The floor to aim for (default: budgets.floor).",
)
@click.option("--keep", multiple=True, metavar="REF", help="Leave this in place. Repeatable.")
@click.option("--move", multiple=True, metavar="REF", help="Move this, rules too. Repeatable.")
@json_option
def slim(
    write: bool, aim: int | None, keep: tuple[str, ...], move: tuple[str, ...], as_json: bool
) -> None:
    """Move reference text out of the always-on files, into mapped docs.

    Constraints stay. It prints a plan, and writes nothing without --write. A REF is a path,
    path#anchor, path:line or path:first-last.
    """
    from docmap.slim.planning import plan_slim
    from docmap.slim.report import plan_text
    from docmap.slim.writing import apply

    docs = open_docs()
    plan = plan_slim(docs, aim, keep, move)
    if write:
        apply(plan, docs.root)
    result = plan._asdict() | {"writes": [one.path for one in plan.writes], "written": write}
    show(result, plan_text(plan, write), as_json)


def _place(typed: str, root: str) -> str:
    """A file need not exist yet."""
    path = resolve_inside(root, typed.replace("\\", "/"))
    if path is None:
        raise DocmapError(f"{typed} lies outside the root. Name a file or folder inside it.")
    is_folder = typed.endswith("/") or os.path.isdir(os.path.join(root, path))
    return f"{path}/" if path and is_folder else path
