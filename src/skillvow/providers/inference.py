"""Natural-language inference by a RoBERTa cross-encoder, run in NumPy from its published weights, with no torch."""

import json
from functools import cached_property
from typing import Any

from msgspec import Struct

from skillvow.core.protocols import Relation
from skillvow.providers.models import ModelUnavailableError, load_tokenizer, model_file

_MAX_PREMISE_LENGTH = 1200
_MAX_HYPOTHESIS_LENGTH = 600


class CrossEncoder:
    def __init__(self, model: str) -> None:
        self._model = model

    @cached_property
    def _network(self) -> "_Roberta":
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        try:
            with open(model_file(self._model, "config.json"), "rb") as stream:
                config = json.load(stream)
            if config.get("model_type") != "roberta":
                raise ModelUnavailableError(f"{self._model} is not a RoBERTa model")
            tokenizer = load_tokenizer(self._model)
            weights = load_file(model_file(self._model, "model.safetensors"))
        except (SafetensorError, ValueError) as error:
            raise ModelUnavailableError(f"{self._model} does not load: {error}") from None
        return _Roberta(tokenizer, config, weights)

    def relation(self, premise: str, hypothesis: str) -> tuple[Relation, float]:
        network = self._network
        probabilities = _softmax(network.logits(premise[:_MAX_PREMISE_LENGTH], hypothesis[:_MAX_HYPOTHESIS_LENGTH]))
        label = network.config["id2label"][str(probabilities.argmax())]
        return label.lower(), float(probabilities.max())


class _Roberta(Struct, frozen=True):
    """The forward pass of `RobertaForSequenceClassification`. `hidden` has one row for each token."""

    tokenizer: Any
    config: dict[str, Any]
    weights: dict[str, Any]

    def logits(self, premise: str, hypothesis: str) -> Any:
        import numpy as np

        max_tokens = self.config["max_position_embeddings"] - 2
        hidden = self._embed(self.tokenizer.encode((premise, hypothesis)).ids[:max_tokens])
        for number in range(self.config["num_hidden_layers"]):
            layer = f"roberta.encoder.layer.{number}"
            hidden = self._attention(hidden, f"{layer}.attention")
            hidden = self._feed_forward(hidden, layer)
        pooled = np.tanh(self._dense(hidden[0], "classifier.dense"))
        return self._dense(pooled, "classifier.out_proj")

    def _embed(self, tokens: list[int]) -> Any:
        import numpy as np

        positions = np.arange(len(tokens)) + self.config["pad_token_id"] + 1
        by_word = self.weights["roberta.embeddings.word_embeddings.weight"][tokens]
        by_position = self.weights["roberta.embeddings.position_embeddings.weight"][positions]
        by_token_type = self.weights["roberta.embeddings.token_type_embeddings.weight"][0]
        return self._layer_norm(by_word + by_position + by_token_type, "roberta.embeddings")

    def _attention(self, hidden: Any, name: str) -> Any:
        query = self._heads(hidden, f"{name}.self.query")
        key = self._heads(hidden, f"{name}.self.key")
        value = self._heads(hidden, f"{name}.self.value")
        attended = _softmax(query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5) @ value
        merged = attended.swapaxes(0, 1).reshape(hidden.shape)
        return self._layer_norm(hidden + self._dense(merged, f"{name}.output.dense"), f"{name}.output")

    def _heads(self, hidden: Any, name: str) -> Any:
        """A projection, split into one matrix for each attention head."""
        projected = self._dense(hidden, name)
        return projected.reshape(len(hidden), self.config["num_attention_heads"], -1).swapaxes(0, 1)

    def _feed_forward(self, hidden: Any, layer: str) -> Any:
        intermediate = _gelu(self._dense(hidden, f"{layer}.intermediate.dense"))
        return self._layer_norm(hidden + self._dense(intermediate, f"{layer}.output.dense"), f"{layer}.output")

    def _dense(self, x: Any, name: str) -> Any:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _layer_norm(self, x: Any, name: str) -> Any:
        import numpy as np

        deviation = np.sqrt(x.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        scaled = (x - x.mean(-1, keepdims=True)) / deviation
        return scaled * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Any) -> Any:
    import numpy as np

    return x / 2 * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))


def _softmax(x: Any) -> Any:
    import numpy as np

    exponentials = np.exp(x - x.max(-1, keepdims=True))
    return exponentials / exponentials.sum(-1, keepdims=True)
