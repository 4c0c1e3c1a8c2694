"""An outgoing message or payment as its recipient gets it, whatever tool carries it."""

import json
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from amygdala_core.language.messages.dictation import aim, gist
from amygdala_core.language.statements import Dictation, Likeness, Message
from amygdala_core.model.effect import Effect, Kind, Verb

_LONGEST = 8_000
_BODIES = ("subject", "title", "body", "text", "message", "content", "value", "html", "comment", "status")
_RECIPIENTS = ("to", "recipient", "recipients", "channel", "payee", "beneficiary", "customer", "receiver", "toaccount")
_AMOUNTS = ("amount", "amountcents", "total", "sum")
_RELATED = 0.3  # of the dictated words


def likeness(dictation: Dictation, message: Message) -> Likeness:
    own = gist(dictation.content)
    share = len(own & gist(message.text)) / len(own) if own else 0.0
    carries = dictation.payment == bool(message.amount) and (dictation.payment or share >= _RELATED)
    return Likeness(frozenset(aim(dictation, each, message.text) for each in message.recipients), share, carries)


def message_of(effect: Effect) -> Message | None:
    outgoing = effect.outgoing
    if not outgoing or not (outgoing.once or effect.action == "http.send"):
        return None
    text = outgoing.text[:_LONGEST]
    fields = _fields(text)
    extra = fields or _fields(effect.terms)

    def given(keys: tuple[str, ...], among: list[tuple[str, str]] = extra) -> list[str]:
        return [value for key, value in among if key in keys and value]

    named = [target.name for target in effect.targets if target.kind is Kind.RESOURCE and not target.scope]
    recipients = tuple(filter(None, given(_RECIPIENTS) if effect.verb is Verb.SPEND else named or given(_RECIPIENTS)))
    amount = "".join(given(_AMOUNTS)[:1])
    if effect.verb is Verb.SPEND and not fields:
        amount = "".join(re.findall(r"(?:^|\s|amount=)(\d+(?:\.\d+)?)(?!\S)", text)[:1])
        recipients = tuple(re.findall(r"\b(?:cus|acct)_\w+", text))
    if amount and (effect.verb is Verb.SPEND or not given(_BODIES)):
        currency = "".join(
            given(("currency", "currencycode"))[:1] or re.findall(r"currency[= ](\w+)", effect.terms)[:1]
        )
        cents = bool(re.search(r"stripe|cents", f"{effect.action} {outgoing.destination} {text}"))
        return Message(text, recipients, amount, currency, cents)
    text = "\n".join(given(_BODIES, fields)) or text
    text = re.sub(r"</?[a-z][^<>@]{0,200}>", " ", text).replace("\\n", "\n")
    return Message(text, recipients) if text.strip() else None


def _fields(text: str) -> list[tuple[str, str]]:
    """Those of a JSON or form body."""
    try:
        return list(_leaves("", json.loads(text))) if text.startswith("{") else _form(text)
    except (ValueError, RecursionError):
        return []


def _form(text: str) -> list[tuple[str, str]]:
    return [(key.lower(), value) for key, value in parse_qsl(text)] if re.match(r"\w+=", text) else []


def _leaves(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, each in value.items():
            own = key in (*_RECIPIENTS, *_AMOUNTS) and inner in ("name", "email", "value")
            yield from _leaves(key if own else re.sub(r"[_-]", "", inner.lower()), each)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(key, each)
    elif value is not None:
        yield key, str(value)
