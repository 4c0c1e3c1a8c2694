"""Matches a request to a skill by meaning, with a sentence model in ONNX form. Needs the `local` extra."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amygdala_core.language.skills.words import by_words, echoes_name, is_about_the_repository, is_routine
from amygdala_core.model.errors import AmygdalaError

if TYPE_CHECKING:
    from amygdala_core.world.skills import Skill

_log = logging.getLogger(__name__)
_ENOUGH, _SURE, _LEAD = 0.35, 0.55, 0.10  # cosines, for all-MiniLM-L6-v2
_TOKENS, _VECTORS, _FEWEST_WORDS, _BRIEF = 128, 4000, 3, 12
_DELAY = 1.0  # a process that answers one event has left by then, and so never starts a download
_RETRY_SECONDS = 600


class Embeddings:
    """Thread-safe. Only `prepare` is slow."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._encoder: _Encoder | None = None
        self._vectors: dict[Skill, Any] = {}
        self._preparing = threading.Lock()
        self._retry_at = 0.0

    def ready(self, skills: Sequence[Skill]) -> bool:
        """Never waits: what is missing is prepared in the background."""
        vectors = self._vectors
        if self._encoder and all(skill in vectors for skill in skills):
            return True
        if time.monotonic() >= self._retry_at and self._preparing.acquire(blocking=False):
            timer = threading.Timer(_DELAY, self._prepare_quietly, [skills])
            timer.daemon = True
            timer.start()
        return False

    def prepare(self, skills: Sequence[Skill]) -> None:
        """Fetches and loads the model if need be, and embeds the descriptions."""
        try:
            encoder = self._encoder = self._encoder or _Encoder(self._model)
            known = self._vectors if len(self._vectors) < _VECTORS else {}
            self._vectors = known | {skill: encoder.encode(_text(skill)) for skill in skills if skill not in known}
        except ImportError as error:
            raise AmygdalaError("config", f"embeddings need amygdala-tui[local]: {error}") from error
        except Exception as error:  # onnxruntime and tokenizers have no narrower base class
            cause = " ".join(str(error).split())[:200]
            raise AmygdalaError("config", f"the model {self._model} cannot be loaded: {cause}") from error

    def match(self, request: str, skills: Sequence[Skill]) -> Skill | None:
        """Among the prepared skills; None unless one is near, and clearly the nearest."""
        if not self._encoder or len(request.split()) < _FEWEST_WORDS or is_routine(request):
            return by_words(request, skills)  # the model finds such requests near to any skill about code
        asked, vectors = self._encoder.encode(request), self._vectors
        scores = ((float(asked @ vectors[skill]), skill) for skill in skills if skill in vectors)
        ranked = sorted(scores, key=lambda pair: -pair[0])
        if not ranked or ranked[0][0] < _ENOUGH or (len(ranked) > 1 and ranked[0][0] - ranked[1][0] < _LEAD):
            return None
        nearness, nearest = ranked[0]
        # Talk of commits and tests, or a long text, drifts toward any skill about code, so it needs a second sign.
        drifts = is_about_the_repository(request) or len(request.split()) > _BRIEF
        return None if drifts and nearness < _SURE and not echoes_name(request, nearest) else nearest

    def _prepare_quietly(self, skills: Sequence[Skill]) -> None:
        try:
            self.prepare(skills)
        except AmygdalaError as error:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            _log.warning("skills are matched by words, because %s", error)
        finally:
            self._preparing.release()


def _text(skill: Skill) -> str:
    name = skill.name.rpartition(":")[2].replace("-", " ")
    return f"{name}: {skill.description}".encode(errors="replace").decode()


class _Encoder:
    def __init__(self, model: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self._tokenizer = Tokenizer.from_file(model_file(model, "tokenizer.json"))
        self._tokenizer.enable_truncation(_TOKENS)
        self._tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        weights = model_file(model, "onnx/model.onnx")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def encode(self, text: str) -> Any:
        """The mean of the tokens' vectors, at unit length."""
        import numpy

        tokens = self._tokenizer.encode(text)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {each.name: numpy.array([given[each.name]], dtype=numpy.int64) for each in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / numpy.linalg.norm(mean)


def model_file(model: str, name: str, cache: Path | None = None) -> str:
    """From the folder that `model` names, or else from Hugging Face, which is asked only for what is not cached."""
    folder = Path(os.path.expanduser(model))
    if folder.is_absolute():
        for path in (folder / name, folder / Path(name).name):
            if path.is_file():
                return str(path)
        raise FileNotFoundError(f"{folder} has no {name}")

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name, cache_dir=cache)
    return cached if isinstance(cached, str) else str(hf_hub_download(model, name, cache_dir=cache))
