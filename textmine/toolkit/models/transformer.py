"""Loading a Hugging Face transformer. It needs the `neural` extra."""

from typing import Any

from textmine.errors import ModelError


def load_transformer(
    name: str, kind: str, safetensors_only: bool = True, **tokenizer_options: Any
) -> tuple[Any, Any]:
    """The tokenizer and the model of this name or folder. `kind` is such as "AutoModel"."""
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError as error:
        raise ModelError(
            f"{name} needs {error.name}, which is not installed",
            "install the neural extra: pip install 'textmine[neural]'",
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return (
            transformers.AutoTokenizer.from_pretrained(name, **tokenizer_options),
            getattr(transformers, kind).from_pretrained(
                name, use_safetensors=safetensors_only or None
            ),
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"cannot load {name}: {cause}",
            "check the name and the network, or name a folder with safetensors weights",
        ) from error
