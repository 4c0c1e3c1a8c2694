"""Chooses the folders whose untracked files a checkpoint leaves out, when there are too many to follow."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping


def crowded(root: str, counts: Mapping[str, int], room: int) -> set[str]:
    """`counts` has the files directly in each folder. Those in the smallest trees stay: most are a person's."""
    totals = Counter[str]()
    for folder, count in counts.items():
        totals.update(dict.fromkeys(_way_down(root, folder), count))

    def rank(folder: str) -> tuple[list[int], str]:
        return [*(totals[each] for each in _way_down(root, folder)), counts[folder]], folder

    left_out = set()
    for folder in sorted(counts, key=rank):
        if counts[folder] > room:
            left_out.add(folder)
        else:
            room -= counts[folder]
    return left_out


def summary(root: str, folders: Collection[str]) -> list[str]:
    """One name for all that lie in the same folder of the project's top level."""
    groups = defaultdict(list)
    for folder in folders:
        groups[next(_way_down(root, folder), root)].append(folder)
    return [f"{os.path.commonpath(group)}/*" for group in groups.values()]


def _way_down(root: str, folder: str) -> Iterator[str]:
    for name in filter(None, folder[len(root) :].split("/")):
        yield (root := f"{root}/{name}")
