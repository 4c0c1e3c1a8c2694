"""Restates a PowerShell command for the shell reader, so that `Remove-Item x` costs what `rm x` does.

Cmdlets that destroy, move or show files become their Unix kin. Any other command keeps its name and words, so `git` is
read as ever and another cmdlet is an unknown program. Every block is taken to run, once.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from amygdala_core.effects import limits
from amygdala_core.effects.tables import by_name, ordered

_TOKEN = re.compile(
    r"""(?P<skip>[^\S\n]+|`\r?\n|<\#.*?(?:\#>|\Z)|\#[^\n]*)
    |(?P<end>[;\n]|&&|\|\|) | (?P<pipe>\|\s*) | (?P<open>[$@]?\(|@?\{) | (?P<close>[)}])
    |(?P<mark>[\d*]?>>?(?:&\d)?|[,&]|(?<=[\w\s}])=(?=\s)|\$[\w:]+(?=\s*=))
    |(?P<here>@(?P<quote>['"])\r?\n(?P<body>.*?)(?:\r?\n(?P=quote)@|\Z))
    |(?P<word>(?:'[^']*'?|"(?:`.|[^"`])*"?|`.?|\$\{[^}]*\}|[^\s;|&(){},>'"`])+)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""'((?:''|[^'])*)'?|"((?:`.|""|[^"`])*)"?|((?:`.?|[^'"`])+)""", re.DOTALL)
_PIECE = re.compile(r"`(.?)|\$\{?(env:)?(\w+)\}?|(\$\([^)]*\)?)|([^`$]+|\$)", re.DOTALL | re.IGNORECASE)
_UNKNOWN = '"$PowerShell_value"'


@dataclass(frozen=True)
class _Word:
    text: str  # as written; empty for a bracketed expression
    shell: str  # as one word of the shell

    @property
    def path(self) -> str:
        """PowerShell expands wildcards and `~` even in quotes, and takes either slash."""
        word = re.sub(r"'[^']*'", lambda part: re.sub(r"[*?]+", r"'\g<0>'", part[0]), self.literal_path)
        return re.sub(r"^'~(?=[/'])", '"$HOME"\'', word)

    @property
    def literal_path(self) -> str:
        return self.shell.replace("\\", "/")


def as_shell(command: str, depth: int = 0) -> str:
    """Raises `limits.Unreadable`."""
    if len(command) > limits.CODE:
        raise limits.Unreadable("is longer than the limit allows")
    return "\n".join(_block(_TOKEN.finditer(command), depth, inner=False))


def _block(tokens: Iterator[re.Match[str]], depth: int, inner: bool = True) -> list[str]:
    if depth > limits.NESTING:
        raise limits.Unreadable("nests more deeply than the limit allows")
    lines: list[str] = []
    stages: list[list[_Word]] = [[]]
    for token in tokens:
        match token.lastgroup:
            case "close" if inner:
                break
            case "end":
                lines += _pipeline(stages, depth)
                stages = [[]]
            case "pipe":
                stages.append([])
            case "open":
                lines += _block(tokens, depth + 1)
                stages[-1].append(_Word("", _UNKNOWN))
            case "here":
                stages[-1].append(_Word(token[0], _literal(token["body"])))
            case "mark" | "word":
                for code in re.findall(r"(?<!`)\$\(([^()]*)\)", token[0]) if token[0][0] == '"' else ():
                    lines.append(as_shell(code, depth + 1))
                stages[-1].append(_Word(token[0], _shell_word(token[0])))
    return lines + _pipeline(stages, depth)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "'\"'\"'") + "'"


def _shell_word(text: str) -> str:
    parts = []
    for single, double, bare in _QUOTED.findall(text):
        parts.append(_literal(single.replace("''", "'")) if single else "")
        for escaped, env, name, code, plain in _PIECE.findall(double.replace('""', '"') or bare):
            if name:
                parts.append(f'"${{{name if env else _variable(name)}}}"')
            else:
                parts.append(_UNKNOWN if code else _literal(plain or {"n": "\n", "t": "\t"}.get(escaped, escaped)))
    return "".join(parts) or "''"


def _variable(name: str) -> str:
    """PowerShell's own variables ignore case, and are apart from the environment."""
    return name.upper() if name.upper() in ("HOME", "PWD") else f"ps_{name.lower()}"


def _pipeline(stages: list[list[_Word]], depth: int) -> list[str]:
    first = stages[0]
    if len(first) > 1 and first[1].text.startswith("=") and first[1].text != "=":  # `$a='b'`
        first = [first[0], _Word("=", ""), _Word(first[1].text[1:], _shell_word(first[1].text[1:])), *first[2:]]
    if len(first) > 2 and first[1].text == "=" and (name := re.fullmatch(r"(?i)\$(env:)?(\w+)", first[0].text)):
        plain = len(stages) == 1 and len(first) == 3 and first[2].text.startswith(("'", '"', "$"))
        target = f"export {name[2]}" if name[1] else _variable(name[2])
        ran = [] if plain else _pipeline([first[2:], *stages[1:]], depth + 1) if depth < limits.NESTING else []
        return [*ran, f"{target}={first[2].literal_path if plain else _UNKNOWN}"]
    commands: list[str] = []
    found = ""  # a `find` for the items that the stage before passes on
    for words in filter(None, stages):
        words, redirections = _redirected(words)
        command, found = _command(words, found, bool(commands), depth) if words else (":", "")
        commands.append(command + redirections)
    return [" | ".join(commands)]


def _redirected(words: Sequence[_Word]) -> tuple[list[_Word], str]:
    kept: list[_Word] = []
    redirections, rest = "", iter(words)
    for word in rest:
        if mark := re.fullmatch(r"[\d*]?(>>?)(&\d)?", word.text):
            if not mark[2] and (file := next(rest, None)) and file.text.lower() != "$null":
                redirections += f" {mark[1]} {file.literal_path}"
        elif word.text != "&" and (kept or word.text != "."):
            kept.append(word)
    return kept, redirections


def _bound(words: Sequence[_Word]) -> tuple[dict[str, list[_Word]], list[list[_Word]]]:
    """The named parameters and the others, each with the values that commas join."""
    named: dict[str, list[_Word]] = {}
    loose: list[list[_Word]] = []
    values: list[_Word] = []
    wanted = False
    for word in words:
        if flag := re.fullmatch(r"--?([A-Za-z]+)(?::(.*))?", word.text):
            given = "recurse" if re.fullmatch("(?i)rf|fr", flag[1]) else flag[1].lower()
            name = next((each for each in ordered("powershell.parameters") if each.startswith(given)), given)
            values = [_Word(flag[2], _shell_word(flag[2]))] if flag[2] else []
            wanted = name.endswith("=") and not values
            if (flag[2] or "").lower() != "$false":
                named[name.rstrip("=")] = values
        elif word.text == ",":
            wanted = True
        elif wanted:
            values.append(word)
            wanted = False
        else:
            loose.append(values := [word])
    return named, loose


def _command(words: Sequence[_Word], found: str, piped: bool, depth: int) -> tuple[str, str]:
    """The command, and a `find` for the items that it puts out, if it lists some."""
    name = re.sub(r"(?i)\.exe$|^Microsoft\.PowerShell\.\w+\\", "", words[0].text.strip("'\""))
    if not name or name[0] in "$[@" or name.lower() in ("exit", "return", "break", "continue"):
        return "PowerShell-expression", ""
    cmdlet = by_name("powershell.cmdlets").get(name.lower())
    if cmdlet is None:
        program = _literal(name.replace("\\", "/"))  # in quotes, `if` is no keyword of the shell
        return " ".join([program, *(word.shell for word in words[1:] if word.text != ",")]), ""
    named, loose = _bound(words[1:])
    if "whatif" in named or "wi" in named:
        return ":", ""
    key = next((each for each in ordered("powershell.paths") if named.get(each)), "")
    given = named[key] if key else loose.pop(0) if loose and not (found and cmdlet != "set-content") else []
    if cmdlet == "remove-item":
        given = [*given, *(word for group in loose for word in group)]  # on Unix, `rm` is the program
    if any(re.match(r"(?i)['\"]?(?:env|variable|alias|function|hk\w+):", word.text) for word in given):
        return cmdlet, ""
    paths = " ".join(word.literal_path if key in ("literalpath", "lp") else word.path for word in given)
    second = named.get("destination") or named.get("newname") or named.get("value") or (loose[0] if loose else [])
    other = second[0].literal_path if second else _UNKNOWN
    match cmdlet:
        case "get-childitem":
            return f"ls {'-laR' if 'recurse' in named else '-la'} {paths}", _find(paths, named, second)
        case "get-item":
            return f"ls -ld {paths}", f"find {paths} -maxdepth 0"
        case "remove-item":
            remove = "rm -rf --" if "recurse" in named else "rm -f --"
            if paths and named.keys() & {"filter", "include", "exclude"}:
                found, paths = _find(paths, named, [], itself=True), ""
            return f"{found} -exec {remove} {{}} +" if found and not paths else f"{remove} {paths or _UNKNOWN}", ""
        case "invoke-expression":
            code = named.get("command") or given
            known = code and '"$' not in code[0].shell
            return f"{{ :\n{as_shell(shlex.split(code[0].shell)[0], depth + 1)}\n}}" if known else cmdlet, ""
        case "set-location":
            return f"cd {paths}", ""
        case "new-item":
            kind = "".join(word.text for word in named.get("itemtype") or named.get("type") or ()).strip("'\"")
            paths = "/".join(filter(None, [paths, *(word.path for word in named.get("name", ()))]))
            if kind.lower().startswith("d") or "force" not in named:
                return f"{'mkdir -p' if kind.lower().startswith('d') else 'touch'} -- {paths}", ""
    paths = paths or (f"$({found})" if found else _UNKNOWN)
    keep = "" if "force" in named else "-n"
    appends = "-a" if cmdlet == "add-content" or named.keys() & {"append", "noclobber"} else ""
    source = "" if piped else f"printf '%s\\n' {second[0].shell if second else _UNKNOWN} | "
    return {
        "get-content": f"cat -- {paths}",
        "clear-content": f"truncate -s 0 -- {paths}",
        "move-item": f"mv {keep} -- {paths} {other if second else '.'}",
        "rename-item": f'mv -n -- {paths} "$(dirname {paths})"/{other}',
        "copy-item": f"cp {'-r' if 'recurse' in named else ''} -- {paths} {other if second else '.'}",
    }.get(cmdlet, f"{source}tee {appends} -- {paths}"), ""


def _find(paths: str, named: dict[str, list[_Word]], patterns: Sequence[_Word], itself: bool = False) -> str:
    """A wildcard names the items themselves, and a folder those in it."""
    least = 0 if itself or "*" in paths else 1
    tests = [f"-mindepth {least}", "" if "recurse" in named else f"-maxdepth {least}"]
    if names := [*patterns, *named.get("filter", ()), *named.get("include", ())]:
        tests.append("\\( " + " -o ".join(f"-iname {word.shell}" for word in names) + " \\)")
    tests += (f"! -iname {word.shell}" for word in named.get("exclude", ()))
    tests += (f"-type {kind[0]}" for kind in ("file", "directory") if kind in named)
    return f"find {paths or '.'} {' '.join(tests)}"
