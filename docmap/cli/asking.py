"""`lookup`, `read` and `card`."""

import click

from docmap.cli.console import budget_option, json_option, open_docs, plain, say, say_json, show
from docmap.config import Budgets
from docmap.scan.kinds import KINDS


# Unknown options are part of the question: people ask about `--no-cache`.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--terms",
    "--term",
    multiple=True,
    metavar="WORDS",
    help="Words that the docs are likely to use, in their language.",
)
@budget_option(Budgets().lookup)
@click.option(
    "--path", multiple=True, metavar="PATH", help="Search only this file or folder. Repeatable."
)
@click.option(
    "--kind",
    multiple=True,
    metavar="KIND",
    help=f"Search only one of: {', '.join(KINDS)}. Repeatable.",
)
@click.option("--explain", is_flag=True, help="Also show why each hit ranks where it does.")
@json_option
def lookup(
    query: tuple[str, ...],
    terms: tuple[str, ...],
    budget: int | None,
    path: tuple[str, ...],
    kind: tuple[str, ...],
    explain: bool,
    as_json: bool,
) -> int:
    """Show the sections that best answer QUERY.

    \b
      docmap lookup "打出来是歪的" --terms "打印 纸张 偏移"
      docmap lookup --no-cache
      docmap lookup -- --budget     (to ask about one of lookup's own options)
    """
    docs, question = open_docs(), " ".join(query)
    if explain:
        reply, explanation = docs.explained_lookup(question, terms, budget, path, kind)
        show(plain(reply) | {"explanation": explanation}, f"{reply.text}\n\n{explanation}", as_json)
    else:
        reply = docs.lookup(question, terms, budget, path, kind)
        show(reply, reply.text, as_json)
    return 0 if reply.hits else 1


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("ref")
@budget_option(Budgets().read)
@json_option
def read(ref: str, budget: int | None, as_json: bool) -> None:
    """Print a section's source, with its subsections.

    REF is PATH#ANCHOR, PATH:LINE, PATH:FIRST-LAST or PATH, from the root.
    """
    reading = open_docs().read(ref, budget)
    show(reading, reading.text, as_json)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("path", required=False)
@budget_option(Budgets().card)
@click.option("--page", type=int, default=1, metavar="N", help="Which page of a long card.")
@json_option
def card(path: str | None, budget: int | None, page: int, as_json: bool) -> None:
    """Show a file's summary and outline, or a folder's index."""
    docs = open_docs()
    shown = docs.card(path, budget, page)
    if as_json:
        say_json(plain(shown) | {"cards": docs.cards(path)})
    else:
        say(shown.text)
