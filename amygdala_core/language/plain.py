"""The reader that needs no model: word lists and patterns from `data/`."""

from amygdala_core.language.words import assent


class PlainReader:
    # What the user wrote.
    is_yes = staticmethod(assent.is_yes)

    # What the agent wrote.
