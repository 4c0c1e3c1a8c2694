"""The expression of `find`, parsed and tried on one path."""

import math
import os
import re
import stat
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.patterns import compile_glob, compile_regex
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.tables import listed

RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTERS = ("-print", "-print0", "-printf", "-ls", "-fprint")
ACTIONS = (*RUNNERS, *_PRINTERS, "-delete")
_SWITCHES = ("-depth", "-d", "-xdev", "-mount", "-follow", "-noleaf", "-daystart", "-true", "-ignore_readdir_race")
_UNITS = {"c": 1, "w": 2, "b": 512, "": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}


@dataclass
class Visit:
    word: str
    path: str
    is_dir: bool
    actions: list["Node"] = field(default_factory=list)  # those that would be taken, or might
    pruned: bool = False
    supposed: str | None = None  # for no real path, but any whose name fits just this pattern


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    words: tuple[str, ...] = ()
    children: tuple["Node", ...] = ()


class Expression:
    def __init__(self, job: Job, words: Sequence[str], extended: bool) -> None:
        self._job, self._rest = job, list(reversed(words))
        self.primaries: list[Node] = []
        self.root = self._any()
        while self._rest:  # after a stray parenthesis
            self._rest.pop()
            self.root = Node("-a", children=(self.root, self._any()))
        if not self.named(*ACTIONS):
            self.primaries.append(Node("-print"))
            self.root = Node("-a", children=(self.root, self.primaries[-1]))
        self._extended = extended or any("extended" in each or "egrep" in each for each in self.values("-regextype"))
        self.emptied: set[str] = set()  # paths that `-delete` has taken so far

    def named(self, *names: str) -> list[Node]:
        return [node for node in self.primaries if node.name in names]

    def values(self, *names: str) -> list[str]:
        return [word for node in self.named(*names) for word in node.words]

    def acts_on(self, pattern: str, is_dir: bool) -> bool:
        """Whether an action may be taken on a path whose name fits this one of the patterns, or none if it is empty."""
        visit = Visit("", "", is_dir, supposed=pattern)
        self.evaluate(self.root, visit)
        return bool(visit.actions)

    def takes_all(self) -> bool:
        """Whether it leaves no file out."""
        tests = {node.name for node in self.primaries} - {*ACTIONS, *_SWITCHES, "-mindepth"}
        return tests <= {"-maxdepth"} or (tests == {"-type"} and self.values("-type") == ["f"])

    def _take(self, *words: str) -> bool:
        found = bool(self._rest) and self._rest[-1] in words
        if found:
            self._rest.pop()
        return found

    def _any(self) -> Node:
        children = [self._all()]
        while self._take("-o", "-or", ","):
            children.append(self._all())
        return Node("-o", children=tuple(children))

    def _all(self) -> Node:
        children = []
        while self._rest and self._rest[-1] not in ("-o", "-or", ",", ")"):
            if not self._take("-a", "-and"):
                children.append(self._one())
        return Node("-a", children=tuple(children))

    def _one(self) -> Node:
        if self._take("!", "-not"):
            return Node("!", children=(self._one(),)) if self._rest else Node("-true")
        if self._take("("):
            inner = self._any()
            self._take(")")
            return inner
        name = self._rest.pop()
        words: list[str] = []
        if name in RUNNERS:
            while self._rest and words[-1:] != [";"] and words[-2:] != ["{}", "+"]:
                words.append(self._rest.pop())
        elif name not in (*_SWITCHES, *listed("programs.find_bare")) and name.startswith("-") and self._rest:
            words.append(self._rest.pop())
        self.primaries.append(Node(name, tuple(words)))
        return self.primaries[-1]

    def evaluate(self, node: Node, visit: Visit, sure: bool = True) -> bool | None:
        """None where we cannot tell. What follows such a test is taken to happen."""
        if node.name == "!":
            result = self.evaluate(node.children[0], visit, sure)
            return None if result is None else not result
        if node.name in ("-a", "-o"):
            decisive, certain = node.name == "-o", True
            for child in node.children:
                result = self.evaluate(child, visit, sure and certain)
                if result is decisive:
                    return decisive
                certain &= result is not None
            return not decisive if certain else None
        if node.name in (*ACTIONS, "-quit"):
            visit.actions.append(node)
            return None if node.name in RUNNERS and node.words[-1:] != ("+",) else True
        if node.name == "-prune":
            visit.pruned |= sure
        if node.name in (*_SWITCHES, "-prune", "-maxdepth", "-mindepth", "-regextype"):
            return True
        value = "".join(node.words)
        if not is_known(value):
            return None
        if visit.supposed is None:
            return self._test(node.name, value, visit)
        if node.name in ("-name", "-iname"):
            return value == visit.supposed
        return visit.is_dir if (node.name, value) == ("-type", "d") else None

    def _test(self, name: str, value: str, visit: Visit) -> bool | None:
        disk = self._job.disk
        match name:
            case "-name" | "-iname":
                return bool(compile_glob(value, name == "-iname").fullmatch(os.path.basename(visit.word.rstrip("/"))))
            case "-path" | "-ipath" | "-wholename" | "-iwholename":
                return bool(compile_glob(value, name[1] == "i").fullmatch(visit.word))
            case "-regex" | "-iregex":
                regex = compile_regex(value, self._extended, name == "-iregex")
                return bool(regex.fullmatch(visit.word)) if regex else None
            case "-false":
                return False
            case "-empty" if visit.is_dir:
                return all(os.path.join(visit.path, each) in self.emptied for each in disk.names(visit.path))
        status = disk.stat(visit.path)
        if name == "-type":
            kind = "d" if visit.is_dir else stat.filemode(status.st_mode)[0] if status else "-"
            return kind.replace("-", "f") in value.split(",")
        return self._measure(name, value, status) if status else None

    def _measure(self, name: str, value: str, status: os.stat_result) -> bool | None:
        if name == "-empty":
            return stat.S_ISREG(status.st_mode) and not status.st_size
        if name == "-newer":
            other = self._job.disk.stat(self._job.path(value))
            return status.st_mtime > other.st_mtime if other else None
        if not (number := re.fullmatch(r"([-+]?)(\d{1,18})([cwbkMG]?)", value)):
            return None
        compare: Callable[[int], bool] = {"+": int(number[2]).__lt__, "-": int(number[2]).__gt__}.get(
            number[1], int(number[2]).__eq__
        )
        if name == "-size":
            return compare(math.ceil(status.st_size / _UNITS[number[3]]))
        if age := re.fullmatch(r"-([mac])(time|min)", name):
            seconds = time.time() - getattr(status, f"st_{age[1]}time")
            return compare(int(seconds // (86400 if age[2] == "time" else 60)))
        return None
