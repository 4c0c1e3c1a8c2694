"""The one place that knows mvdan/sh: runs `shfmt --to-json` and turns its answer into our tree."""

import json
import re
import subprocess
import time
from functools import cache
from typing import Any

from amygdala_core.effects import limits
from amygdala_core.effects.files.text import to_stream, unescape
from amygdala_core.effects.shell.syntax import tree
from amygdala_core.effects.shell.syntax.plain import parse_plain
from amygdala_core.model.errors import AmygdalaError

Node = dict[str, Any]

_REPAIRS = 12
_ALL_ARGUMENTS: tree.Word = (tree.Parameter("@", "$@", quoted=True),)


def parse(source: str, deadline: float) -> tree.Script:
    """After a syntax error, the complete lines before it, which bash would run."""
    if len(source) > limits.CHARACTERS:
        raise limits.Unreadable(f"is longer than {limits.CHARACTERS:,} characters")
    source = to_stream(source)
    plain = parse_plain(source)
    return parse_fully(source, deadline) if plain is None else plain


def parse_fully(source: str, deadline: float) -> tree.Script:
    data, dialect = source.encode(errors="replace"), "bash"
    for _ in range(_REPAIRS):
        done = _shfmt(data, dialect, deadline)
        if done.returncode == 0:
            return _Converter(data).script(json.loads(done.stdout).get("Stmts"))
        error = done.stderr.decode(errors="replace")
        line = re.search(r"(\d+):\d+: ", error)
        if not line:
            raise limits.Unreadable("is more than the shell parser can take")
        if heredoc := re.search(r"unclosed here-document [`'\"](.*)[`'\"]", error):
            data += f"\n{heredoc[1]}\n".encode()  # bash only warns
        elif "zsh" in error and dialect == "bash":
            dialect = "zsh"
        else:
            data = b"\n".join(data.split(b"\n")[: int(line[1]) - 1])
    raise limits.Unreadable(f"has more than {_REPAIRS} syntax errors")


@cache
def _binary() -> str:
    """The shfmt that was installed with us. One on PATH may speak another version of the JSON."""
    from importlib import metadata

    try:
        files = metadata.files("shfmt-py") or []
    except metadata.PackageNotFoundError:
        files = []
    for file in files:
        if file.name == "shfmt":
            return str(file.locate())
    raise AmygdalaError("config", "the shell parser is missing: install the package shfmt-py")


def _shfmt(data: bytes, dialect: str, deadline: float) -> subprocess.CompletedProcess[bytes]:
    argv = [_binary(), "-ln", dialect, "--to-json"]
    try:
        return subprocess.run(argv, input=data, capture_output=True, cwd="/", timeout=deadline - time.monotonic())
    except subprocess.TimeoutExpired:
        raise limits.Unreadable("takes longer to parse than the time limit allows") from None
    except OSError as error:
        raise AmygdalaError("config", f"cannot start the shell parser {argv[0]}: {error.strerror}") from error


class _Converter:
    def __init__(self, data: bytes) -> None:
        self._data = data

    def script(self, nodes: list[Node] | None) -> tree.Script:
        return tuple(self._statement(node) for node in nodes or ())

    def _source(self, node: Node | None) -> str:
        return self._data[node["Pos"]["Offset"] : node["End"]["Offset"]].decode(errors="replace") if node else ""

    def _statement(self, node: Node) -> tree.Statement:
        return tree.Statement(
            self._command(node["Cmd"]) if "Cmd" in node else tree.Simple(),
            tuple(map(self._redirection, node.get("Redirs", ()))),
            node.get("Negated", False),
            node.get("Background", False),
        )

    def _command(self, node: Node) -> tree.Command:
        match node["Type"]:
            case "CallExpr":
                return tree.Simple(self._words(node.get("Args")), tuple(map(self._assignment, node.get("Assigns", ()))))
            case "BinaryCmd":
                return self._list(node)
            case "Block" | "Subshell":
                return tree.Group(self.script(node.get("Stmts")), node["Type"] == "Subshell")
            case "IfClause":
                return self._if(node)
            case "WhileClause":
                return tree.While(self.script(node.get("Cond")), self.script(node.get("Do")), node.get("Until", False))
            case "ForClause":
                return self._for(node["Loop"], self.script(node.get("Do")))
            case "CaseClause":
                items = node.get("Items", ())
                branches = tuple((self._words(item["Patterns"]), self.script(item.get("Stmts"))) for item in items)
                return tree.Case(self._word(node["Word"]), branches)
            case "FuncDecl":
                return tree.Function(node.get("Name", {}).get("Value", ""), self._statement(node["Body"]))
            case "DeclClause":
                arguments = node.get("Args", ())
                words = self._words([each.get("Value") or each["Name"] for each in arguments if each.get("Naked")])
                assignments = tuple(self._assignment(each) for each in arguments if not each.get("Naked"))
                return tree.Declaration(node["Variant"]["Value"], words, assignments)
            case "TestClause":
                return tree.Condition("(", (self._condition(node["X"]),))
            case "ArithmCmd":
                return tree.Arithmetic(self._source(node.get("X")))
            case "LetClause":
                return tree.Arithmetic(",".join(self._source(each).strip("\"'") for each in node["Exprs"]))
        return tree.Group(self.script([node["Stmt"]] if "Stmt" in node else []))  # time, coproc

    def _list(self, node: Node) -> tree.Command:
        operators = ("&&", "||") if node["Op"] in ("&&", "||") else ("|", "|&")
        rest = []
        while True:
            rest.append((node["Op"], self._statement(node["Y"])))
            left = node["X"]
            node = left.get("Cmd", {})
            if node.get("Type") != "BinaryCmd" or node["Op"] not in operators or left.get("Negated"):
                break
        rest.reverse()
        if "&&" in operators:
            return tree.Chain(self._statement(left), tuple(rest))
        return tree.Pipeline((self._statement(left), *(stage for _, stage in rest)))

    def _if(self, node: Node) -> tree.Command:
        then = self.script(node.get("Then"))
        if "Cond" not in node:
            return tree.Group(then)
        otherwise = (tree.Statement(self._if(node["Else"])),) if "Else" in node else ()
        return tree.If(self.script(node["Cond"]), then, otherwise)

    def _for(self, loop: Node, body: tree.Script) -> tree.Command:
        if loop["Type"] == "WordIter":
            items = self._words(loop.get("Items")) if "InPos" in loop else (_ALL_ARGUMENTS,)
            return tree.For(loop["Name"]["Value"], items, body)
        start, condition, step = (
            tree.Statement(tree.Arithmetic(self._source(loop.get(key)) or "1")) for key in ("Init", "Cond", "Post")
        )
        return tree.Group((start, tree.Statement(tree.While((condition,), (*body, step)))))

    def _condition(self, node: Node) -> tree.Condition | tree.Word:
        if node["Type"] == "Word":
            return self._word(node)
        return tree.Condition(node.get("Op", "("), tuple(self._condition(node[key]) for key in "XY" if key in node))

    def _assignment(self, node: Node) -> tree.Assignment:
        items = self._words([each.get("Value") for each in node["Array"].get("Elems", ())]) if "Array" in node else None
        value, index = self._word(node.get("Value")), self._source(node.get("Index"))
        return tree.Assignment(node["Name"]["Value"], value, items, node.get("Append", False), index)

    def _redirection(self, node: Node) -> tree.Redirection:
        operator, descriptor = node["Op"], node.get("N", {}).get("Value", "")
        if operator not in ("<<", "<<-"):
            return tree.Redirection(operator, self._word(node["Word"]), descriptor)
        literal = re.search(r"""['"\\]""", self._source(node["Word"]))
        parts: list[tree.Part] = []
        for part in node.get("Hdoc", {}).get("Parts", ()):
            if part["Type"] != "Lit":
                parts += self._part(part, quoted=True)
                continue
            text = part.get("Value", "")
            if operator == "<<-":
                text = re.sub(r"(?<=\n)\t+", "", text if parts else text.lstrip("\t"))
            parts.append(tree.Text(text, True) if literal else tree.in_quotes(text, "$`\\"))
        return tree.Redirection("<<", tree.word_of(parts), descriptor)

    def _words(self, nodes: list[Node] | None) -> tuple[tree.Word, ...]:
        return tuple(map(self._word, nodes or ()))

    def _word(self, node: Node | None) -> tree.Word:
        if not node:
            return ()
        if "Parts" not in node:
            return (tree.Text(node.get("Value", "")),)
        return tree.word_of(piece for part in node["Parts"] for piece in self._part(part, quoted=False))

    def _part(self, node: Node, quoted: bool) -> list[tree.Part]:
        value = node.get("Value", "")
        match node["Type"]:
            case "Lit":
                return [tree.in_quotes(value)] if quoted else tree.bare(value)
            case "SglQuoted":
                return [tree.Text(unescape(value).replace("\0", "") if node.get("Dollar") else value, True)]
            case "DblQuoted":
                parts = [piece for part in node.get("Parts", ()) for piece in self._part(part, quoted=True)]
                return parts or [tree.Text("", True)]
            case "ParamExp":
                return [self._parameter(node, quoted)]
            case "CmdSubst" | "ProcSubst":
                body = self.script(node.get("Stmts"))
                return [tree.Substitution(body, self._source(node), quoted, node.get("Op", "$("))]
            case "ArithmExp":
                return [tree.Arithmetic(self._source(node.get("X")))]
            case "ExtGlob":
                return [tree.Text(self._source(node))]
        return [tree.Parameter("", self._source(node), quoted, operator="unsupported")]

    def _parameter(self, node: Node, quoted: bool) -> tree.Parameter:
        operands: tuple[tree.Word, ...] = ()
        if "Param" not in node or node.keys() & {"Flags", "Modifiers", "Names"}:
            operator = "unsupported"
        elif node.get("Excl"):
            operator = "indirect"
        elif node.get("Length"):
            operator = "length"
        elif "Exp" in node:
            operator, operands = node["Exp"]["Op"], (self._word(node["Exp"].get("Word")),)
        elif "Repl" in node:
            operator = "//" if node["Repl"].get("All") else "/"
            operands = (self._word(node["Repl"].get("Orig")), self._word(node["Repl"].get("With")))
        elif "Slice" in node:
            bounds = [self._source(node["Slice"].get("Offset")) or "0", self._source(node["Slice"].get("Length"))]
            operator, operands = "slice", tuple((tree.Arithmetic(bound),) for bound in bounds if bound)
        else:
            operator = ""
        name, index = node.get("Param", {}).get("Value", ""), self._source(node.get("Index"))
        return tree.Parameter(name, self._source(node), quoted, index, operator, operands)
