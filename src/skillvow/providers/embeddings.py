"""Similarity by ONNX sentence embeddings."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from skillvow.providers.models import ModelUnavailableError, model_file, tokenizer

_CHUNK = 126
"""Tokens at a time. These models were trained on short texts, so a long one is the mean of its chunks."""


class Embeddings:
    def __init__(self, model: str) -> None:
        self._model = model
        self._vectors: dict[str, Any] = {}

    @property
    def method(self) -> str:
        return f"embedding {self._model}"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime

        file = model_file(self._model, "onnx/model.onnx", "model.onnx")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        try:
            session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelUnavailableError(f"{file} does not load: {error}") from None
        return tokenizer(self._model), session

    def _vector(self, text: str) -> Any:
        import numpy as np

        if text not in self._vectors:
            words, session = self._loaded
            first, *ids, last = words.encode(text.encode("utf-8", "replace").decode()).ids
            total: Any = 0
            for start in range(0, len(ids) or 1, _CHUNK):
                chunk = np.array([[first, *ids[start : start + _CHUNK], last]], dtype=np.int64)
                feed = {
                    "input_ids": chunk,
                    "attention_mask": np.ones_like(chunk),
                    "token_type_ids": np.zeros_like(chunk),
                }
                total += session.run(None, {given.name: feed[given.name] for given in session.get_inputs()})[0][0].sum(
                    0
                )
            self._vectors[text] = total / (np.linalg.norm(total) or 1)
        return self._vectors[text]

    def scores(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        import numpy as np

        if not texts or not others:
            return [[] for _ in texts]
        ours, theirs = (np.stack([self._vector(text) for text in group]) for group in (texts, others))
        return list(np.minimum(ours @ theirs.T, 1).astype(float).round(4).tolist())
