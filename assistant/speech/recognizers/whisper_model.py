"""Turns OpenAI's Whisper weights into a CTranslate2 model, without torch or transformers."""

import contextlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from ....world.child import Child
from ..downloads import from_hub

NAME = "whisper-base.en"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def fetch_whisper() -> Path:
    return from_hub(NAME, f"openai/{NAME}", _FILES, _convert_apart)


def _convert_apart(source: Path, target: Path) -> None:
    """Converting takes more memory than a whole conversation, and a process gives it back."""
    with contextlib.closing(Child("the model's conversion", f"{__name__}:Converter")) as child:
        if damage := child.call("convert", source, target):
            raise ValueError(damage)


class Converter:
    """The child's side."""

    def convert(self, source: Path, target: Path) -> str:
        """What is wrong with the downloaded files, if anything."""
        try:
            _convert(source, target)
        except (ValueError, KeyError) as error:
            return str(error)
        return ""


def _convert(source: Path, target: Path) -> None:
    """Write an 8-bit model. Damaged files raise ValueError."""
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_bytes())
    try:
        weights = _Weights(load_file(source / "model.safetensors"))
    except SafetensorError as error:
        raise ValueError(str(error)) from error
    from ctranslate2.specs import WhisperSpec  # slow where torch is installed

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights.fill_encoder(spec.encoder)
    weights.fill_decoder(spec.decoder)
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.config.lang_ids = spec.config.alignment_heads = []
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _vocabulary(path: Path, size: int) -> list[str]:
    tokenizer = json.loads(path.read_bytes())
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{index * 0.02:.2f}|>" for index in range(size - len(tokens))]
    return tokens + timestamps


class _Weights:
    def __init__(self, tensors: dict[str, Any]) -> None:
        self._tensors = {name.removeprefix("model."): value for name, value in tensors.items()}

    def fill_encoder(self, encoder: Any) -> None:
        self._linear(encoder.conv1, "encoder.conv1")
        self._linear(encoder.conv2, "encoder.conv2")
        self._stack(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        embeddings = self._tensors["decoder.embed_tokens.weight"]
        decoder.embeddings.weight = decoder.projection.weight = embeddings
        self._stack(decoder, "decoder")
        for index, layer in enumerate(decoder.layer):
            name = f"decoder.layers.{index}.encoder_attn"
            self._attention(layer.attention, name, ["q"], ["k", "v"], ["out"])

    def _stack(self, stack: Any, side: str) -> None:
        stack.position_encodings.encodings = self._tensors[f"{side}.embed_positions.weight"]
        self._norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            self._attention(layer.self_attention, f"{name}.self_attn", ["q", "k", "v"], ["out"])
            self._linear(layer.ffn.linear_0, f"{name}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.fc2")
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, attention: Any, name: str, *groups: list[str]) -> None:
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group))

    def _linear(self, linear: Any, *names: str) -> None:
        """Several projections are fused into one. Whisper's key projections have no bias."""
        weights = [self._tensors[f"{name}.weight"] for name in names]
        linear.weight = np.concatenate(weights)
        linear.bias = np.concatenate(
            [
                self._tensors.get(f"{name}.bias", np.zeros(len(weight), weight.dtype))
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
