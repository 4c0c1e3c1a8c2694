"""The real embedding model, kept between runs in the checkout's ignored `.agents/` folder."""

import os
from pathlib import Path

import pytest

from amygdala_core.config.skills import DEFAULT_MODEL
from amygdala_core.language.skills.embeddings import model_file

CACHE = Path(__file__).parents[2] / ".agents/models"


def model_folder():
    try:
        import onnxruntime  # noqa: F401

        model_file(DEFAULT_MODEL, "onnx/model.onnx", CACHE)
        return Path(model_file(DEFAULT_MODEL, "tokenizer.json", CACHE)).parent
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs the `local` extra and {DEFAULT_MODEL}: {error}")
