"""`paddle-ir bench`."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import math
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paddle_ir.tools import engines
from paddle_ir.tools.inputs import Array, Input, Inputs, Shapes, inputs_table
from paddle_ir.tools.job import Job, find_mode, make_config, precision_of, thread_count
from paddle_ir.tools.locate import PathLike
from paddle_ir.tools.numerics import distance
from paddle_ir.tools.report import Progress, Report, figure, printable, table

OURS = "paddle-ir"
TURN_SECONDS = 0.25
SETTLE_SECONDS = 0.25  # For a rival's threads to stop spinning. Ours stop within a millisecond.


@dataclasses.dataclass
class Timing:
    """One engine in one setting. If it could not run, only `error` is known."""

    engine: str
    mode: str
    threads: int
    error: str | None = None
    runs: int = 0
    p50_ms: float | None = None
    p90_ms: float | None = None
    p99_ms: float | None = None
    items_per_second: float | None = None  # An item is one index along the first input's batch.
    # From the start of the process to the first answer, with compiled code cached and without.
    start_ms: float | None = None
    cold_start_ms: float | None = None
    peak_memory_mb: float | None = None
    distance: float | None = None  # Of its outputs from the first row's, as `diff` measures it.


@dataclasses.dataclass
class Benchmark(Report):
    inputs: list[Input]
    rows: list[Timing]

    def sections(self) -> Iterator[str]:
        yield inputs_table(self.inputs)
        columns = {
            ">p50 ms": "p50_ms",
            ">p90 ms": "p90_ms",
            ">p99 ms": "p99_ms",
            ">items/s": "items_per_second",
            ">start ms": "start_ms",
            ">cold ms": "cold_start_ms",
            ">peak MB": "peak_memory_mb",
            ">distance": "distance",
        }
        rows = [
            (
                x.engine,
                x.mode,
                x.threads,
                x.runs,
                *(figure(getattr(x, k)) for k in columns.values()),
            )
            for x in self.rows
            if x.error is None
        ]
        yield table(["engine", "mode", ">threads", ">runs", *columns], rows)
        failures = (f"{x.engine} did not run: {x.error}" for x in self.rows if x.error is not None)
        yield "\n".join(printable(" ".join(line.split())[:300]) for line in dict.fromkeys(failures))


def bench(
    model: PathLike,
    inputs: Inputs | None = None,
    *,
    shapes: Shapes | None = None,
    modes: Sequence[str] = ("optimised",),
    threads: int | Sequence[int] | None = None,
    seconds: float = 2,
    against: Sequence[str] = (),
    rivals_python: PathLike | None = None,
    onnx: PathLike | None = None,
) -> Benchmark:
    """Time each mode, and each rival in `against`, for about `seconds` at each thread count.

    A call is NumPy arrays in, a run, and NumPy arrays out. Each row has a process of its own, and
    they take turns, so that a noisy machine slows all alike.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"the time must be a positive number of seconds, not {seconds}")
    for name in set(against) - set(engines.RIVALS):
        raise ValueError(f"there is no rival named '{name}'; they are {', '.join(engines.RIVALS)}")
    for mode in modes:
        find_mode(mode)
    wanted = threads if isinstance(threads, Sequence) else [threads]
    settings = [(OURS, mode) for mode in modes] + [(name, "fp32") for name in against]
    counts = dict.fromkeys(map(thread_count, wanted))
    rows = [Timing(engine, mode, count) for count in counts for engine, mode in settings]

    with Progress() as progress, contextlib.ExitStack() as stack:
        progress.show("loading")
        job = Job(model, inputs, shapes)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        task = _shared_task(job, scratch, onnx)
        workers = []
        for index, row in enumerate(rows):
            progress.show(f"starting {row.engine}", index, len(rows))
            (folder := scratch / str(index)).mkdir()
            workers.append(worker := _Worker(job, row, folder))
            stack.callback(worker.stop)
            worker.start(task, rivals_python or sys.executable)
        turns = math.ceil(seconds / TURN_SECONDS)
        for turn in range(turns):
            progress.show("timing", turn, turns)
            for worker in workers:
                worker.take_turn(seconds / turns)
        for worker in workers:
            worker.summarise(workers[0])
    return Benchmark(job.inputs, rows)


def _shared_task(job: Job, scratch: Path, onnx: PathLike | None) -> dict[str, Any]:
    inputs = {name: str(scratch / f"input{i}.npy") for i, name in enumerate(job.feed)}
    for name, path in inputs.items():
        np.save(path, job.feed[name])
    program = os.fsdecode(job.files.program)
    return {
        "program": program,
        "weights": os.fsdecode(job.files.weights),
        "onnx": os.fspath(onnx or Path(program).with_suffix(".onnx")),
        "inputs": inputs,
    }


class _Worker:
    """The process that fills one row. A rival's failure goes in the row, and ours is raised."""

    def __init__(self, job: Job, row: Timing, folder: Path) -> None:
        self._job, self._row, self._folder = job, row, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._times: list[float] = []

    def start(self, shared: Mapping[str, Any], rivals_python: PathLike) -> None:
        row, outputs = self._row, str(self._folder / "outputs.npz")
        task = {**shared, "engine": row.engine, "threads": row.threads, "outputs": outputs}
        if row.engine != OURS:
            row.start_ms = self._launch(rivals_python, task)
            return
        mode = find_mode(row.mode)
        config = make_config(self._job.files, mode, row.threads)
        config.set_optim_cache_dir(self._folder / "cache")
        task["config"] = str(self._folder / "config")
        Path(task["config"]).write_bytes(pickle.dumps(config))
        with precision_of(mode):
            row.cold_start_ms = self._launch(sys.executable, task)
            self.stop()
            row.start_ms = self._launch(sys.executable, task)

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def take_turn(self, seconds: float) -> None:
        if self._process is None or self._process.stdin is None:
            return
        with contextlib.suppress(BrokenPipeError):  # Then there is no reply either.
            self._process.stdin.write(f"{seconds}\n".encode())
        if (reply := self._reply()) is not None:
            self._times += reply["times"]
            self._row.peak_memory_mb = reply["memory"] / 1e6
            time.sleep(0 if self._row.engine == OURS else min(SETTLE_SECONDS, seconds))

    def summarise(self, first: _Worker) -> None:
        row = self._row
        if row.error is not None:
            return
        row.runs = len(self._times)
        row.p50_ms, row.p90_ms, row.p99_ms = (
            np.percentile(self._times, [50, 90, 99]) * 1e3
        ).tolist()
        batch = next((x.shape[0] for x in self._job.inputs if x.shape), 1)
        row.items_per_second = batch * row.runs / sum(self._times)
        if self is not first:
            expected, actual = first._outputs(), self._outputs()
            distances = [distance(a, b)[0] for a, b in zip(expected, actual, strict=False)]
            row.distance = max(distances) if len(expected) == len(actual) else math.inf

    def _outputs(self) -> list[Array]:
        with np.load(self._folder / "outputs.npz") as outputs:
            return list(outputs.values())

    def _launch(self, python: PathLike, task: Mapping[str, Any]) -> float | None:
        command = [os.fspath(python), engines.__file__, json.dumps(task)]
        pipe, start = subprocess.PIPE, time.perf_counter()
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=log)
        return None if self._reply() is None else (time.perf_counter() - start) * 1e3

    def _reply(self) -> dict[str, Any] | None:
        assert self._process is not None and self._process.stdout is not None
        line = self._process.stdout.readline()
        reply: dict[str, Any] = json.loads(line) if line else {"error": self._last_words()}
        if "error" not in reply:
            return reply
        self.stop()
        if self._row.engine == OURS:
            raise RuntimeError(self._job.explain(reply["error"]))
        self._row.error = reply["error"]
        return None

    def _last_words(self) -> str:
        lines = (self._folder / "log").read_text(errors="replace").strip().splitlines()
        return ": ".join(["the process died", *lines[-1:]])
