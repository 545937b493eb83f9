"""Natural-language inference by a RoBERTa cross-encoder, run in NumPy from its published weights, with no torch."""

import json
from functools import cached_property
from typing import Any

from skillvow.core.protocols import Relation
from skillvow.providers.models import ModelUnavailableError, model_file, tokenizer


class CrossEncoder:
    def __init__(self, model: str) -> None:
        self._model = model

    @cached_property
    def _loaded(self) -> tuple[Any, dict[str, Any], dict[str, Any]]:
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        try:
            with open(model_file(self._model, "config.json"), "rb") as stream:
                settings = json.load(stream)
            if settings.get("model_type") != "roberta":
                raise ModelUnavailableError(f"{self._model} is not a RoBERTa model")
            return tokenizer(self._model), settings, load_file(model_file(self._model, "model.safetensors"))
        except (SafetensorError, ValueError) as error:
            raise ModelUnavailableError(f"{self._model} does not load: {error}") from None

    def relation(self, premise: str, hypothesis: str) -> tuple[Relation, float]:
        words, settings, _ = self._loaded
        ids = words.encode((premise[:1200], hypothesis[:600])).ids[: settings["max_position_embeddings"] - 2]
        chances = _softmax(self._logits(ids))
        return settings["id2label"][str(chances.argmax())].lower(), float(chances.max())

    def _logits(self, ids: list[int]) -> Any:
        import numpy as np

        _, settings, weights = self._loaded

        def dense(x: Any, name: str) -> Any:
            return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

        def normal(x: Any, name: str) -> Any:
            scaled = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + settings["layer_norm_eps"])
            return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

        table = {
            kind: weights[f"roberta.embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        }
        positions = np.arange(len(ids)) + settings["pad_token_id"] + 1
        x = normal(table["word"][ids] + table["position"][positions] + table["token_type"][0], "roberta.embeddings")
        for number in range(settings["num_hidden_layers"]):
            layer = f"roberta.encoder.layer.{number}"
            query, key, value = (
                dense(x, f"{layer}.attention.self.{part}")
                .reshape(len(ids), settings["num_attention_heads"], -1)
                .swapaxes(0, 1)
                for part in ("query", "key", "value")
            )
            attended = _softmax(query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5) @ value
            x = x + dense(attended.swapaxes(0, 1).reshape(x.shape), f"{layer}.attention.output.dense")
            x = normal(x, f"{layer}.attention.output")
            wide = dense(x, f"{layer}.intermediate.dense")
            wide = wide / 2 * (1 + np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide)))  # GELU
            x = normal(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        return dense(np.tanh(dense(x[0], "classifier.dense")), "classifier.out_proj")


def _softmax(x: Any) -> Any:
    import numpy as np

    raised = np.exp(x - x.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
