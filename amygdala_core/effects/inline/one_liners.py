"""The plain one-liners of Ruby and Perl, by pattern."""

import glob
import re

from amygdala_core.effects.inline.actions import Actions
from amygdala_core.effects.invocation import is_known, unknown

_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_GLOB = rf"(?:Dir\.glob|Dir|glob)\s*[(\[]?\s*(?P<glob>{_STRING})\s*[)\]]?"
_ARGUMENT = re.compile(
    rf"\s*[,(\[]*\s*(?:{_GLOB}|<(?P<bare>[^<>$\s]+)>|(?P<string>{_STRING})|(?P<other>[$@]?[A-Za-z_][\w.]*:?))"
)
_CALLS = {
    "ruby": r"(?:FileUtils|File|IO)\.(?:rm\w*|remove\w*|delete|unlink|write|truncate|open|read\w*|mv|move|rename|cp\w*)"
    r"|system|exec",
    "perl": r"unlink|rmtree|remove_tree|rename|open|system|exec",
}
# Text in which a call's name is only a word.
_QUOTED = (
    rf"{_STRING}|(?<![$\w])\#[^\n]*|\bs(?P<mark>[/|#!])(?:(?:\\.|(?!(?P=mark)).)*(?P=mark)){{2}}|/(?:\\.|[^/\n\\])+/"
)


def read_one_liner(language: str, source: str, actions: Actions) -> None:
    variables: dict[str, str] = {}
    tokens = (
        rf"(?P<name>\$?\b\w+)\s*=\s*(?P<value>{_STRING})|{_QUOTED}|`(?P<command>[^`]*)`"
        rf"|{_GLOB}\.each\s*(?:\{{|do)\s*\|(?P<item>\w+)\|"
        rf"|(?<![\w$.>])(?P<call>{_CALLS.get(language, '(?!)')})\b(?!\?)"
    )
    listed: dict[str, list[str]] = {}
    for token in re.finditer(tokens, source):
        if token["name"]:
            variables[token["name"]] = _string(token["value"], variables)
        elif token["command"]:
            actions.run(_string(f'"{token["command"]}"', variables))
        elif token["item"]:
            listed[token["item"]] = _matches(_string(token["glob"], variables), actions)
        elif token["call"]:
            known = {**{name: [value] for name, value in variables.items()}, **listed}
            known["@ARGV"] = known["ARGV"] = list(actions.invocation.argv[1:])
            _act(token["call"].rpartition(".")[2], _arguments(source, token.end(), known, actions), language, actions)


def _string(literal: str, variables: dict[str, str]) -> str:
    if literal[0] == "'":
        return literal[1:-1]
    return re.sub(r"#\{([^}]*)\}|(\$\w+)", lambda f: variables.get(f[1] or f[2], unknown(f[0])), literal[1:-1])


def _matches(pattern: str, actions: Actions) -> list[str]:
    root = actions.on_disk(".")
    if root is None or not is_known(pattern):
        return [unknown(pattern)]
    return [str(path) for path in actions.entries(glob.iglob(pattern, root_dir=root, recursive=True), pattern)]


def _arguments(source: str, start: int, known: dict[str, list[str]], actions: Actions) -> list[str]:
    variables = {name: values[0] for name, values in known.items() if len(values) == 1}
    words: list[str] = []
    while found := _ARGUMENT.match(source, start):
        if found["string"]:
            words.append(_string(found["string"], variables))
        elif found["glob"] or found["bare"]:
            words += _matches(found["bare"] or _string(found["glob"], variables), actions)
        elif found["other"].endswith(":"):
            break
        elif found["other"] != "my":
            words += known.get(found["other"], [unknown(found["other"])])
        start = found.end()
        if words and re.match(r"\s*[.+]", source[start : start + 8]):
            words[-1] += unknown("...")
        if found["other"] != "my" and not source[start : start + 8].lstrip().startswith(","):
            break
    return words


def _act(call: str, words: list[str], language: str, actions: Actions) -> None:
    if call in ("system", "exec"):
        actions.run(words[0] if len(words) == 1 else words)
    elif call in ("mv", "move", "rename") or call.startswith("cp"):
        if len(words) == 2:
            actions.transfer(["cp", "-r"] if call.startswith("cp") else ["mv"], *words)
    elif call == "open" and language == "perl":
        if spec := re.fullmatch(r"\s*(>>|>|<|)(?::\S+)?\s*(.+)", " ".join(words[1:])):
            _open(spec[2], {">": "w", ">>": "a"}.get(spec[1], "r"), actions)
    elif call in ("open", "write", "truncate") or call.startswith("read"):
        if words:
            _open(words[0], "".join(words[1:2]) if call == "open" else "r" if call[0] == "r" else "w", actions)
    elif call != "rmdir":
        for word in words:
            actions.delete(word, tree=call not in ("unlink", "delete", "rm", "rm_f", "remove", "remove_file"))


def _open(path: str, mode: str, actions: Actions) -> None:
    if mode.startswith(("w", "a")):
        actions.write(path, append=mode.startswith("a"))
    else:
        actions.read(path)
