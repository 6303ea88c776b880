"""Which folder to map when an agent starts docmap, and no person has said which."""

import os
from itertools import islice

from docmap.config import CONFIG_FILE, find_root
from docmap.errors import DocmapError
from docmap.filenames import folders_up_from, resolve_inside
from docmap.git import git, repository_top
from docmap.hosts.table import HOSTS

_FOLDERS_SEARCHED = 2000  # for repositories, under a folder that is not one


def server_root() -> str:
    """The folder that the server was started in, if that is a project; else the agent's project."""
    here, project = _current_root(), _project_root()
    if here and project and not _is_marked(here):
        return _checked(project)
    return _checked(here or project)


def hook_root() -> str:
    """The project that the agent works on, wherever its shell has gone since."""
    here, project = _current_root(), _project_root()
    if here and project:
        return _checked(_in_worktree(project, here) or project)
    return _checked(here or project)


def _current_root() -> str | None:
    try:
        return find_root(os.getcwd())
    except FileNotFoundError:  # the current folder was deleted
        return None


def _project_root() -> str | None:
    named = [os.environ.get(host.project_variable, "") for host in HOSTS]
    return next((find_root(os.path.realpath(path)) for path in named if os.path.isdir(path)), None)


def _in_worktree(project: str, here: str) -> str | None:
    """The project's place in another worktree of its repository, if the agent has moved to one."""
    main, current = repository_top(project), repository_top(here)
    if not main or not current or main == current:
        return None
    shared = _shared_git_folder(main)
    if shared is None or shared != _shared_git_folder(current):
        return None
    return os.path.normpath(os.path.join(current, resolve_inside(main, project) or ""))


def _shared_git_folder(top: str) -> str | None:
    answer = git(top, "rev-parse", "--git-common-dir")
    return answer and os.path.realpath(os.path.join(top, answer.rstrip("\n")))


def _is_marked(root: str) -> bool:
    return any(os.path.lexists(os.path.join(root, mark)) for mark in (CONFIG_FILE, ".git"))


def _checked(root: str | None) -> str:
    """Refuses a root that would put unrelated private files before the agent."""
    fix = f"Start docmap in a repo or name one with -C; or, to map it anyway, add a {CONFIG_FILE}."
    if root is None:
        raise DocmapError("the current folder is gone. Name the repo with -C.")
    if os.path.lexists(os.path.join(root, CONFIG_FILE)):
        return root
    if root in folders_up_from(os.path.realpath(os.path.expanduser("~"))):
        raise DocmapError(f"{root} is or holds a home folder, so it is not mapped. {fix}")
    if not _is_marked(root) and _holds_a_repository(root):
        raise DocmapError(f"{root} is a folder of repos, so it is not mapped. {fix}")
    return root


def _holds_a_repository(root: str) -> bool:
    """Breadth first, since repositories lie near the top and one large tree must not hide them."""
    folders = [root]
    for folder in islice(folders, _FOLDERS_SEARCHED):
        _, subfolders, files = next(os.walk(folder), ("", [], []))
        if ".git" in subfolders or ".git" in files:
            return True
        folders += [os.path.join(folder, name) for name in subfolders]
    return False
