"""What can be told about a repository from its files, without starting git."""

import os
import re


def repository_of(path: str) -> str | None:
    """The root of the worktree that holds an absolute path, which need not exist."""
    folder = os.path.normpath(path)
    if "\0" in folder or not os.path.isabs(folder):
        return None
    while not is_worktree(folder):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def is_worktree(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git")) and os.path.isfile(os.path.join(git_folder(folder), "HEAD"))


def ignores_case(root: str) -> bool:
    return os.path.lexists(os.path.join(root, ".GIT"))


def git_folder(root: str) -> str:
    """Where this worktree's HEAD and index are."""
    path = os.path.join(root, ".git")
    pointer = read_text(path)
    if pointer.startswith("gitdir:") and "\0" not in pointer:
        return os.path.normpath(os.path.join(root, pointer.removeprefix("gitdir:").strip()))
    return path


def common_folder(root: str) -> str:
    """Where the refs and config are that all worktrees of the repository share."""
    folder = git_folder(root)
    return os.path.normpath(os.path.join(folder, read_text(os.path.join(folder, "commondir")).strip()))


def main_worktree(root: str) -> str:
    """The one place that stands for all worktrees of a repository. For a bare one, that is its git folder.

    A `.git` file can name any repository, so it counts only if the repository names it in turn.
    """
    if not os.path.isfile(link := os.path.join(root, ".git")):
        return root
    folder, common = git_folder(root), os.path.realpath(common_folder(root).replace("\0", ""))
    back = os.path.join(folder, read_text(os.path.join(folder, "gitdir")).strip().replace("\0", ""))
    if os.path.dirname(os.path.realpath(folder)) != f"{common}/worktrees" or (
        os.path.realpath(back) != os.path.realpath(link)
    ):
        return root
    if submodule := re.search(r'(?m)^\s*worktree\s*=\s*"?(.+?)"?\s*$', read_text(f"{common}/config")):
        return os.path.normpath(os.path.join(common, submodule[1]))
    return common.removesuffix("/.git")


def current_branch(root: str) -> str:
    """The branch that is checked out, or HEAD if there is none."""
    head = read_text(os.path.join(git_folder(root), "HEAD")).strip()
    branch = head.removeprefix("ref: refs/heads/")
    return "HEAD" if branch in (head, ".invalid") else branch  # the reftable format leaves `.invalid` here


def is_merging(root: str) -> bool:
    """Whether a merge, cherry-pick or revert waits for its commit."""
    folder = git_folder(root)
    return any(os.path.exists(f"{folder}/{name}_HEAD") for name in ("MERGE", "CHERRY_PICK", "REVERT"))


def submodules(root: str, *, nested: bool = False) -> list[str]:
    """The submodules that are checked out."""
    names = re.findall(r'^\s*path\s*=\s*"?(.+?)"?\s*$', read_text(os.path.join(root, ".gitmodules")), re.MULTILINE)
    folders = (os.path.normpath(os.path.join(root, name)) for name in names)
    found = [each for each in folders if each.startswith(root + "/") and is_worktree(each) and not os.path.islink(each)]
    return found + [inner for folder in found if nested for inner in submodules(folder, nested=True)]


def read_text(path: str, limit: int = 1 << 20) -> str:
    """The start of a regular file, or nothing."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(limit))
    except OSError:
        return ""
