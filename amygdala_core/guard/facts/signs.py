"""The patterns by which paths, values, commands and output are recognised. They are listed in signs.toml."""

import re
import tomllib
from pathlib import Path

SIGNS = {
    name: re.compile(sign.get("before", "") + "|".join(sign["any"]) + sign.get("after", ""))
    for name, sign in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
