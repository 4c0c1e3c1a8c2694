"""What the rest of the core may ask about a text. A reader says what a text states, never what follows from it."""

from typing import Protocol


class Reader(Protocol):
    # What the user wrote.

    def is_yes(self, text: str) -> bool:
        """Whether this is a yes with no reservation."""

    # What the agent wrote.
