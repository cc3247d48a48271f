"""`paddle-ir profile`."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import statistics
import time
from collections.abc import Iterator
from typing import TextIO

import numpy as np

from paddle_ir.tools import _native, page
from paddle_ir.tools.inputs import Array, Input, Inputs, Shapes, inputs_table
from paddle_ir.tools.job import Job, Runner, thread_count
from paddle_ir.tools.locate import PathLike
from paddle_ir.tools.report import (
    NOT_IN_JSON,
    Progress,
    Report,
    facts,
    figure,
    plain,
    printable,
    shape_text,
    short_label,
    table,
)

MIN_RUNS, MAX_RUNS, SECONDS = 3, 50, 1.0


@dataclasses.dataclass
class Machine:
    """What these threads were measured to do at best: float32 multiply-adds, and reading."""

    gflops: float
    cache_gbs: float
    memory_gbs: float

    @staticmethod
    def measure(threads: int) -> Machine:
        l2, l3 = _native.cache_sizes()
        return Machine(
            _native.peak_flops(threads) / 1e9,
            _native.peak_bytes(min(4 * l2 * threads, l3 // 2), threads) / 1e9,
            _native.peak_bytes(8 * l3, threads) / 1e9,
        )

    def share_of_peak(self, x: Instruction) -> float | None:
        """Of the nearer limit. None where the work is neither multiplying nor moving tensors."""
        least_ms = max(x.flops / self.gflops, x.bytes / self.cache_gbs) / 1e6
        return least_ms / x.ms if x.ms and (x.flops or least_ms > x.ms / 100) else None


@dataclasses.dataclass
class Instruction:
    """A stage of compiled code, or a plain kernel. The figures are for one run of the model."""

    name: str
    sources: list[str]
    shape: list[int]
    calls: int
    ms: float
    flops: float
    bytes: float  # To and from whole tensors. What stays in a thread's scratch does not count.
    peak_share: float | None = None


@dataclasses.dataclass
class Profile(Report):
    model: str
    mode: str
    threads: int
    inputs: list[Input]
    runs: int
    run_ms: float
    machine: Machine | None  # None on a GPU.
    instructions: list[Instruction]  # In program order.
    files: list[str] = dataclasses.field(default_factory=list)
    top: int = dataclasses.field(default=0, metadata=NOT_IN_JSON)

    def sections(self) -> Iterator[str]:
        yield inputs_table(self.inputs)
        total = sum(x.ms for x in self.instructions)
        slowest = sorted(self.instructions, key=lambda x: -x.ms)[: self.top or None]
        header = [">ms", ">%", ">calls", ">GFLOP/s", ">GB/s", ">% peak", "instruction", "result"]
        yield table([*header, "source ops"], (_cells(x, total) for x in slowest))
        rest = len(self.instructions) - len(slowest)
        rest_ms = total - sum(x.ms for x in slowest)
        peak = self.machine
        yield facts(
            not_shown=f"{rest} instructions, of {figure(rest_ms)} ms" if rest else None,
            instructions=f"{figure(total)} ms",
            whole_run=f"{figure(self.run_ms)} ms, the median of {self.runs} ({self.mode})",
            threads=self.threads,
            peak=peak
            and f"{peak.gflops:.0f} GFLOP/s; {peak.cache_gbs:.0f} GB/s from cache, "
            f"{peak.memory_gbs:.0f} from memory",
        )
        yield "\n".join(f"Wrote {printable(file)}" for file in self.files)


def _cells(x: Instruction, total: float) -> list[object]:
    rates = (figure(n / x.ms / 1e6) if n and x.ms else "" for n in (x.flops, x.bytes))
    peak = "" if x.peak_share is None else f"{100 * x.peak_share:.0f}"
    sources = [*map(short_label, x.sources[:4]), *(["..."] if len(x.sources) > 4 else [])]
    result = shape_text(x.shape) if x.shape else ""
    share = f"{100 * x.ms / (total or 1):.1f}"
    return [f"{x.ms:.3f}", share, x.calls, *rates, peak, x.name, result, " ".join(sources)]


def profile(
    model: PathLike,
    inputs: Inputs | None = None,
    *,
    shapes: Shapes | None = None,
    mode: str = "optimised",
    threads: int | None = None,
    top: int = 25,
    trace: PathLike | None = None,
    html: PathLike | None = None,
) -> Profile:
    """Time each instruction. The text lists the `top` slowest, or with 0 all.

    `trace` is a file to write for Perfetto, and `html` one for a browser.
    """
    with Progress() as progress:
        progress.show("loading")
        job = Job(model, inputs, shapes)
        progress.show("compiling")
        runner = Runner(job, mode, threads, profile=True)
        runner.run()
        runner.require_compiled()
        times, instructions = _measure(runner, progress)
        spans = _trace(runner, list(instructions), repeats=1 if min(times) > SECONDS else 3)
        progress.show("measuring the machine")
        threads = thread_count(threads)
        machine = None if runner.mode.gpu else Machine.measure(threads)
        rows, run_ms = list(instructions.values()), statistics.median(times) * 1e3
        for x in rows:
            x.peak_share = machine.share_of_peak(x) if machine else None
        report = Profile(
            job.name, mode, threads, job.inputs, len(times), run_ms, machine, rows, top=top
        )
        progress.show("writing")
        if trace is not None:
            with open(trace, "w", encoding="utf-8") as file:
                _write_trace(file, rows, spans)
        if html is not None:
            with open(html, "w", encoding="utf-8") as file:
                file.write(page.render(plain(report), job.graph, spans))
        report.files = [os.fspath(path) for path in (trace, html) if path is not None]
        return report


def _entries(runner: Runner) -> dict[int, _native.ProfileEntry]:
    """By the key of their spans. Those of a GPU have no spans, and get a negative number."""
    plans = _native.profile_entries(runner.predictor._session).values()
    entries = enumerate(entry for entries in plans for entry in entries)
    return {entry.key or ~index: entry for index, entry in entries if entry.calls}


def _measure(runner: Runner, progress: Progress) -> tuple[list[float], dict[int, Instruction]]:
    """The seconds of each run after the first, and each instruction's median by its key."""
    first = _entries(runner)
    totals = [[entry.seconds for entry in first.values()]]
    times: list[float] = []
    while len(times) < MIN_RUNS or (len(times) < MAX_RUNS and sum(times) < SECONDS):
        progress.show(f"run {len(times) + 1}")
        start = time.perf_counter()
        runner.run()
        times.append(time.perf_counter() - start)
        latest = _entries(runner)
        totals.append([latest[key].seconds for key in first])
    medians = np.median(np.diff(totals, axis=0), axis=0).tolist()
    return times, {
        key: Instruction(
            _plain_name(x.name),
            x.sources.split(),
            x.shape,
            x.calls,
            seconds * 1e3,
            x.flops,
            x.bytes,
        )
        for (key, x), seconds in zip(first.items(), medians, strict=True)
    }


def _plain_name(name: str) -> str:
    """Without the compiler's own terms, such as expressions for dynamic extents."""
    words = ("?" if re.search(r"[SNV]\d", word) else word for word in re.split("( |->)", name))
    return "elementwise" if name == "map" else "".join(words).removesuffix(" ?")


def _trace(runner: Runner, keys: list[int], repeats: int) -> Array:
    """The fastest of some runs. A row is an instruction's index, a thread, a start and an end."""
    runs = [_native.trace_run(runner.predictor._session) for _ in range(repeats)]
    spans = min(runs, key=lambda spans: int(spans[:, 3].max(initial=0)))
    spans = spans[np.isin(spans[:, 0], keys)]  # A loop or a compiled group has no row of its own.
    order = np.argsort(keys)
    spans[:, 0] = order[np.searchsorted(keys, spans[:, 0], sorter=order)]
    return spans[np.lexsort((spans[:, 2], spans[:, 1]))]


def _write_trace(file: TextIO, instructions: list[Instruction], spans: Array) -> None:
    """In the JSON format of Chrome's traces, where times are in microseconds."""
    heads = [
        f'"ph":"X","pid":1,"name":{json.dumps(x.name)},"args":{json.dumps({"ops": x.sources})}'
        for x in instructions
    ]
    file.write('{"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":"run"}}')
    for index, thread, start, end in spans.tolist():
        times = f'"ts":{start / 1e3},"dur":{(end - start) / 1e3}'
        file.write(f',\n{{{heads[index]},"tid":{thread + 1},{times}}}')
    file.write("\n]}\n")
