"""From the config to the providers that it names."""

import os
from importlib.util import find_spec

from skillvow.core.protocols import Inference, Similarity
from skillvow.core.snapshot import Snapshot


def _semantic_model(snapshot: Snapshot, name: str) -> str | None:
    """The folder or hub name to load, or None without the `semantic` extra or with it switched off."""
    if not snapshot.config.semantic.enabled or os.environ.get("SKILLVOW_SEMANTIC") == "off":
        return None
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub", "safetensors"))):
        return None
    folder = os.path.join(snapshot.root, os.path.expanduser(name))
    return folder if os.path.isdir(folder) else name


def similarity_for(snapshot: Snapshot) -> Similarity | None:
    from skillvow.providers.embeddings import Embeddings

    model = _semantic_model(snapshot, snapshot.config.semantic.model)
    return Embeddings(model) if model else None


def inference_for(snapshot: Snapshot) -> Inference | None:
    from skillvow.providers.inference import CrossEncoder

    model = _semantic_model(snapshot, snapshot.config.semantic.inference_model)
    return CrossEncoder(model) if model else None
