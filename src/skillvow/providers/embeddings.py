"""Similarity by ONNX sentence embeddings."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from skillvow.providers.models import ModelUnavailableError, is_on_disk, load_tokenizer, model_file

_CHUNK_TOKENS = 126
"""These models were trained on short texts, so a long one is the mean of its chunks."""


class Embeddings:
    def __init__(self, model: str) -> None:
        self._model = model
        self._vectors: dict[str, Any] = {}
        self._failure: str | None = None

    @property
    def method(self) -> str:
        return f"embedding {self._model}"

    @cached_property
    def is_on_disk(self) -> bool:
        return is_on_disk(self._model, "onnx/model.onnx", "tokenizer.json")

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        file = model_file(self._model, "onnx/model.onnx", "model.onnx")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3  # errors only
        try:
            return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise ModelUnavailableError(f"{file} does not load: {error}") from None

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self._model)

    def scores(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        import numpy as np

        if not texts or not others:
            return [[] for _ in texts]
        text_vectors = np.stack([self._vector(text) for text in texts])
        other_vectors = np.stack([self._vector(text) for text in others])
        cosines = np.minimum(text_vectors @ other_vectors.T, 1)
        return list(cosines.astype(float).round(4).tolist())

    def _vector(self, text: str) -> Any:
        if self._failure:
            raise ModelUnavailableError(self._failure)
        if text not in self._vectors:
            try:
                self._vectors[text] = self._embed(text)
            except ModelUnavailableError as error:
                self._failure = error.message
                raise
        return self._vectors[text]

    def _embed(self, text: str) -> Any:
        """The mean of the text's token vectors, scaled to length 1."""
        import numpy as np

        session = self._session
        valid_text = text.encode("utf-8", "replace").decode()
        start_token, *tokens, end_token = self._tokenizer.encode(valid_text).ids
        total: Any = 0
        for offset in range(0, max(len(tokens), 1), _CHUNK_TOKENS):
            chunk = [start_token, *tokens[offset : offset + _CHUNK_TOKENS], end_token]
            total += _token_vectors(session, chunk).sum(0)
        return total / (np.linalg.norm(total) or 1)


def _token_vectors(session: Any, tokens: list[int]) -> Any:
    import numpy as np

    batch = np.array([tokens], dtype=np.int64)
    known_inputs = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
    inputs = {model_input.name: known_inputs[model_input.name] for model_input in session.get_inputs()}
    hidden_states = session.run(None, inputs)[0]
    return hidden_states[0]
