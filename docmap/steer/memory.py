"""What the hooks remember of a conversation: in small files, since several may run at once."""

import contextlib
import os
import re
import time
from hashlib import sha256

_KEPT_FOR = 7 * 24 * 3600  # seconds since its last event
_KEPT_PROMPT = 4000  # characters
_FILE_NAME = r"[^\s/\\'\"`@(（，。：:,]+\.\w+|\b[A-Z_]{5,}\b"


class Memory:
    def __init__(self, index_folder: str, conversation: str, subagent: str) -> None:
        self._all = os.path.join(index_folder, "conversations")
        self._folder = os.path.join(self._all, _name(conversation))
        self._subagent = subagent
        if not os.path.isdir(self._folder):
            os.makedirs(self._folder, exist_ok=True)
            self._forget_old_ones()

    def is_first(self, fact: str) -> bool:
        """True once for each fact. A subagent has its own context, and so its own facts."""
        try:
            open(self._marker(fact), "x").close()
        except FileExistsError:
            return False
        return True

    def knows(self, fact: str) -> bool:
        return os.path.exists(self._marker(fact))

    def hear(self, prompt: str) -> None:
        """It keeps the last prompt, and all that any prompt may have meant as a file's name."""
        names = re.findall(_FILE_NAME, prompt) if len(prompt) < 10 * _KEPT_PROMPT else []
        self._write("names", "a", "".join(f"{name}\n" for name in dict.fromkeys(names)))
        if not self._subagent:
            self._write("prompt", "w", prompt[:_KEPT_PROMPT])

    @property
    def last_prompt(self) -> str:
        return self._read("prompt")

    def was_named(self, path: str) -> bool:
        """Chinese sets no space around a name, so it may stand within a longer word."""
        name, names = path.rpartition("/")[2], self._read("names")
        stem = name.partition(".")[0]
        last_word = re.escape(name.split()[-1])
        is_named = re.search(rf"(?i)(?<![a-z0-9_-]){last_word}(?![a-z0-9])", names)
        return bool(is_named) or (stem.isupper() and stem in names.split("\n"))

    def _marker(self, fact: str) -> str:
        return os.path.join(self._folder, _name(f"{self._subagent} {fact}"))

    def _write(self, name: str, mode: str, text: str) -> None:
        with open(
            os.path.join(self._folder, name), mode, encoding="utf-8", errors="replace"
        ) as file:
            file.write(text)
        os.utime(self._folder)

    def _read(self, name: str) -> str:
        path = os.path.join(self._folder, name)
        with contextlib.suppress(FileNotFoundError), open(path, encoding="utf-8") as file:
            return file.read()
        return ""

    def _forget_old_ones(self) -> None:
        for entry in os.scandir(self._all):
            if entry.stat().st_mtime < time.time() - _KEPT_FOR:
                import shutil

                shutil.rmtree(entry.path, ignore_errors=True)


def _name(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:24]
