"""The `[skills]` table of `config.toml`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class Skills(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    matcher: Literal["words", "embeddings"] = "words"
    model: str = Field(default=DEFAULT_MODEL, min_length=1)  # a name on Hugging Face, or a folder

    @field_validator("matcher", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value
