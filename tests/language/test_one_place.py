import ast
import re
from pathlib import Path

import pytest

import amygdala_core
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue

CORE = Path(amygdala_core.__file__).parent
# Words of people's sentences, as an alternative of a pattern. Commands and tools' output have no use for them.
SPOKEN = re.compile(
    r"(?:\||\(\?:|\\b)(?:I|you|your|we|please|okay|yeah|never|without|should|would|why|because|but|earlier"
    r"|already|instead|get rid of|\w*n['.]t)(?:[ |)]|\\b|$)"
)


def english_patterns(source):
    texts = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return [text for text in texts if isinstance(text, str) and SPOKEN.search(text)]


def test_an_english_pattern_is_recognised():
    assert english_patterns(r're.compile(r"(?i)\bwhy did you\b")')
    assert not english_patterns(r're.compile(r"\b(?:curl|wget)\b|no such file")')


def test_only_language_holds_english_patterns():
    others = (path for path in CORE.rglob("*.py") if not path.is_relative_to(CORE / "language"))
    found = {path.relative_to(CORE): english_patterns(path.read_text(encoding="utf-8")) for path in others}
    assert {path: texts for path, texts in found.items() if texts} == {}


@pytest.mark.parametrize("cue", Cue)
def test_each_cue_has_a_pattern_that_needs_words(cue):
    assert not READER.says("", cue)
