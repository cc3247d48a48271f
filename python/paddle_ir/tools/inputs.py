"""A model's inputs: read from files, or made up."""

from __future__ import annotations

import dataclasses
import math
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paddle_ir.tools.graph import Port
from paddle_ir.tools.locate import PathLike
from paddle_ir.tools.report import shape_text, table

Array = NDArray[Any]
# Arrays by name; or files as `--input` takes them: "x.npy", "name=x.npy" or "all.npz".
Inputs = Mapping[str, Array] | PathLike | Sequence[PathLike]
# Extents by name; or texts as `--shape` takes them: "1x3x64x64" or "name=1x3x64x64".
Shapes = Mapping[str, Sequence[int]] | str | Sequence[str]

IMAGE_EXTENT = 320  # Detectors need a multiple of 32 or 64.
SEQUENCE_LENGTH = 128


@dataclasses.dataclass
class Input(Port):
    """What a model was fed. `origin` is "given", "random" or "random, guessed shape"."""

    origin: str


def inputs_table(inputs: Sequence[Input]) -> str:
    rows = [(x.name, x.dtype, shape_text(x.shape), x.origin) for x in inputs]
    return table(["input", "dtype", "shape", "data"], rows)


def make_feed(
    ports: Sequence[Port], inputs: Inputs | None, shapes: Shapes | None
) -> tuple[dict[str, Array], list[Input]]:
    """An array for each input, and where each came from."""
    arrays = _read_inputs(ports, inputs or {})
    stated = parse_shapes(ports, shapes or {})
    for port in ports:
        if port.name in arrays and port.name in stated:
            raise ValueError(f"input '{port.name}' has both data and a shape; give only one")
        if arrays and port.name not in arrays and port.name not in stated:
            raise ValueError(f"input '{port.name}' has no data; give it a file, or a shape")
    chosen = complete_shapes(ports, stated | {name: list(x.shape) for name, x in arrays.items()})
    rng = np.random.default_rng(0)
    feed, described = {}, []
    for port in ports:
        shape = chosen[port.name]
        if port.name in arrays:
            feed[port.name], origin = arrays[port.name], "given"
        else:
            feed[port.name] = _make_up(port, chosen, rng)
            is_certain = port.name in stated or shape[1:] == (port.shape or [])[1:]
            origin = "random" if is_certain else "random, guessed shape"
        described.append(Input(port.name, port.dtype, shape, origin))
    return feed, described


def parse_shapes(ports: Sequence[Port], shapes: Shapes) -> dict[str, list[int]]:
    """Shapes with no name go to the inputs in order if each gets one, and else by rank."""
    if isinstance(shapes, Mapping):
        named = {_known(ports, name): list(shape) for name, shape in shapes.items()}
    else:
        specs = [spec.rpartition("=") for spec in ([shapes] if isinstance(shapes, str) else shapes)]
        named = {_known(ports, name): _extents(text) for name, _, text in specs if name}
        bare = [_extents(text) for name, _, text in specs if not name]
        named |= _place([port for port in ports if port.name not in named], bare)
    for port in ports:
        shape = named.get(port.name)
        if shape is not None and (len(shape) != _rank(port) or min(shape, default=0) < 0):
            declared = shape_text(port.shape)
            raise ValueError(
                f"input '{port.name}' is {declared}, and cannot be {shape_text(shape)}"
            )
    return named


def complete_shapes(ports: Sequence[Port], known: dict[str, list[int]]) -> dict[str, list[int]]:
    """Guesses the rest. A dynamic extent follows a known input's, as a mask does its ids."""
    batch = next((shape[0] for shape in known.values() if shape), 1)
    shapes = {}
    for port in ports:
        rank = _rank(port)
        typical = [batch] + [IMAGE_EXTENT if rank == 4 else SEQUENCE_LENGTH] * rank
        like = next((shape for shape in known.values() if len(shape) == rank), typical)
        guess = [n if n >= 0 else like[axis] for axis, n in enumerate(port.shape or [])]
        shapes[port.name] = known.get(port.name, guess)
    return shapes


def _rank(port: Port) -> int:
    return len(port.shape or [])


def _listed(ports: Sequence[Port]) -> str:
    return ", ".join(f"{port.name} ({shape_text(port.shape)})" for port in ports) or "none"


def _known(ports: Sequence[Port], name: str) -> str:
    if all(port.name != name for port in ports):
        raise ValueError(f"the model has no input named '{name}'; it has {_listed(ports)}")
    return name


def _extents(text: str) -> list[int]:
    if not re.fullmatch(r"\d{1,18}([x,]\d{1,18})*", text):
        raise ValueError(f"'{text}' is not a shape, such as 1x3x640x640")
    return [int(n) for n in re.split("[x,]", text)]


def _place(ports: Sequence[Port], shapes: list[list[int]]) -> dict[str, list[int]]:
    if len(shapes) == len(ports):
        return {port.name: shape for port, shape in zip(ports, shapes, strict=True)}
    placed: dict[str, list[int]] = {}
    for shape in shapes:
        names = [port.name for port in ports if _rank(port) == len(shape)]
        if not names or names[0] in placed:
            raise ValueError(
                f"cannot tell which input is {shape_text(shape)}; write NAME=SHAPE. "
                f"Those that have no shape yet: {_listed(ports)}"
            )
        placed |= dict.fromkeys(names, shape)
    return placed


def _read_inputs(ports: Sequence[Port], inputs: Inputs) -> dict[str, Array]:
    if isinstance(inputs, Mapping):
        return {_known(ports, name): np.asarray(array) for name, array in inputs.items()}
    arrays: dict[str, Array] = {}
    unnamed: list[Array] = []
    for file in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        spec = os.fspath(file)
        name, path = spec.split("=", 1) if "=" in spec and not os.path.exists(spec) else ("", spec)
        loaded = load_arrays(path)
        if isinstance(loaded, dict) and not name:
            arrays |= {_known(ports, key): array for key, array in loaded.items()}
        elif isinstance(loaded, dict):
            raise ValueError(f"{path}: an .npz file names its own arrays; leave out '{name}='")
        elif name:
            arrays[_known(ports, name)] = loaded
        else:
            unnamed.append(loaded)
    rest = [port for port in ports if port.name not in arrays]
    if unnamed and len(unnamed) != len(rest):
        raise ValueError(
            f"cannot tell which input a file is for; write NAME=FILE. There are {_listed(ports)}"
        )
    return arrays | {port.name: array for port, array in zip(rest, unnamed, strict=False)}


def load_arrays(path: PathLike) -> Array | dict[str, Array]:
    """An .npy file's array, or an .npz file's by name. Pickles are refused."""
    with open(path, "rb") as file:
        try:
            loaded = np.load(file)
            return loaded if isinstance(loaded, np.ndarray) else dict(loaded)
        except (ValueError, EOFError, zipfile.BadZipFile):
            raise ValueError(f"{path}: not a whole .npy or .npz file of numbers") from None


def _make_up(port: Port, shapes: dict[str, list[int]], rng: np.random.Generator) -> Array:
    shape = shapes[port.name]
    if math.prod(shape) >= 1 << 40:
        raise MemoryError(f"input '{port.name}' of {shape_text(shape)} does not fit in memory")
    image = next((other for other in shapes.values() if len(other) == 4), None)
    values: Array
    # PaddleDetection's models take these two beside the image, and find nothing in noise.
    if port.name == "im_shape" and image and shape[-1:] == [2]:
        values = np.broadcast_to(image[2:], shape)
    elif port.name == "scale_factor":
        values = np.ones(shape)
    elif "float" in port.dtype or "complex" in port.dtype:
        values = rng.random(shape, np.float32)
    else:  # Any table has rows 0 and 1. A vector is more likely to hold lengths than ids.
        values = rng.integers(0 if len(shape) > 1 else 1, 2, shape)
    if port.dtype == "bfloat16":
        return np.asarray(np.array(values, np.float32).view(np.uint32) >> 16, np.uint16)
    return np.array(values, port.dtype)
