"""Which agents a repo uses, and what each needs from `init` and from the user."""

import json
import os
from collections.abc import Iterator

from docmap.hosts.host import Host
from docmap.hosts.table import HOSTS
from docmap.wiring.edits import Edit, Purpose, setting_edit


def detect(root: str) -> list[Host]:
    return [host for host in HOSTS if _signs_of(host, root)]


def _signs_of(host: Host, root: str) -> list[str]:
    return [sign for sign in host.signs if os.path.lexists(os.path.join(root, sign))]


def readers_of(file: str) -> list[Host]:
    return [host for host in HOSTS if any(load.glob == file for load in host.loads)]


def config_edits(host: Host, root: str, hook: bool, steer: bool) -> Iterator[Edit]:
    wanted = {Purpose.SERVER: host.mcp}
    if hook:
        wanted[Purpose.HOOK] = host.hook
    if steer:  # one plugin serves as both hooks
        wanted[Purpose.PROMPT_HOOK if host.read_hook else Purpose.STEERING] = host.prompt_hook
        wanted[Purpose.READ_HOOK] = host.read_hook
    for purpose, settings in wanted.items():
        for setting in settings:
            if host.takes_jsonc and os.path.exists(os.path.join(root, f"{setting.file}c")):
                setting = setting._replace(file=f"{setting.file}c")
            is_version = isinstance(setting.value, int)
            yield setting_edit(setting, Purpose.HOOKS_VERSION if is_version else purpose)


def files_of_others(leaving: list[Host], root: str) -> set[str]:
    """Two agents may share a file. It stays while the repo shows some other sign of either."""
    files = set()
    for host in (host for host in HOSTS if host not in leaving):
        own = {edit.file for edit in config_edits(host, root, hook=True, steer=True)}
        signs = _signs_of(host, root)
        files |= {file for file in own if any(not file.startswith(sign) for sign in signs)}
    return files


def notes_for(host: Host, root: str, hook: bool, steer: bool) -> Iterator[str]:
    if host.user_config:
        plugins = [edit.file for edit in config_edits(host, root, hook, steer)]
        yield host.user_config + "".join(_plugin_entry(host, root, file) for file in plugins)
    if host.approval:
        yield f"Left for you to approve in {host.name}: {host.approval}"
    if hook and not host.hook:
        yield f"{host.name} has no finish hook that a repo can set. Run `docmap watch` instead."
    if steer and not host.prompt_hook:
        yield f"{host.name} has no hooks that a repo can set, so it is not steered."


def no_agent_note(readers: list[Host]) -> str:
    keys = ", ".join(host.key for host in HOSTS if host.mcp or host.user_config)
    seen = "These agents read the shell as it is, and can run `docmap lookup`. " * bool(readers)
    return (
        f"{seen}The repo does not show which agent you use, so no MCP server or hook was set up."
        f" For those, name yours with --agent: {keys}."
    )


def _plugin_entry(host: Host, root: str, file: str) -> str:
    name = f"{os.path.basename(file).partition('.')[0]}-{os.path.basename(root)}"
    quoted = (json.dumps(text, ensure_ascii=False) for text in (name, os.path.join(root, file)))
    return host.user_plugin.format(**dict(zip(("id", "path"), quoted, strict=True)))
