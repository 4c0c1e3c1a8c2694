"""All reading of what people and agents wrote. Other packages use `READER` and the types in `statements.py`."""

from amygdala_core.language.data import compile_patterns as compile_patterns
from amygdala_core.language.plain import PlainReader
from amygdala_core.language.reader import Reader
from amygdala_core.language.tiers import TIERS as TIERS

READER: Reader = PlainReader()
