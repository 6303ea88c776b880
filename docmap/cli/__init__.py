"""The command line. A command's module is imported only when it runs, to start quickly."""

import contextlib
import gc
import os
import sys
from importlib import import_module

import click

from docmap.cli.console import prepare_streams, warn
from docmap.errors import DocmapError, did_you_mean
from docmap.version import __version__

_MODULES = {
    "build": "building",
    "lookup": "asking",
    "read": "asking",
    "card": "asking",
    "gate": "gating",
    "check": "gating",
    "watch": "building",
    "init": "agents",
    "mcp": "agents",
    "hook": "agents",
    "floor": "floors",
    "slim": "floors",
    "export": "exporting",
    "cost": "costing",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _MODULES:
            raise DocmapError(
                f"there is no command {cmd_name!r}. {did_you_mean(cmd_name, _MODULES)}"
            )
        command: click.Command = getattr(
            import_module(f"docmap.cli.{_MODULES[cmd_name]}"), cmd_name
        )
        return command


@click.group(cls=_LazyGroup)
@click.option(
    "-C",
    "root",
    metavar="DIR",
    help="Use DIR as the root, and not the nearest folder with docmap.yaml or .git.",
)
@click.version_option(__version__, prog_name="docmap")
def cli(root: str | None) -> None:
    """Map a repo's docs, so that a coding agent finds the right section in 400 tokens.

    Start with `docmap build`, then `docmap lookup "a question"`.

    Exit status: 0 done; 1 no match, or a failed gate or check; 2 an error.
    """


def run(arguments: list[str] | None = None) -> int:
    prepare_streams()
    try:
        return cli.main(arguments, "docmap", standalone_mode=False, windows_expand_args=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        warn(
            f"{error.format_message()} See: {error.ctx.command_path if error.ctx else 'docmap'}"
            " --help"
        )
    except DocmapError as error:
        warn(str(error))
    except OSError as error:
        warn(f"{error.filename or 'error'}: {error.strerror or error}")
    except click.Abort:
        return 130
    return 2


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # Chinese arguments and file names would be garbled
        command = [sys.executable, "-P", "-m", "docmap", *sys.argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
    # A lookup is over in milliseconds. Collecting garbage on the way, and taking the interpreter
    # apart at the end, would add a fifth to that.
    gc.set_threshold(100_000)
    status = run()
    with contextlib.suppress(OSError):
        sys.stderr.flush()
        sys.stdout.flush()
    os._exit(status)
