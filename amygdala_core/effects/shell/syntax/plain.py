"""Parses the plainest commands in process, since starting shfmt costs more than all the rest of an ordinary step."""

import re

from amygdala_core.effects.shell.syntax import tree

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_PARAMETER = rf"\$(?:{_NAME}(?![\w\[\\])|\{{{_NAME}\}})"
_BARE = r"(?:[\w./:,%+@^~=*?-]|\\[ -~]|\{\})"
_QUOTED = r'(?:[^"$`\\]|\\[ -~])'
_PART = re.compile(rf"""({_BARE}+)|'([^']*)'|"((?:{_QUOTED}|{_PARAMETER})*)"|({_PARAMETER})""", re.ASCII)
_IN_QUOTES = re.compile(rf"({_QUOTED}+)|({_PARAMETER})", re.ASCII)
_TOKEN = re.compile(
    r"[ \t]*(?:(?P<operator>&&|\|\||[|;\n])"
    r"|(?P<redirection>[0-9]?(?:>>|>&|>|<)|&>)"
    rf"""|(?P<word>(?:{_BARE}|'[^']*'|"(?:{_QUOTED}|{_PARAMETER})*"|{_PARAMETER})+))""",
    re.ASCII,
)
_ASSIGNMENT = re.compile(rf"({_NAME})(\+?)=")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]|[0-9][0-9][<>]|[<>][<&|]?[<>]|\}[<>]")
_KEYWORDS = re.compile(
    r"if|then|elif|else|fi|while|until|do|done|for|select|in|case|esac|function|time|coproc|let"
    r"|export|local|declare|readonly|typeset|nameref|\{\}.*|@test"
)


class _NotPlain(Exception):
    pass


def parse_plain(source: str) -> tree.Script | None:
    """The tree that shfmt would give, or None for anything but words, quotes, lists, pipes and redirections."""
    if _CONTROL.search(source):
        return None
    try:
        return _script(_tokens(source.strip(" \t\n")))
    except _NotPlain:
        return None


def _tokens(source: str) -> list[tuple[str, str]]:
    """In reverse, to be taken from the end."""
    tokens, position = [], 0
    while position < len(source):
        match = _TOKEN.match(source, position)
        if not match or not match.lastgroup:
            raise _NotPlain
        tokens.append((match.lastgroup, match[match.lastgroup]))
        position = match.end()
    return [("end", ""), *reversed(tokens)]


def _script(tokens: list[tuple[str, str]]) -> tree.Script:
    statements = []
    while tokens[-1][0] != "end":
        first, rest = _pipeline(tokens), []
        while tokens[-1] in (("operator", "&&"), ("operator", "||")):
            rest.append((tokens.pop()[1], _pipeline(tokens)))
        statements.append(tree.Statement(tree.Chain(first, tuple(rest))) if rest else first)
        if tokens[-1] == ("operator", ";"):
            tokens.pop()
        while tokens[-1] == ("operator", "\n"):
            tokens.pop()
    return tuple(statements)


def _pipeline(tokens: list[tuple[str, str]]) -> tree.Statement:
    stages = [_simple(tokens)]
    while tokens[-1] == ("operator", "|"):
        tokens.pop()
        stages.append(_simple(tokens))
    return tree.Statement(tree.Pipeline(tuple(stages))) if stages[1:] else stages[0]


def _simple(tokens: list[tuple[str, str]]) -> tree.Statement:
    words: list[tree.Word] = []
    assignments, redirections = [], []
    while tokens[-1][0] in ("word", "redirection"):
        kind, text = tokens.pop()
        if kind == "redirection":
            if tokens[-1][0] != "word" or not words:
                raise _NotPlain
            operator = text.lstrip("0123456789")
            redirections.append(tree.Redirection(operator, _word(tokens.pop()[1]), text.removesuffix(operator)))
        elif words:
            words.append(_word(text))
        elif match := _ASSIGNMENT.match(text):
            assignments.append(tree.Assignment(match[1], _word(text[match.end() :]), append=bool(match[2])))
        elif _KEYWORDS.fullmatch(text) or "=" in text:
            raise _NotPlain
        else:
            words.append(_word(text))
    if not words and not assignments:
        raise _NotPlain
    return tree.Statement(tree.Simple(tuple(words), tuple(assignments)), tuple(redirections))


def _word(source: str) -> tree.Word:
    parts: list[tree.Part] = []
    for match in _PART.finditer(source):
        bare, single, double, parameter = match.groups()
        if bare:
            parts += tree.bare(bare)
        elif parameter:
            parts.append(tree.Parameter(parameter.strip("${}"), parameter))
        elif double:
            for text, name in _IN_QUOTES.findall(double):
                parts.append(tree.in_quotes(text) if text else tree.Parameter(name.strip("${}"), name, True))
        else:
            parts.append(tree.Text(single or "", True))
    return tree.word_of(parts)
