"""What an agent's own config changes in what it loads."""

import contextlib
import glob
import os
from collections.abc import Sequence
from typing import Any

from docmap.errors import DocmapError
from docmap.hosts import jsonc
from docmap.hosts.host import Host, Load, is_in_a_home, split_home
from docmap.textfile import decode_exactly, read_bytes


def configured(host: Host, root: str, with_home: bool) -> Host:
    options = host.options
    files = [file for file in options.files if with_home or not is_in_a_home(file)]
    configs = [_read(os.path.join(*split_home(host, root, file))) for file in files]

    def value(keys: Sequence[str]) -> Any:
        return next(filter(None, (_at(config, keys) for config in reversed(configs))), None)

    def texts(keys: Sequence[str]) -> list[str]:
        found = value(keys)
        return [one for one in (found if isinstance(found, list) else [found]) if _is_text(one)]

    loads = list(host.loads)
    nesting = [load for load in loads if load.nests]
    for name in texts(options.more_names):
        # A bare name is one more for the agent's own file; anything else is a pattern.
        is_name = "/" not in name and not glob.has_magic(name)
        if name not in (load.glob for load in loads):
            loads.append(nesting[0]._replace(glob=name) if is_name else Load(name))
    for name in texts(options.fallback_names):
        hiders = [load.glob for load in loads if load.nests]
        loads.append(Load(glob.escape(name), unless=hiders, nests=True))
    limit = value(options.byte_limit)
    return host._replace(
        loads=loads,
        excludes=texts(options.excludes),
        byte_limit=limit if isinstance(limit, int) else host.byte_limit,
    )


def _read(file: str) -> Any:
    """A config that cannot be read is the agent's to complain about."""
    with contextlib.suppress(DocmapError, ValueError, RecursionError):
        text = decode_exactly(read_bytes(file), errors="replace").text
        if file.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        return jsonc.loads(text)
    return None


def _at(config: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config if keys else None


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and value != ""
