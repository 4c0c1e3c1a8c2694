"""Settings files as people save them."""

import pytest

from amygdala_core.config.settings import project_settings
from amygdala_core.model.errors import AmygdalaError

CLEAN = '[checks]\nproof = "on"\n\n[[forbid]]\ncommand = "make deploy"\nreason = "Café"\n'
FORMS = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "crlf converted twice": CLEAN.replace("\n", "\r\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "letter case": CLEAN.replace('"on"', '" On"').encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_reads_like_a_clean_one(home, form):
    (home / ".amygdala.toml").write_bytes(FORMS[form])
    settings = project_settings(str(home))
    assert settings.checks == {"proof": "on"}
    assert [(rule.command, rule.reason) for rule in settings.forbid] == [("make deploy", "Café")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.replace("= ", "=\u00a0").encode(), "line 2.*no-break space"),
        (CLEAN.replace('"on"', "“on”").encode(), "line 2.*left double quotation mark"),
        (f"```toml\n{CLEAN}```".encode(), "remove the code fence"),
        (CLEAN.encode("cp1252"), "save it as UTF-8"),
        (b"[[forbid]]", r"\[\[forbid]] entry 1: give either"),
        (b"forbid =", r"not valid TOML: .*\)$"),
    ],
)
def test_the_cause_is_named(home, data, cause):
    (home / ".amygdala.toml").write_bytes(data)
    with pytest.raises(AmygdalaError, match=cause):
        project_settings(str(home))
