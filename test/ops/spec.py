"""The vocabulary of the files in cases/, which tools/make_op_tests.py runs under real Paddle.

Each file has a dict `CASES`:

    "add": Case(lambda x, y: x + y, f32((2, 5), 3), weight(f32(3))),

An extent is a number, or a pair for a dynamic one: the model then runs twice, once with each.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

Extent = int | tuple[int, int]


@dataclass(frozen=True)
class Input:
    dtype: str
    shape: tuple[Extent, ...]
    low: float = 0
    high: float = 0
    values: Any = None
    is_weight: bool = False

    @property
    def declared_shape(self) -> list[int]:
        return [-1 if isinstance(extent, tuple) else extent for extent in self.shape]

    def draw(self, seed: int, run: int) -> np.ndarray:
        """Values in [low, high). Floats all differ, and lie on a grid so that they compress."""
        if self.values is not None:
            return np.array(self.values, self.dtype)
        shape = [extent[run] if isinstance(extent, tuple) else extent for extent in self.shape]
        random = np.random.RandomState(seed)  # Its stream is the same in every NumPy.
        if not self.dtype.startswith("float"):
            return np.array(random.randint(int(self.low), int(self.high), shape), self.dtype)
        points = max(1024, int(np.prod(shape)))
        shares = random.choice(points, shape, replace=False) / points
        return np.array(self.low + (self.high - self.low) * shares, self.dtype)


def tensor(dtype: str, *shape: Extent, low: float, high: float) -> Input:
    return Input(dtype, shape, low, high)


f16 = partial(tensor, "float16", low=-2, high=2)
f32 = partial(tensor, "float32", low=-2, high=2)
f64 = partial(tensor, "float64", low=-2, high=2)
u8 = partial(tensor, "uint8", low=0, high=256)
i32 = partial(tensor, "int32", low=0, high=10)
i64 = partial(tensor, "int64", low=0, high=10)
boolean = partial(tensor, "bool", low=0, high=2)


def given(values: Any, dtype: str = "float32") -> Input:
    """An input with exactly these values."""
    return Input(dtype, np.shape(values), values=values)


def weight(spec: Input) -> Input:
    """A parameter of the model, not an input."""
    return replace(spec, is_weight=True)


class Case:
    """A function of static-graph tensors that returns one tensor or a nested list of them.

    It is saved as PIR JSON, and as a legacy file too if Paddle 2.6 can run it and agrees on the
    results. `only` asks for one format. Floats must match within `tolerance * (1 + |expected|)`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *inputs: Input,
        only: Literal["pir", "legacy"] | None = None,
        tolerance: float = 1e-5,
    ) -> None:
        self.function = function
        self.inputs = inputs
        self.only = only
        self.tolerance = tolerance
        self.runs = 2 if any(-1 in spec.declared_shape for spec in inputs) else 1


def raw(op: str, *arguments: Any) -> Any:
    """A PIR op that has no public function, with its arguments in order."""
    import paddle

    return getattr(paddle._C_ops, op)(*arguments)


def legacy(op: str, inputs: dict[str, Any], outputs: str = "Out", **attributes: Any) -> list[Any]:
    """A legacy op. `outputs` lists slots, as in "Out Index:int32 XShape-".

    A slot is float32 unless it names a dtype, and is returned unless it ends in a minus sign.
    """
    import paddle

    block = paddle.static.default_main_program().current_block()
    slots, returned = {}, []
    for output in outputs.split():
        slot, _, dtype = output.rstrip("-").partition(":")
        slots[slot] = block.create_var(dtype=dtype or "float32")
        if not output.endswith("-"):
            returned.append(slots[slot])
    block.append_op(type=op, inputs=inputs, outputs=slots, attrs=attributes)
    return returned
