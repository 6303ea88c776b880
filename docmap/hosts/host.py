"""The records that describe an agent.

A path is relative to the root, or starts with `~` for the user's home or `$` for the agent's.
"""

import os
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple


class Load(NamedTuple):
    """Files that an agent sends with every request."""

    glob: str
    # The front matter's key that limits a rule to some files; empty if these are no rules.
    scope: Literal["", "paths", "globs", "applyTo"] = ""
    unless: Sequence[str] = ()  # files beside it that hide it
    imports: int = 0  # how many `@file` hops are followed
    nests: bool = False  # each folder on the way to where the agent works may have one too
    verified: bool = True  # false where we have the rule at second hand; it never fails a check


class Options(NamedTuple):
    """Where an agent's own config changes what it loads. Each option is given by its keys."""

    files: Sequence[str] = ()  # a later one overrules an earlier
    more_names: Sequence[str] = ()
    fallback_names: Sequence[str] = ()
    excludes: Sequence[str] = ()
    byte_limit: Sequence[str] = ()


class Setting(NamedTuple):
    """A value to put into one of an agent's config files."""

    file: str
    keys: Sequence[str]  # none for a whole file, whose value names one of docmap's plugins
    value: Any  # a list stands for its items, which join any that are there


class Compaction(NamedTuple):
    """How the user can change when an agent summarises its context."""

    setting: str = ""  # what to add where; it may hold {trigger}, {kept} and {ratio} of the window
    lowest_trigger: int = 0  # in tokens
    can_set_tail: bool = False  # whether the amount of recent history to keep can be set too


class Host(NamedTuple):
    key: str
    name: str
    home: str  # the agent's own folder
    signs: Sequence[str]  # that a repo uses it
    loads: Sequence[Load]  # in the order sent
    skills: Sequence[Load] = ()  # and all else of which only a name and a description are sent
    description_limit: int | None = 1024  # characters of a skill's description that are sent
    home_variable: str = ""  # the environment variable that moves the agent's folder
    home_in_variable: str = ""  # the folder's name, if that variable names the one above it
    options: Options = Options()
    takes_jsonc: bool = False  # its config may be named `.jsonc`
    excludes: Sequence[str] = ()  # patterns of absolute paths that it does not load
    mcp: Sequence[Setting] = ()
    hook: Sequence[Setting] = ()  # that runs when it finishes
    prompt_hook: Sequence[Setting] = ()
    read_hook: Sequence[Setting] = ()
    user_config: str = ""  # where MCP can only be set up outside the repo: what to add
    user_plugin: str = ""  # and what to add for each plugin, by its {id} and {path}
    import_into: str = ""  # the file whose `@import` can bring in the shell
    needs_own_file: bool = False  # its older versions do not fall back on AGENTS.md
    byte_limit: int | None = None
    drops_first_files: bool = False  # past that limit; otherwise it cuts off the end
    largest_file: int | None = None  # bytes; a larger one is skipped
    # How far above the root it looks for the files that nest:
    parents: Literal["none", "repository", "all"] = "repository"
    strips_comments: bool = False
    merges_equal_files: bool = False  # within one folder
    skills_need_metadata: bool = False
    approval: str = ""  # what the user must still grant, which `init` never does
    project_variable: str = ""  # the environment variable that names the project to a hook
    log_folders: Sequence[str] = ()  # under the agent's own folder
    compaction: Compaction = Compaction()


def agent_home(host: Host) -> str:
    if moved := os.environ.get(host.home_variable):
        return os.path.normpath(os.path.join(os.path.expanduser(moved), host.home_in_variable))
    return os.path.expanduser(host.home)


def is_in_a_home(path: str) -> bool:
    return path.startswith(("$", "~"))


def split_home(host: Host, root: str, path: str) -> tuple[str, str]:
    """The folder that a path in these records starts from, and the rest of it."""
    if not is_in_a_home(path):
        return root, path
    return agent_home(host) if path[0] == "$" else os.path.expanduser("~"), path[2:]
