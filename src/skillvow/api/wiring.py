"""From the config to the providers that it names."""

import os
from importlib.util import find_spec

import msgspec

from skillvow.core import paths
from skillvow.core.config import Config, RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Inference, Similarity
from skillvow.core.runner_table import RUNNER_KINDS
from skillvow.core.snapshot import Snapshot
from skillvow.providers.judge import ModelJudge
from skillvow.runners import runner_for

_SEMANTIC_PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub", "safetensors")


def _semantic_model(snapshot: Snapshot, name: str) -> str | None:
    """The folder or hub name to load, or None without the `semantic` extra or with it switched off."""
    if not snapshot.config.semantic.enabled or os.environ.get("SKILLVOW_SEMANTIC") == "off":
        return None
    if not all(map(find_spec, _SEMANTIC_PACKAGES)):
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


def runner_settings(config: Config, kind: str | None) -> RunnerSettings | None:
    """The settings for the runner `kind`, or by default those of `[runner]`.

    With neither there is no runner. A model costs money, so none is chosen for the user.
    """
    if kind is None or (config.runner and config.runner.kind == kind):
        return config.runner
    if kind not in RUNNER_KINDS:
        raise SkillvowError(f"there is no runner '{kind}'")
    return RunnerSettings(kind)


def judge_for(snapshot: Snapshot) -> ModelJudge | None:
    settings = snapshot.config.judge
    if settings is None:
        return None
    command = tuple(_absolute_if_file(snapshot, word) for word in settings.command)
    return ModelJudge(runner_for(msgspec.structs.replace(settings, command=command)))


def _absolute_if_file(snapshot: Snapshot, word: str) -> str:
    """The judge works in an empty folder, so a script of the repository needs its whole path."""
    if snapshot.is_file(paths.join("", word)):
        return os.path.join(snapshot.root, word)
    return word
