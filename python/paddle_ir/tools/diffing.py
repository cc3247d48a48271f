"""`paddle-ir diff`."""

from __future__ import annotations

import dataclasses
import math
import os
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import IO

import numpy as np

from paddle_ir.tools.dumping import SavedDump, is_dump
from paddle_ir.tools.graph import Op, Tensor, tensors_of
from paddle_ir.tools.inputs import Array, Input, Inputs, Shapes, inputs_table
from paddle_ir.tools.job import MODES, PRECISION_FLAG, Job, Runner, Site
from paddle_ir.tools.locate import PathLike
from paddle_ir.tools.numerics import distance
from paddle_ir.tools.report import Progress, Report, figure, printable, short_label, table
from paddle_ir.tools.search import PROBES, Verdict, can_probe, search, spread

# In real models, rounding was seen to cause distances of up to 4e-5, and with 16 bits 1e-2.
TOLERANCE = 1e-3
TOLERANCE_16_BITS = 5e-2
# One rounding that falls the other way is a whole step of 1/127, and spreads from there.
TOLERANCE_QUANTISED = 0.25

CHOOSES = re.compile("sort|topk|nms|proposals|quantize|round|floor|ceil")


@dataclasses.dataclass
class Comparison:
    """`distance` is the largest difference over the largest magnitude; see `numerics.distance`."""

    op: str
    tensor: str
    iteration: int
    distance: float
    note: str = ""


@dataclasses.dataclass
class Diff(Report):
    sides: list[str]
    tolerance: float
    inputs: list[Input]
    # In the order of the run. A tensor in a loop has its first value that differs, or its farthest.
    tensors: list[Comparison]
    first: Comparison | None
    # Ops before `first` that may be the cause too: the difference goes away if they are looked at.
    suspects: list[str] = dataclasses.field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.first is None

    def sections(self) -> Iterator[str]:
        yield inputs_table(self.inputs)
        rows = [
            (short_label(x.op), x.tensor, figure(x.distance), self._remark(x)) for x in self.tensors
        ]
        yield table(["op", "tensor", ">distance", ""], rows)
        sides = printable(" and ".join(self.sides))
        if (x := self.first) is None:
            yield f"{sides} agree within {self.tolerance:g} on these {len(self.tensors)} tensors."
            return
        when = f", in iteration {x.iteration}" if x.iteration else ""
        how = f"in {x.note}" if x.note else f"by {figure(x.distance)}, over {self.tolerance:g}"
        yield printable(f"{sides} first part at {x.op}{when}: {x.tensor} differs {how}.")
        if "elements" in x.note or CHOOSES.search(x.op) or self.tolerance == TOLERANCE_QUANTISED:
            yield "This need not be a fault: sorting, selecting and quantising magnify rounding."
        if self.suspects:
            fused = printable(", ".join(self.suspects[-8:]))
            yield f"The difference goes away when it is not fused with: {fused}."

    def _remark(self, x: Comparison) -> str:
        if x.distance <= self.tolerance:
            return ""
        is_first = self.first is not None and (x.op, x.tensor) == (self.first.op, self.first.tensor)
        return ("FIRST differs" if is_first else "differs") + (f" in {x.note}" if x.note else "")


def diff(
    model: PathLike,
    other: PathLike | None = None,
    inputs: Inputs | None = None,
    *,
    shapes: Shapes | None = None,
    modes: Sequence[str] = ("reference", "optimised"),
    threads: int | None = None,
    tolerance: float | None = None,
    match: Sequence[str] = (),
) -> Diff:
    """Compare two runs, and find the first op where they part.

    They are one model in two `modes`; or two models with the same ops, each in its mode; or two
    folders that `dump` wrote. The search looks at few tensors, so that compiled code stays as it
    is. With `match`, the tensors or ops that match those globs are all compared instead.
    """
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise ValueError(f"the tolerance must be a number from 0 up, not {tolerance}")
    with Progress() as progress, tempfile.TemporaryFile() as spool:
        if is_dump(model) or (other is not None and is_dump(other)):
            if other is None or not (is_dump(model) and is_dump(other)):
                raise ValueError("a dump can be compared only with another dump")
            if inputs or shapes or match:
                raise ValueError("two dumps are compared as they are, with no inputs or patterns")
            return _diff_dumps(model, other, tolerance, progress)
        if len(modes) != 2:
            raise ValueError(f"there must be two modes to compare, not {len(modes)}")
        progress.show("loading")
        jobs = [job := Job(model, inputs, shapes), job if other is None else _twin(job, other)]
        patterns = [match] if isinstance(match, str) else match
        tensors = job.graph.tensors(patterns)
        left, right = (Runner(*side, threads) for side in zip(jobs, modes, strict=True))
        if tolerance is None:
            tolerance = _default_tolerance(modes, (op.label for op in job.graph.ops))
        pair = _Pair(_Recording(left, spool), right, tolerance, progress)
        first, suspects = (pair.first(pair.compare(tensors)), []) if patterns else pair.search()
        sides = [
            mode if other is None else f"{job.name} ({mode})"
            for job, mode in zip(jobs, modes, strict=True)
        ]
        return Diff(sides, tolerance, job.inputs, pair.all(), first, [op.label for op in suspects])


def _default_tolerance(modes: Sequence[str], ops: Iterable[str]) -> float:
    if any("quantize" in op for op in ops):
        return TOLERANCE_QUANTISED
    has_16_bits = any(mode in MODES and MODES[mode].has_16_bits for mode in modes)
    has_16_bits |= "optimised" in modes and os.environ.get(PRECISION_FLAG) == "int16"
    return TOLERANCE_16_BITS if has_16_bits else TOLERANCE


def _twin(job: Job, model: PathLike) -> Job:
    twin = Job(model, job.feed, None)
    if twin.graph.tensors() != job.graph.tensors() or twin.graph.outputs != job.graph.outputs:
        raise ValueError(f"{job.name} and {twin.name} do not have the same ops and tensors")
    return twin


def _fold(comparisons: Iterable[Comparison], tolerance: float) -> list[Comparison]:
    """One for each tensor: its first that differs, or else its farthest."""
    kept: dict[tuple[str, str], Comparison] = {}
    for x in comparisons:
        best = kept.setdefault((x.op, x.tensor), x)
        if best.distance <= tolerance and x.distance > best.distance:
            kept[x.op, x.tensor] = x
    return list(kept.values())


def _diff_dumps(a: PathLike, b: PathLike, tolerance: float | None, progress: Progress) -> Diff:
    left, right = SavedDump(a), SavedDump(b)
    if tolerance is None:
        tolerance = _default_tolerance([left.mode, right.mode], (site.op for site in left.files))
    shared = [site for site in left.files if site in right.files]
    if all(site.op.startswith("pd_op.data:") for site in shared):
        raise ValueError(f"{a} and {b} have no op's result in common")
    comparisons = []
    for done, site in enumerate(shared):
        progress.show(short_label(site.op), done, len(shared))
        comparisons.append(Comparison(*site, *distance(left.load(site), right.load(site))))
    first = next((x for x in comparisons if x.distance > tolerance), None)
    return Diff([os.fspath(a), os.fspath(b)], tolerance, [], _fold(comparisons, tolerance), first)


class _Recording:
    """Some tensors of one run. They are kept in a file, since they may not fit in memory."""

    def __init__(self, runner: Runner, file: IO[bytes]) -> None:
        self._runner, self._file = runner, file
        self._tensors: set[Tensor] | None = None
        self.offsets: dict[Site, int] = {}  # In the order of the run.
        self.outputs: dict[str, Array] = {}

    def cover(self, tensors: Collection[Tensor], soon: Collection[Tensor]) -> None:
        """Plain kernels are slow, but the same whatever is looked at, so their runs are reused."""
        if self._runner.mode.compiled:
            soon = ()
        elif self._tensors is not None and self._tensors.issuperset(tensors):
            return
        self._tensors, self.offsets = {*tensors, *soon}, {}
        self._file.seek(0)
        self._runner.observe(self._tensors, self._keep)
        self.outputs = self._runner.outputs()

    def _keep(self, site: Site, array: Array) -> None:
        self.offsets[site] = self._file.tell()
        np.save(self._file, array)

    def load(self, site: Site) -> Array:
        self._file.seek(self.offsets[site])
        return np.asarray(np.load(self._file))


class _Pair:
    """Two sides, and all that has been compared between them."""

    def __init__(
        self, left: _Recording, right: Runner, tolerance: float, progress: Progress
    ) -> None:
        self._left, self._right, self._tolerance, self._progress = left, right, tolerance, progress
        self._graph = right.job.graph
        self._seen: list[Comparison] = []
        self._findings: dict[Op, Comparison] = {}
        self._rounds = 0

    def all(self) -> list[Comparison]:
        ops = self._graph.by_label
        return sorted(_fold(self._seen, self._tolerance), key=lambda x: ops[x.op].position)

    def first(self, comparisons: Iterable[Comparison]) -> Comparison | None:
        return next((x for x in comparisons if x.distance > self._tolerance), None)

    def compare(
        self, tensors: Collection[Tensor], outputs: Sequence[Op] = (), soon: Collection[Tensor] = ()
    ) -> list[Comparison]:
        """Compares each value of those tensors, in the order of the left run."""
        self._rounds += 1
        self._progress.show(f"run {self._rounds}: comparing {len(tensors) + len(outputs)} tensors")
        self._left.cover(tensors, soon)
        unmatched, wanted = (math.inf, "how often it is computed"), set(tensors)
        found = {site: unmatched for site in self._left.offsets if site[:2] in wanted}

        def check(site: Site, array: Array) -> None:
            found[site] = distance(self._left.load(site), array) if site in found else unmatched

        self._right.observe(tensors, check)
        actual = self._right.outputs()
        for op in outputs:
            name = op.results[0].name
            found[Site(op.label, name, 0)] = distance(self._left.outputs[name], actual[name])
        comparisons = [Comparison(*site, *result) for site, result in found.items()]
        self._seen += comparisons
        return comparisons

    def search(self) -> tuple[Comparison | None, list[Op]]:
        ops = self._graph.ops
        # An output can hide a fault, as a saturated sigmoid does, so some inner tensors count too.
        sample = self._probe(spread(list(filter(can_probe, ops)), 2 * PROBES))
        outputs = self._probe([op for op in ops if op.kind == "fetch"])
        target = sample.first or outputs.first
        if target is None:
            return None, []
        target, suspects = search(target, sample.agreed, self._probe)
        return self._findings[target], suspects

    def _probe(self, ops: Sequence[Op], suspects: Sequence[Op] = ()) -> Verdict:
        outputs = [op for op in ops if not op.computes]
        comparisons = self.compare(tensors_of(ops), outputs, tensors_of(suspects))
        first = self.first(comparisons)
        if first is None:
            return Verdict(None, set())
        by_label = self._graph.by_label
        self._findings[by_label[first.op]] = first
        before = comparisons[: comparisons.index(first)]
        return Verdict(by_label[first.op], {by_label[x.op] for x in before if x.op != first.op})
