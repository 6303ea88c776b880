"""What the two hooks decide."""

import os

from docmap.api import DocMap
from docmap.filenames import folders_to
from docmap.hosts.roots import hook_root
from docmap.index.locations import INDEX_FOLDER
from docmap.scan.kinds import is_for_agents
from docmap.steer.events import Event
from docmap.steer.memory import Memory
from docmap.steer.texts import card_text, pointers_text

_LONGEST_PROMPT = 8000  # characters, once a pasted log is cut down to its errors


def on_prompt(event: Event, root: str | None) -> str:
    """Pointers to the sections that clearly speak to it, and that were not given before."""
    from docmap.lookup.pasted import essence

    if (opened := _open(event, root)) is None:
        return ""
    docs, memory = opened
    if event.prompt.startswith(("<", "!")):  # the agent's own notice, or a shell command
        return ""
    memory.hear(event.prompt)
    hits = docs.pointers(essence(event.prompt)[:_LONGEST_PROMPT])
    # What follows a pointer that was given already is only its runner-up.
    if not hits or memory.knows(hits[0].ref):
        return ""
    text, shown = pointers_text([hit for hit in hits if not memory.knows(hit.ref)])
    are_new = [memory.is_first(hit.ref) for hit in shown]  # an agent may run the hook twice
    return text if all(are_new) else ""


def on_whole_reads(event: Event, files: list[str], root: str | None) -> str:
    """The cards of the long docs among them, the first time that each is asked for."""
    if (opened := _open(event, root)) is None:
        return ""
    docs, memory = opened
    cards = []
    for path in filter(None, map(docs.mapped_path, files)):
        outline = docs.outline(path)
        is_long = outline.asset.tokens > docs.config.budgets.whole_read
        is_skill = any(docs.mapped_path(f"{folder}SKILL.md") for folder in folders_to(path))
        is_needed_whole = (
            outline.asset.kind != "doc" or is_skill or is_for_agents(path) or memory.was_named(path)
        )
        if is_long and not is_needed_whole and memory.is_first(f"read {path}"):
            prompt = memory.last_prompt
            hits = docs.lookup(prompt, path=path).hits if prompt else []
            cards.append(card_text(outline, hits, docs.config.budgets.card))
    return "\n\n".join(cards)


def _open(event: Event, root: str | None) -> tuple[DocMap, Memory] | None:
    """Only where the repo has an index of its own already, beside which to keep the memory."""
    if not root and os.path.isdir(event.folder):
        os.chdir(event.folder)
    docs = DocMap(root or hook_root())
    folder = os.path.join(docs.root, INDEX_FOLDER)
    is_worktree = os.path.isfile(os.path.join(docs.root, ".git"))  # a sibling may have one to copy
    if not (os.path.isdir(folder) or is_worktree) or (ready := docs.if_indexed()) is None:
        return None
    if docs.index_location != folder:
        return None
    return ready, Memory(folder, event.conversation, event.subagent)
