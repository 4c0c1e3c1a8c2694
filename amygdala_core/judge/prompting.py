"""Asks as prompts for a chat model, and its words as our answers. It has no probabilities, so a pick counts as sure."""

import asyncio
import json
from collections.abc import Sequence

from amygdala_core.config.redaction import excerpt
from amygdala_core.judge.builtin import certain
from amygdala_core.judge.chat import Chat, Said
from amygdala_core.judge.interface import UNSURE, Answer, Ask, Reply, Unknown
from amygdala_core.judge.questions import Question

_YES_OR_NO = {"no": "No.", "yes": "Yes."}
_MEANING, _AT_ONCE = 300, 4


async def reply(chat: Chat, asks: Sequence[Ask]) -> Reply:
    """One request for each ask, since small models mix several up."""
    turns = asyncio.Semaphore(_AT_ONCE)

    async def put(ask: Ask) -> Said:
        async with turns:
            return await chat.ask(_instructions(ask.question), {name: ask.state[name] for name in ask.question.fields})

    said = await asyncio.gather(*map(put, asks))
    models = " and ".join(sorted({each.model for each in said}))
    return Reply(models, tuple(_answer(ask.question, each) for ask, each in zip(asks, said, strict=True)))


def _instructions(question: Question) -> str:
    options = {**(question.options or _YES_OR_NO), "unknown": "You cannot tell."}
    lines = [f"- {json.dumps(name)}: {' '.join(excerpt(text, _MEANING).split())}" for name, text in options.items()]
    form = 'Reply with one JSON object and nothing else: {"answer": NAME}, where NAME is one of those names.'
    return "\n".join([question.wording, "The possible answers:", *lines, form])


def _answer(question: Question, said: Said) -> Answer:
    word = said.fields.get("answer", "").strip().casefold()
    if name := next((each for each in question.options or _YES_OR_NO if each.casefold() == word), ""):
        return certain(question, name)
    return UNSURE if word == "unknown" else Unknown(f"the answer to {question.id} is none of those offered")
