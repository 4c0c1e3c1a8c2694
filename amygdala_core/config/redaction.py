"""Finds secrets in text, so that none is stored or sent to a judge."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import islice

from amygdala_core.config.secret_flags import Markings, bundled_markings, passwords_in, value_at

MASK = "[redacted]"
_SHORTEST = 12  # a shorter password may also be the name of a database or a folder, which must stay readable
_MOST_NOTED = 200  # each costs a pass over every text; a private key has about 50 lines
_FILE_NAME = re.compile(r"^(?:~|\.{0,2})/[a-z._]+/|\.[a-z]{2,5}$")
_PASSWORD_LIKE = re.compile(r"(?=.*[A-Za-z])(?=.*[\d!@#%^&*+]).{6,200}$")
_known: ContextVar[frozenset[str] | None] = ContextVar("known secrets", default=None)
_markings: ContextVar[Markings | None] = ContextVar("marked flags", default=None)

# A cut-off key has no END line, so the block also ends with its base64 lines.
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:[\w+/=:,\s\\]|-(?!-))*+(?:-----END [A-Z ]{1,44}-----)?"
)
_TOKENS = (
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}",
    r"sk-[\w-]{0,12}?[A-Za-z0-9_]{20}[\w-]*|[sr]k_(?:live|test)_\w{16,}|whsec_\w{16,}",
    r"xox[abeprs]-[\w-]{10,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}",
    r"npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|hf_[A-Za-z0-9]{30,}|dop_v1_\w{30,}|hvs\.[\w-]{20,}",
    r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*",
)
_SHAPED = re.compile(rf"(?P<secret>{_PRIVATE_KEY}|(?<![\w-])(?:{'|'.join(_TOKENS)}))")
_SHAPE_CUES = re.compile(
    r"-----BEGIN|A[KS]IA|gh[pousr]_|pat[_-]|sk-|k_live|whsec|xox|ya29|SG\.|npm_|pypi-|hf_|dop_|hvs\."
)
_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|[_;]pwd|_pass|sshpass|cli_auth"
    r"|api[_-]?key|(?:access|private|secret|account)[_-]?key)"
)
_ASSIGNED = r"""(?:_?(?:key|base|value))?\\?["']?[ \t]{0,4}(?:=(?!=)|:(?![:=]))[ \t]{0,4}\\?"""
_VALUE = r"""(?:"(?P<secret>[^"\n]{4,500})"|'(?P<single>[^'\n]{4,500})'|(?P<bare>[^\s"'&;,\\]{4,}))"""

# Each pattern runs only on text that has one of its cues, which keeps ordinary steps quick.
_PATTERNS = (
    (("-----begin", "akia", "asia", "gh", "pat", "sk-", "k_", "whsec", "xox", "aiza", "ya29", "sg.", "npm_", "pypi-",
      "hf_", "dop_", "hvs.", "eyj"), _SHAPED),
    (("://",), re.compile(r"://[^\s/:@]{0,200}:(?P<secret>[^\s/@]{1,500})@")),
    (("hooks.slack", "/webhooks/"),
     re.compile(r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{20,})")),
    (("bearer", "authorization"),
     re.compile(r"(?i)(?:\bbearer|authorization['\"]?: *['\"]?(?:basic|token)) +(?P<secret>[\w.~+/=-]{12,})")),
    (("secret", "token", "pass", "pwd", "key", "cli_auth"),
     re.compile(rf"(?i){_NAME}{_ASSIGNED}{_VALUE}")),
    (("password is",), re.compile(r"(?i)password is +(?P<secret>(?=\S{0,99}[\d!@#%])\S{6,})")),
    (("identified", "password '"),
     re.compile(r"(?i)\b(?:identified (?:with \w+ )?by|(?:with|login|encrypted|(?:user|role) \S{1,64}) password)"
                r" +'(?P<secret>[^'\n]{1,500})'")),
)  # fmt: skip
# In any program's command line, a password follows each of these.
_LEADS = (
    (("-pass", "-token", "-secret", "-api"),
     re.compile(r"(?i)(?<![\w-])--(?!no-|ask-)(?:[a-z]{1,12}-){0,3}(?:pass(?:word|wd|phrase)|token|secret|api-?key)"
                r"(?:=| +)")),
    (("-stdin", "--with-token", "sudo -s", "chpasswd"),
     re.compile(r"\b(?:echo(?: -n)?|printf(?: ['\"]?%s(?:\\n)?['\"]?)?) +"
                r"(?=[^|\n]{1,500}\| *(?:sudo -S|[^|;&\n]{0,200}(?:--password-stdin|--with-token|chpasswd)))"
                r"|(?:--password-stdin|--with-token|sudo -S)[^|;&\n<]{0,200}<<< *")),
)  # fmt: skip
# Importing detect-secrets is slow, so it is asked only about a word that one of these marks.
_GITLAB_CUES = tuple(f"gl{kind}-" for kind in "dt ft rt soat cbt imt ptt agent oas".split())
_RARE_CUES = (*_GITLAB_CUES, "GR1348941", "AKC", "sq0csp-", ":AA", "-us", "Bot ")
_RARE_WORD = re.compile(r"(?<![\w.:-])(?=[\w.:-]{0,80}?[A-Za-z0-9]{16})[\w.:-]{24,200}+")
_NOT_A_VALUE = re.compile(
    r"(?i)^(?:[$<{%(\[*`]|(?:true|false|null|none|nil|string|str|bool|undefined|required)\W*$)"
    r"|^[a-z_][\w.]*[(\[]|^(?:os|process|self|this|env|config|settings|secrets|var)\."
)


@contextmanager
def knowing(secrets: frozenset[str]) -> Iterator[None]:
    """Meanwhile, in this thread, these values are secrets whatever their shape."""
    before, marked = _known.set(secrets), _markings.set(None)
    try:
        yield
    finally:
        _known.reset(before)
        _markings.reset(marked)


def also_know(secrets: Iterable[str], markings: Markings) -> None:
    """Until `knowing` ends, these values are secrets too, and these flags mark one."""
    if (known := _known.get()) is not None:
        _known.set(known.union(secrets))
        _markings.set(markings)


def is_distinct(value: str) -> bool:
    """Whether a secret can be masked wherever it occurs, without hiding the name of something else."""
    return len(value) >= _SHORTEST and not _FILE_NAME.search(value)


def passwords_of(command: str) -> list[str]:
    """The secrets in a command that are so unlike a word or a name that they can be masked in later text."""
    flagged = set(passwords_in(command, _markings.get() or bundled_markings()))
    values = ((command[start:end], (start, end) in flagged) for start, end in {*flagged, *_by_shape(command)})
    return [
        spelling
        for value, certain in values
        if (certain and is_distinct(value)) or (_PASSWORD_LIKE.match(value) and not _FILE_NAME.search(value))
        for spelling in {value, re.sub(r"\\(.)", r"\1", value)}
    ]


def note_secrets(text: str) -> None:
    """Until `knowing` ends, this text's secrets are masked also in pieces of it that lack what marked them."""
    if (known := _known.get()) is not None:
        pieces = (piece for start, end in secrets_in(text) for piece in text[start:end].split())
        _known.set(known.union(islice(filter(is_distinct, pieces), _MOST_NOTED)))


def secrets_in(text: str) -> Iterator[tuple[int, int]]:
    """The spans that hold a secret. They may overlap."""
    for value in _known.get() or ():
        if value in text:
            yield from (match.span() for match in re.finditer(re.escape(value), text))
    yield from passwords_in(text, _markings.get() or bundled_markings())
    yield from _by_shape(text)


def _by_shape(text: str) -> Iterator[tuple[int, int]]:
    lowered = text.lower()
    for cues, pattern in _PATTERNS:
        if any(cue in lowered for cue in cues):
            for match in pattern.finditer(text):
                group = match.lastgroup or "secret"
                if not _NOT_A_VALUE.search(match[group]):
                    yield match.span(group)
    for signs, lead in _LEADS:
        if any(sign in lowered for sign in signs):
            for match in lead.finditer(text):
                yield from value_at(text, match.end())
    if any(cue in text for cue in _RARE_CUES):
        for word in _RARE_WORD.finditer(text):
            near = text[max(0, word.start() - 4) : word.end()]
            if any(cue in near for cue in _RARE_CUES) and any(shape.search(word[0]) for shape in _rare_shapes()):
                yield word.span()


@cache
def _rare_shapes() -> list[re.Pattern[str]]:
    from detect_secrets.plugins import artifactory, discord, gitlab_token, mailchimp, square_oauth, telegram_token

    return [
        *artifactory.ArtifactoryDetector.denylist,
        *discord.DiscordBotTokenDetector.denylist,
        *gitlab_token.GitLabTokenDetector.denylist,
        *mailchimp.MailchimpDetector.denylist,
        *square_oauth.SquareOAuthDetector.denylist,
        *telegram_token.TelegramBotTokenDetector.denylist,
    ]


def tokens_in(text: str) -> list[str]:
    """The private keys, and the tokens that have a provider's own shape."""
    return [match["secret"] for match in _SHAPED.finditer(text)] if _SHAPE_CUES.search(text) else []


def redact(text: str) -> str:
    pieces, position = [], 0
    for start, end in sorted(secrets_in(text)):
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def excerpt(text: str, limit: int) -> str:
    """The start and end of a text, fit to store: redacted, bounded, and free of halves of surrogate pairs."""
    margin = limit + 4000  # redact before the cut, which could hide what marks a secret
    text = redact(text) if len(text) <= 2 * margin else redact(text[:margin]) + redact(text[-margin:])
    if len(text) > limit:
        text = f"{text[: limit // 2]} […] {text[-(limit // 2) :]}"
    return text if text.isascii() else text.encode(errors="replace").decode()
