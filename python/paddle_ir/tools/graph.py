"""A model's ops and the data between them."""

from __future__ import annotations

import dataclasses
import fnmatch
from collections.abc import Iterable, Sequence

from paddle_ir.tools import _native

Tensor = tuple[str, str]  # An op's label and a result's name. A legacy model reuses names.


@dataclasses.dataclass
class Port:
    """A tensor as the model declares it. A dynamic extent is -1, and an unknown rank is None."""

    name: str
    dtype: str
    shape: list[int] | None


@dataclasses.dataclass(eq=False)
class Op:
    label: str  # As hooks give it: "pd_op.relu:7".
    position: int
    results: list[Port]
    parent: Op | None = dataclasses.field(default=None, repr=False)
    # One that has a later position is read from a loop's last iteration.
    inputs: list[Op] = dataclasses.field(default_factory=list, repr=False)
    varies: bool = False  # Whether it may depend on an input or an iteration.

    @property
    def kind(self) -> str:
        return self.label.rpartition(":")[0].partition(".")[2]

    @property
    def id(self) -> int:
        return int(self.label.rpartition(":")[2])

    @property
    def computes(self) -> bool:
        return self.kind not in ("data", "fetch")

    @property
    def is_in_loop(self) -> bool:
        return self.parent is not None and (self.parent.kind == "while" or self.parent.is_in_loop)


class Graph:
    """The ops in the order in which they finish, so a loop follows its body. No weight is an op."""

    def __init__(self, source: _native.Source) -> None:
        rows = source.graph()
        self.ops = [
            Op(label, position, [Port(*result) for result in results])
            for position, (label, _, _, results) in enumerate(rows)
        ]
        for op, (_, parent, inputs, _) in zip(self.ops, rows, strict=True):
            op.parent = self.ops[parent] if parent >= 0 else None
            op.inputs = [self.ops[i] for i in dict.fromkeys(inputs)]
            op.varies = op.kind == "data" or any(
                x.varies or x.position >= op.position for x in op.inputs
            )
        self.by_label = {op.label: op for op in self.ops}
        self.inputs = [op.results[0] for op in self.ops if op.kind == "data"]
        self.outputs = [op.results[0] for op in self.ops if op.kind == "fetch"]

    def tensors(self, patterns: Sequence[str] = ()) -> list[Tensor]:
        """The results whose name or op matches one of the globs; with no globs, all."""
        every = tensors_of(self.ops)
        chosen: set[Tensor] = set()
        for pattern in patterns:
            found = {(label, name) for label, name in every if _matches(pattern, label, name)}
            if not found:
                raise ValueError(f"no op or tensor matches {pattern!r}")
            chosen |= found
        return [tensor for tensor in every if not patterns or tensor in chosen]


def tensors_of(ops: Iterable[Op]) -> list[Tensor]:
    return [(op.label, x.name) for op in ops if op.computes for x in op.results]


def _matches(pattern: str, label: str, name: str) -> bool:
    op = label.partition(".")[2]
    words = (name, label, op, op.rpartition(":")[0])
    return pattern in words or any(fnmatch.fnmatchcase(word, pattern) for word in words)


def ancestors(ops: Iterable[Op], *, across_iterations: bool) -> set[Op]:
    """The ops, and all whose results reach them."""
    found = set(ops)
    pending = list(found)
    while pending:
        op = pending.pop()
        inputs = [x for x in op.inputs if across_iterations or x.position < op.position]
        if across_iterations and op.parent is not None:
            inputs += op.parent.inputs  # Its condition decides whether the op runs at all.
        pending += [x for x in inputs if x not in found]
        found.update(inputs)
    return found
