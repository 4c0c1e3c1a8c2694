"""The second reader's requests, under its daily cap."""

import asyncio
from collections.abc import Callable, Mapping

from amygdala_core.config.settings import SecondReaderSettings
from amygdala_core.journal.learning.second_reader import ReaderLog
from amygdala_core.judge.chat import Chat
from amygdala_core.model.errors import AmygdalaError


class CapReachedError(Exception):
    pass


class CappedChat:
    def __init__(
        self, settings: SecondReaderSettings, env: Mapping[str, str], log: ReaderLog, clock: Callable[[], float]
    ) -> None:
        if (key := settings.key_in(env)) is None:
            raise AmygdalaError("config", f"second_reader.key_variable: {settings.key_variable} does not hold a key")
        self.model, self._cap = settings.model, settings.daily_cap
        self._chat, self._log, self._clock = Chat(settings, env, key), log, clock

    def ask(self, instructions: str, record: Mapping[str, str]) -> dict[str, str]:
        """The text fields of the JSON object in the answer, if any. A failed request counts towards the cap."""
        if not self._log.spend(self._cap, self._clock()):
            raise CapReachedError
        return asyncio.run(self._chat.ask(instructions, record)).fields
