"""What is known about each runner. In a pattern, a line break and the indent after it are dropped."""

import re
import tomllib
from pathlib import Path
from typing import Any


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def compiled(patterns: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(re.sub(r"\n *", "", text)) for name, text in patterns.items()}
