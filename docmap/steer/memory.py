"""What the hooks remember of a conversation: in small files, since several may run at once."""

import contextlib
import os
import re
import time

from docmap.index.records import digest

_KEPT_FOR = 7 * 24 * 3600  # seconds since its last event
_KEPT_END = 3000  # characters
_MERE_ASSENT = 16  # bytes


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
        """Of a long one, what stands around the pasted part is what the user wrote."""
        if len(prompt) > 2 * _KEPT_END:
            prompt = f"{prompt[:_KEPT_END]}\n{prompt[-_KEPT_END:]}"
        self._write("prompts", "a", f"{prompt}\n")
        # After "yes, go on", the task is still that of the prompt before.
        if not self._subagent and (len(prompt.encode()) > _MERE_ASSENT or not self.last_prompt):
            self._write("prompt", "w", prompt)

    @property
    def last_prompt(self) -> str:
        return self._read("prompt")

    def was_named(self, path: str) -> bool:
        """By its name or a glob; or without its ending, unless that leaves an everyday word."""
        folder, slash, name = path.rpartition("/")
        stem = name.rpartition(".")[0]
        is_everyday = re.fullmatch("[A-Z]?[a-z]*", stem) is not None
        spellings = [name, folder + slash + stem if is_everyday else stem, f"{folder}{slash}*"]
        if not folder:
            spellings = [name] if is_everyday else [name, stem]
        either = "|".join(map(re.escape, spellings))
        return bool(
            re.search(f"(?i)(?<![a-z0-9_-])({either})(?![a-z0-9_-])", self._read("prompts"))
        )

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
    return digest(text.encode(errors="replace"))
