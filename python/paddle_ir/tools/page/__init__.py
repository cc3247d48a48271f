"""The profile as one HTML file, which loads nothing else."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paddle_ir.tools.graph import Graph, Op
from paddle_ir.tools.inputs import Array
from paddle_ir.tools.report import shape_text, short_label

FOLDER = Path(__file__).parent
SCRIPTS = ["common", "layout", "graph", "timeline", "roofline", "table", "main"]
SHAPE_OPS = ("shape", "shape64")


def render(profile: dict[str, Any], graph: Graph, spans: Array) -> str:
    """`profile` is the report, in JSON's types; `spans` are in order of thread and start."""
    data = {
        **profile,
        "op_count": sum(op.computes for op in graph.ops),
        "groups": fused_groups(graph, [x["sources"] for x in profile["instructions"]]),
        "threads_spans": [_pack(spans[spans[:, 1] == t]) for t in range(profile["threads"])],
    }
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in SCRIPTS)])
    parts = {
        "style": _read("style.css"),
        "script": script,
        "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no `<`, no name from the model can end the element that holds it.
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return _read("page.html").format_map(parts)


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _pack(spans: Array) -> list[int]:
    """Triples of an instruction, the pause before it and its length, in units of 10 ns."""
    ticks = np.diff(spans[:, 2:].ravel() // 10, prepend=0).reshape(-1, 2)
    packed: list[int] = np.column_stack([spans[:, 0], ticks]).ravel().tolist()
    return packed


def fused_groups(graph: Graph, sources: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
    """The graph, with the ops that the same instructions compute drawn together. It has no cycles.

    `sources` has each instruction's ops. The last of them heads a group, as do inputs, outputs and
    control flow. Any other op was folded or fused into what reads it, so it joins the first group
    that does.
    """
    instructions: dict[Op, list[int]] = {}
    for index, labels in enumerate(sources):
        if ops := [graph.by_label[label] for label in labels if label in graph.by_label]:
            instructions.setdefault(max(ops, key=lambda op: op.position), []).append(index)

    on_data: set[Op] = set()  # The rest is arithmetic on weights and shapes, which costs nothing.
    for op in graph.ops:
        reads_data = any(x in on_data or x.position >= op.position for x in op.inputs)
        if op.kind == "data" or op in instructions or (reads_data and op.kind not in SHAPE_OPS):
            on_data.add(op)

    head_of: dict[Op, Op] = {}
    first_reader: dict[Op, Op] = {}
    for op in reversed(graph.ops):
        if op.computes and op not in on_data:
            continue
        head = first_reader.get(op, op)
        stands_alone = op in instructions or not op.computes or op.kind in ("if", "while")
        if stands_alone or head.parent is not op.parent or head.kind in ("fetch", "if", "while"):
            head = op
        head_of[op] = head
        for x in op.inputs:
            if x.position < op.position:
                first_reader[x] = min(first_reader.get(x, head), head, key=lambda op: op.position)

    members: dict[Op, list[Op]] = {op: [] for op in graph.ops if head_of.get(op) is op}
    for op in reversed(head_of):
        members[head_of[op]].append(op)
    number = {head: index for index, head in enumerate(members)}
    groups = []
    for head, ops in members.items():
        read = {number[head_of[x]] for op in ops for x in op.inputs if x in head_of}
        groups.append(
            {
                "ops": [short_label(op.label) for op in ops],
                "role": {"data": "input", "fetch": "output"}.get(head.kind),
                "tensor": head.results[0].name if head.results else "",
                "shape": shape_text(head.results[0].shape) if head.results else "",
                "inputs": sorted(index for index in read if index < number[head]),
                "instructions": instructions.get(head, []),
            }
        )
    return groups
