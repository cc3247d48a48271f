"""Finds the op at which two runs part, while looking at only a few tensors at a time.

Looking at a tensor of compiled code forces it into memory, so looking at them all would test code
that no user runs. This is a bisection of the graph instead: of the ops that lead to a tensor that
differs, a few are probed. A probe that agrees clears all that lead to it, and one that differs
becomes the new target.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from paddle_ir.tools.graph import Op, ancestors

T = TypeVar("T")

PROBES = 12  # In each run. Two thousand ops then take three or four runs.
MAX_FRUITLESS_RUNS = 16


class Verdict(NamedTuple):
    first: Op | None  # The probe whose result was the first to differ.
    agreed: set[Op]  # Those that ran before that, and agreed each time.


def spread(items: Sequence[T], count: int) -> list[T]:
    """That many of the items, evenly spaced."""
    if len(items) <= count:
        return list(items)
    return [items[(i + 1) * len(items) // (count + 1)] for i in range(count)]


def can_probe(op: Op) -> bool:
    return op.computes and op.varies and bool(op.results)


def search(
    target: Op, agreed: set[Op], probe: Callable[[list[Op], list[Op]], Verdict]
) -> tuple[Op, list[Op]]:
    """The first op whose result differs, given one that does and some that agreed before it.

    Also the ops before it that could not be cleared, since the difference goes away when they are
    probed: that is how a fault in their fusion shows. `probe` is given the ops to look at, and
    those that may be asked for later.
    """
    cleared = _cleared_by(agreed, target)
    hiding: set[Op] = set()
    confirmed: set[Op] = set()
    width, fruitless = PROBES, 0
    while True:
        leading = ancestors([target], across_iterations=True) - cleared - {target}
        suspects = sorted(filter(can_probe, leading), key=lambda op: op.position)
        probes = spread([op for op in suspects if op not in hiding], width)
        if not suspects and target not in confirmed:
            # Probes shift roundings, so operands that agreed in another run may not in this one.
            confirmed.add(target)
            probes = [op for op in target.inputs if can_probe(op) and op not in agreed]
        if not probes or fruitless == MAX_FRUITLESS_RUNS:
            return target, suspects
        verdict = probe([*probes, target], suspects)
        if verdict.first is None:
            fruitless += 1
            width = max(len(probes) // 2, 1)
            hiding.update(probes if len(probes) == 1 else ())
            continue
        # Those that did not agree ran too late to be the cause, or never.
        cleared |= {*probes, target} | _cleared_by(verdict.agreed, verdict.first)
        target, agreed = verdict.first, verdict.agreed


def _cleared_by(agreed: set[Op], target: Op) -> set[Op]:
    early = [op for op in agreed if op.position < target.position]
    # Later ops of a loop agreed only in earlier iterations, which says nothing of those that come
    # before the target in this one.
    late = (
        op for op in ancestors(agreed, across_iterations=False) if op.position > target.position
    )
    return ancestors(early, across_iterations=False).union(late)
