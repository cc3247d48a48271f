"""`paddle-ir inspect`."""

from __future__ import annotations

import collections
import dataclasses
import math
import os
from collections.abc import Iterator, Mapping

from paddle_ir import _core
from paddle_ir.tools import _native
from paddle_ir.tools.graph import Graph, Port
from paddle_ir.tools.inputs import Shapes, complete_shapes, parse_shapes
from paddle_ir.tools.locate import PathLike, locate
from paddle_ir.tools.report import (
    Progress,
    Report,
    amount,
    facts,
    printable_lines,
    shape_text,
    short_label,
    table,
)


@dataclasses.dataclass
class OpKind:
    name: str
    count: int
    multiplies: float = 0


@dataclasses.dataclass
class Reason:
    """Something that is true of some ops of one kind. `ops` is empty if they did not load."""

    kind: str
    reason: str
    count: int
    ops: list[str]


@dataclasses.dataclass
class Inspection(Report):
    program: str
    inputs: list[Port]
    outputs: list[Port]
    ops: list[OpKind]
    parameters: float
    unsupported: list[Reason]
    problem: str | None = None  # Why the model does not load, if no op is the cause.
    parameter_bytes: int | None = None
    # In convolutions and matrix products, for inputs of `shapes`. A loop's body counts once.
    multiplies: float | None = None
    shapes: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    uncounted: list[str] = dataclasses.field(default_factory=list)  # Their sizes depend on data.
    unfused: list[Reason] | None = None
    ir: str | None = None

    @property
    def ok(self) -> bool:
        return not self.unsupported and self.problem is None

    def sections(self) -> Iterator[str]:
        if self.ir is not None:  # Alone, so that it can be parsed again.
            yield printable_lines(self.ir.rstrip())
            return
        size = f" ({self.parameter_bytes / 1e6:.1f} MB)" if self.parameter_bytes else ""
        yield facts(
            program=self.program,
            ops=sum(op.count for op in self.ops),
            parameters=amount(self.parameters) + size,
            multiplies=self._multiplies_text(),
            supported="yes" if self.ok else "NO",
        )
        ports = [("input", x) for x in self.inputs] + [("output", x) for x in self.outputs]
        rows = [(role, x.name, x.dtype, shape_text(x.shape)) for role, x in ports]
        yield table(["", "name", "dtype", "shape"], rows)
        ops = [
            (op.name, op.count, amount(op.multiplies) if op.multiplies else "") for op in self.ops
        ]
        yield table(["op", ">count", ">multiplies"], ops)
        if self.unfused is not None:
            yield _reasons_table("not fused", self.unfused) or "Every op is fused."
        yield _reasons_table("unsupported", self.unsupported)
        yield printable_lines(self.problem or "")

    def _multiplies_text(self) -> str | None:
        if self.multiplies is None:
            return None
        text = amount(self.multiplies)
        if self.shapes:
            text += " at " + ", ".join(f"{x}={shape_text(s)}" for x, s in self.shapes.items())
        if any(op.name == "while" for op in self.ops):
            text += "; a loop's body counts once"
        if self.uncounted:
            text += f"; without {len(self.uncounted)} ops whose sizes depend on data"
        return text


def inspect(
    model: PathLike, *, shapes: Shapes | None = None, stage: str | None = None, why: bool = False
) -> Inspection:
    """Describe a model without running it, even one that cannot run.

    `stage` is a pass, or "source", after which to give the IR. `why` gives the reason for each op
    that is not fused. Both are for the declared extents, unless `shapes` says otherwise.
    """
    with Progress() as progress:
        progress.show("loading")
        files = locate(model)
        try:
            source = _native.Source(files.program, files.weights)
        except RuntimeError as error:
            if stage is not None:
                raise
            return _outline(files.program, str(error))
        graph = Graph(source)
        stated = parse_shapes(graph.inputs, shapes or {})
        progress.show("compiling")
        report = _describe(files.program, source, graph, complete_shapes(graph.inputs, stated))
        if why:
            report.unfused = _group(graph, source.unfused(stated))
        if stage is not None:
            text = source.text(stated, None if stage == "source" else stage)
            report.ir = text.decode(errors="backslashreplace")
        return report


def _describe(
    program: bytes, source: _native.Source, graph: Graph, shapes: dict[str, list[int]]
) -> Inspection:
    multiplies = source.multiplies(shapes)
    kinds: dict[str, OpKind] = {}
    uncounted = []
    for op in graph.ops:
        if not op.computes:
            continue
        kind = kinds.setdefault(op.kind, OpKind(op.kind, 0))
        kind.count += 1
        if math.isnan(count := multiplies.get(op.label, 0)):
            uncounted.append(op.label)
        else:
            kind.multiplies += count
    weights = [(dtype, math.prod(shape or [])) for _, dtype, shape in source.weights()]
    return Inspection(
        os.fsdecode(program),
        graph.inputs,
        graph.outputs,
        sorted(kinds.values(), key=lambda kind: (-kind.multiplies, -kind.count, kind.name)),
        parameters=sum(count for _, count in weights),
        unsupported=_group(graph, source.unsupported()),
        parameter_bytes=sum(count * _core.size_of(dtype) for dtype, count in weights),
        multiplies=sum(kind.multiplies for kind in kinds.values()),
        shapes=shapes,
        uncounted=uncounted,
    )


def _outline(program: bytes, problem: str) -> Inspection:
    inputs, outputs, counts, unknown, parameters = _native.outline(program)
    return Inspection(
        os.fsdecode(program),
        [Port(*port) for port in inputs],
        [Port(*port) for port in outputs],
        [OpKind(*item) for item in collections.Counter(counts).most_common()],
        parameters,
        [Reason(kind, "paddle-ir has no such op", counts[kind], []) for kind in sorted(unknown)],
        problem=None if unknown else problem,
    )


def _group(graph: Graph, reasons: Mapping[str, str]) -> list[Reason]:
    labels = collections.defaultdict(list)
    for op in graph.ops:
        if op.label in reasons:
            labels[op.kind, reasons[op.label]].append(op.label)
    return [Reason(kind, reason, len(ops), ops) for (kind, reason), ops in labels.items()]


def _reasons_table(title: str, reasons: list[Reason]) -> str:
    rows = [(x.kind, x.count, short_label(x.ops[0]) if x.ops else "", x.reason) for x in reasons]
    return table([title, ">count", "first", "reason"], rows)
