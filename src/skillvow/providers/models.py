"""Finding the files of a local model."""

import os
from typing import Any

from skillvow.core.errors import SkillvowError


class ModelUnavailableError(SkillvowError):
    """A model cannot be found or loaded. The check that needed it is reported as unchecked."""


def is_on_disk(model: str, *names: str) -> bool:
    """Whether these files of the model can be looked for with no network."""
    if os.path.isdir(model):
        return True
    import huggingface_hub

    try:
        return all(isinstance(huggingface_hub.try_to_load_from_cache(model, name), str) for name in names)
    except ValueError:  # not a name that the hub allows
        return False


def model_file(model: str, *names: str) -> str:
    """The first of these files, from a folder or from the Hugging Face Hub. A cached file needs no network."""
    if os.path.isdir(model):
        for name in names:
            file = os.path.join(model, name)
            if os.path.isfile(file):
                return file
        raise ModelUnavailableError(f"the folder {model} has no {names[0]}")
    import huggingface_hub

    try:
        cached = huggingface_hub.try_to_load_from_cache(model, names[0])
        if isinstance(cached, str):
            return cached
        return str(huggingface_hub.hf_hub_download(model, names[0]))
    except Exception as error:  # the hub's client raises its own errors and those of its HTTP library
        raise ModelUnavailableError(f"the model {model} could not be downloaded ({type(error).__name__})") from None


def load_tokenizer(model: str) -> Any:
    """A tokenizer that neither pads nor truncates, whatever its file says."""
    from tokenizers import Tokenizer

    file = model_file(model, "tokenizer.json")
    try:
        tokenizer: Any = Tokenizer.from_file(file)
    except Exception as error:  # tokenizers raises a bare Exception
        raise ModelUnavailableError(f"{file} is no tokenizer: {error}") from None
    tokenizer.padding = None
    tokenizer.truncation = None
    return tokenizer.compile()
