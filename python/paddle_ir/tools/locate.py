"""From what a user calls a model to its two files."""

from __future__ import annotations

import dataclasses
import os
import re

from paddle_ir import _core

PathLike = str | os.PathLike[str]

HUB_ID = re.compile(r"(?P<repo>(?P<owner>\w[\w.-]*)/[\w.-]+)(@(?P<revision>[\w./-]+))?", re.ASCII)
HUB_FILES = [
    f"{stem}.{suffix}"
    for stem in ("inference", "model")
    for suffix in ("json", "pdmodel", "pdiparams")
]


@dataclasses.dataclass(frozen=True)
class ModelFiles:
    program: bytes
    weights: bytes


def locate(model: PathLike) -> ModelFiles:
    """`model` is a folder, a program file or a Hugging Face id."""
    name = os.fspath(model)
    if os.path.isdir(name):
        return ModelFiles(*_core.find_model(os.fsencode(name)))
    if os.path.exists(name):
        folder, file = os.path.split(os.fsencode(name))
        if file.startswith(b"__model__"):
            return ModelFiles(*_core.find_model(folder or b"."))
        return ModelFiles(os.fsencode(name), os.fsencode(os.path.splitext(name)[0] + ".pdiparams"))
    # A slip in a local path is no reason to go to the network.
    hub_id = HUB_ID.fullmatch(name) if isinstance(model, str) else None
    if hub_id is None or os.path.isdir(hub_id["owner"]) or name.endswith((".json", ".pdmodel")):
        raise FileNotFoundError(f"{name}: no such folder or file")
    return locate(_download(hub_id["repo"], hub_id["revision"]))


def _download(repo: str, revision: str | None) -> str:
    try:
        import huggingface_hub
    except ImportError:
        raise RuntimeError(
            f"{repo}: no such folder or file. To fetch it from Hugging Face, "
            "run `pip install huggingface_hub`"
        ) from None
    try:
        folder = huggingface_hub.snapshot_download(
            repo, revision=revision, allow_patterns=HUB_FILES
        )
    except Exception as error:  # The library passes on those of its HTTP client too.
        reason = " ".join(str(error).split())
        raise RuntimeError(
            f"{repo}: no such folder, and Hugging Face did not give it: {reason}"
        ) from error
    if not any(os.path.exists(os.path.join(folder, file)) for file in HUB_FILES):
        raise RuntimeError(f"{repo}: this Hugging Face repository has no exported Paddle model")
    return str(folder)
