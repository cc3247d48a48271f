"""`paddle-ir dump`, and the folders that it writes."""

from __future__ import annotations

import dataclasses
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from paddle_ir.tools.graph import Op
from paddle_ir.tools.inputs import Array, Input, Inputs, Shapes, inputs_table, load_arrays
from paddle_ir.tools.job import Job, Runner, Site
from paddle_ir.tools.locate import PathLike
from paddle_ir.tools.numerics import STATISTICS_HEADER, Statistics
from paddle_ir.tools.report import Progress, Report, printable, short_label, table

INDEX = "dump.json"
FILE_NAME = re.compile(r"\d+\.\d+_[\w.-]*(@\d+)?\.npy", re.ASCII)


@dataclasses.dataclass
class Dumped:
    op: str
    tensor: str
    iteration: int
    file: str | None
    statistics: Statistics


@dataclasses.dataclass
class Dump(Report):
    mode: str
    inputs: list[Input]
    folder: str | None
    tensors: list[Dumped] = dataclasses.field(default_factory=list)
    stopped_at: Dumped | None = None

    @property
    def ok(self) -> bool:
        return self.stopped_at is None

    def sections(self) -> Iterator[str]:
        yield inputs_table(self.inputs)
        # A tensor in a loop has one row, for its last value.
        last = {(x.op, x.tensor): x for x in self.tensors}.values()
        rows = [(short_label(x.op), x.tensor, x.iteration + 1, *x.statistics.cells()) for x in last]
        yield table(["op", "tensor", ">values", *STATISTICS_HEADER], rows)
        if self.folder is not None:
            yield f"Wrote {len(self.tensors)} arrays and {INDEX} to {printable(self.folder)}"
        if (x := self.stopped_at) is not None:
            when = f", in iteration {x.iteration}" if x.iteration else ""
            counts = f"{x.statistics.nans} NaN and {x.statistics.infinities} infinite elements"
            yield printable(f"Stopped at {x.op}{when}: {x.tensor} has {counts}")


class _Stop(Exception):
    pass


def dump(
    model: PathLike,
    inputs: Inputs | None = None,
    *,
    shapes: Shapes | None = None,
    mode: str = "reference",
    threads: int | None = None,
    output: PathLike | None = None,
    match: Sequence[str] = (),
    iterations: int | None = None,
    stop_at: str | None = None,
) -> Dump:
    """Give the statistics of the inputs and of every op's results, and save them in `output`.

    `match` has globs for the tensors or ops to keep, and `iterations` bounds the values kept of a
    tensor in a loop. `stop_at` is "nan", or "nonfinite" for infinities too; it watches all tensors.
    """
    if stop_at not in (None, "nan", "nonfinite"):
        raise ValueError(f"stop_at must be 'nan' or 'nonfinite', not {stop_at!r}")
    with Progress() as progress:
        progress.show("loading")
        job = Job(model, inputs, shapes)
        kept = set(job.graph.tensors([match] if isinstance(match, str) else match))
        runner = Runner(job, mode, threads)
        folder = None if output is None else _prepare_folder(Path(output))
        report = Dump(mode, job.inputs, None if output is None else os.fspath(output))

        def visit(site: Site, array: Array) -> None:
            op = job.graph.by_label[site.op]
            progress.show(short_label(site.op), op.position, len(job.graph.ops))
            stops = stop_at is not None and _is_faulty(array, stop_at)
            is_wanted = site[:2] in kept or not op.computes
            if not stops and not (
                is_wanted and (iterations is None or site.iteration < iterations)
            ):
                return
            file = None
            if folder is not None:
                np.save(folder / (file := _file_name(op, site)), array)
            report.tensors.append(Dumped(*site, file, Statistics.of(array)))
            if stops:
                report.stopped_at = report.tensors[-1]
                raise _Stop

        try:
            for op in job.graph.ops:
                if op.kind == "data":
                    visit(Site(op.label, op.results[0].name, 0), job.feed[op.results[0].name])
            runner.observe(job.graph.tensors() if stop_at else kept, visit)
        except _Stop:
            pass
        finally:  # What led up to a failure is the most interesting dump of all.
            if folder is not None:
                (folder / INDEX).write_text(report.to_json(), encoding="utf-8")
    return report


def _is_faulty(array: Array, stop_at: str) -> bool:
    if array.dtype != np.uint16 and np.isfinite(array).all():
        return False
    statistics = Statistics.of(array)
    return statistics.nans > 0 or (stop_at == "nonfinite" and statistics.infinities > 0)


def _file_name(op: Op, site: Site) -> str:
    """The numbers alone make it unique, so the tensor's name may be mangled at will."""
    result = [x.name for x in op.results].index(site.tensor)
    name = re.sub(r"[^\w.-]", "_", site.tensor, flags=re.ASCII)[:80]
    return f"{op.id:04}.{result}_{name}{f'@{site.iteration}' if op.is_in_loop else ''}.npy"


def _prepare_folder(folder: Path) -> Path:
    """Replaces an earlier dump, and nothing else."""
    folder.mkdir(parents=True, exist_ok=True)
    files = list(folder.iterdir())
    if not all(file.name == INDEX or FILE_NAME.fullmatch(file.name) for file in files):
        raise FileExistsError(f"{folder}: the folder holds files that are not a dump's")
    for file in files:
        file.unlink()
    return folder


def is_dump(path: PathLike) -> bool:
    return os.path.isfile(os.path.join(path, INDEX))


class SavedDump:
    """A folder that `dump` wrote. `files` is in the order of the run."""

    def __init__(self, folder: PathLike) -> None:
        index = Path(folder, INDEX)
        try:
            contents = json.loads(index.read_bytes())
            self.mode = str(contents["mode"])
            self.files: dict[Site, Path] = {}
            for x in contents["tensors"]:
                if not FILE_NAME.fullmatch(x["file"]):
                    raise ValueError(x["file"])
                site = Site(str(x["op"]), str(x["tensor"]), int(x["iteration"]))
                self.files[site] = Path(folder, x["file"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ValueError(f"{index}: this is not as `paddle-ir dump` wrote it") from None

    def load(self, site: Site) -> Array:
        array = load_arrays(self.files[site])
        if isinstance(array, dict):
            raise ValueError(f"{self.files[site]}: not an .npy file")
        return array
