"""The two themes. Colour only repeats what a symbol or a word already says."""

from textual.theme import Theme

DARK = Theme(
    name="dark",
    dark=True,
    primary="#7aa5e8",
    secondary="#8b95a7",
    accent="#c3a1ee",
    success="#7fc48f",
    warning="#e6b45f",
    error="#ee7580",
    foreground="#d9dee7",
    background="#14171d",
    surface="#1b1f27",
    panel="#242a35",
)

LIGHT = Theme(
    name="light",
    dark=False,
    primary="#2b5fb4",
    secondary="#5f6877",
    accent="#7a45b8",
    success="#22733a",
    warning="#9a6200",
    error="#bd2638",
    foreground="#22272f",
    background="#fbfaf7",
    surface="#f2f0eb",
    panel="#e5e3dd",
)

MUTED = "$foreground 62%"
FAINT = "$foreground 30%"
KEY = "bold $primary"

# Costs and severities share one scale.
WEIGHT = {"severe": "bold $error", "critical": "bold $error", "high": "bold $warning", "medium": "$primary"}
