"""Writes and removes our plugin: `prelude.js`, then the agent's `bridge.js`. A stranger's file is not touched."""

import json
import re
import shlex
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.adapter import Setup
from amygdala_core.agents.installed_file import InstalledFile
from amygdala_core.config.agent_layouts import Layout
from amygdala_core.model.errors import AmygdalaError

_HERE = Path(__file__).parent
_SETUP = re.compile(r"^const SETUP = (.*);\r?$", re.MULTILINE)


class Bridge:
    def __init__(self, layout: Layout, setup: Setup) -> None:
        self.path = layout.folder(setup.env, setup.project) / layout.hook_file
        self._layout, self._hook = layout, [*setup.client, layout.name]
        self._file = InstalledFile(self.path, setup.footprints, self.path)
        self._mark = f"// Amygdala's bridge for {layout.title}."

    def text(self) -> str:
        return self._file.read().decode(errors="replace")

    def install(self, **values: object) -> bool:
        """The script gets the values in `SETUP`. Returns whether the file changed."""
        setup = f"const SETUP = {json.dumps({'hook': self._hook, **values})};"
        text = (
            f"{self._mark} `amygdala install {self._layout.name}` writes this file, and replaces any edit.\n"
            "// It only carries events to the guard and answers back; every decision is the guard's.\n"
            + _SETUP.sub(lambda _: setup, (_HERE / "prelude.js").read_text("utf-8"))
            + "\n"
            + (_HERE.parent / self._layout.package / "bridge.js").read_text("utf-8")
        )
        if (old := self.text()) == text:
            return False
        if old.strip() and self._mark not in old:
            raise AmygdalaError("conflict", f"{self.path} is another extension; rename it and install again")
        made = sum(not folder.exists() for folder in self.path.parents)
        self._file.write(text.encode())
        if made:
            self._file.keep_footprint({"made_folders": made})
        return True

    def uninstall(self, *beside: str) -> bool:
        """Returns whether there was a file of ours. The files `beside` it go too, and empty folders that we made."""
        if self._mark not in self.text():
            return False
        try:
            for name in *beside, self.path.name:
                self.path.with_name(name).unlink(missing_ok=True)
        except OSError as error:
            raise AmygdalaError("storage", f"cannot remove {error.filename}: {error.strerror}") from None
        with suppress(OSError, TypeError):
            made = self._file.footprint().get("made_folders", 0)
            self._file.drop_footprint()
            for folder in self.path.parents[:made]:
                folder.rmdir()
        return True

    def commands(self) -> list[str]:
        """What the installed plugin runs before a step."""
        if self._mark not in (text := self.text()):
            return []
        try:
            return [shlex.join((*map(str, json.loads(_SETUP.findall(text)[0])["hook"]), "before"))]
        except (ValueError, LookupError, TypeError):
            raise AmygdalaError("config", f"{self.path} is damaged; install it again") from None
