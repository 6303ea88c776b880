"""`export`."""

import json

import click

from docmap.cli.console import open_docs, say, warn
from docmap.config import MIN_TOKENS
from docmap.escaping import without_controls
from docmap.export.llms import llms_txt
from docmap.export.prefix import DEFAULT_RATIO, make_prefix
from docmap.safewrite import write_file
from docmap.tokens import count_tokens

_paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...")
_output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write to FILE, and not to stdout."
)


@click.group()
def export() -> None:
    """Write the map as llms.txt, or as a cacheable prompt prefix."""


@export.command("llms.txt")
@_paths_argument
@click.option("--base-url", default="", metavar="URL", help="Where the docs' files are published.")
@_output_option
def llms(paths: tuple[str, ...], base_url: str, output: str | None) -> None:
    """List the docs (or those under PATH) in the llms.txt format."""
    _deliver(llms_txt(open_docs(), paths, base_url).rstrip("\n"), output)


@export.command()
@_paths_argument
@click.option(
    "--budget",
    type=click.IntRange(MIN_TOKENS),
    metavar="TOKENS",
    help="The most to write. It always wins.",
)
@click.option(
    "--ratio",
    type=click.FloatRange(1, 1000),
    metavar="N",
    help=f"Compress N times (without a budget: {DEFAULT_RATIO}).",
)
@click.option(
    "--tier",
    type=click.IntRange(1),
    metavar="TOKENS",
    help="The size from which your model caches reliably.",
)
@click.option("--json", "as_json", is_flag=True, help="Write content blocks with cache_control.")
@_output_option
def prefix(
    paths: tuple[str, ...],
    budget: int | None,
    ratio: float | None,
    tier: int | None,
    as_json: bool,
    output: str | None,
) -> None:
    """Compress the docs (or those under PATH) into a byte-stable prompt prefix."""
    made = make_prefix(open_docs(), paths, budget, ratio, tier)
    _deliver(
        json.dumps(made.content_blocks, ensure_ascii=False, indent=2) if as_json else made.text,
        output,
    )
    sizes = (
        f"{count_tokens(made.cached):,} tokens cached and {count_tokens(made.volatile):,} volatile,"
        f" from {made.source_tokens:,}"
    )
    for note in [*made.notes, sizes]:
        warn(note)


def _deliver(text: str, output: str | None) -> None:
    if output:
        write_file(output, f"{without_controls(text)}\n".encode())
    else:
        say(without_controls(text))
