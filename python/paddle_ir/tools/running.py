"""`paddle-ir run`."""

from __future__ import annotations

import dataclasses
import os
import zipfile
from collections.abc import Iterator, Mapping

import numpy as np

from paddle_ir.tools.inputs import Array, Input, Inputs, Shapes, inputs_table
from paddle_ir.tools.job import Job, Runner
from paddle_ir.tools.locate import PathLike
from paddle_ir.tools.numerics import STATISTICS_HEADER, Statistics
from paddle_ir.tools.report import NOT_IN_JSON, Progress, Report, printable, table


@dataclasses.dataclass
class Run(Report):
    inputs: list[Input]
    outputs: dict[str, Statistics]
    file: str | None
    arrays: dict[str, Array] = dataclasses.field(metadata=NOT_IN_JSON, repr=False)

    def sections(self) -> Iterator[str]:
        yield inputs_table(self.inputs)
        rows = [[name, *statistics.cells()] for name, statistics in self.outputs.items()]
        yield table(["output", *STATISTICS_HEADER], rows)
        yield f"Wrote {printable(self.file)}" if self.file else ""


def run(
    model: PathLike,
    inputs: Inputs | None = None,
    *,
    shapes: Shapes | None = None,
    mode: str = "optimised",
    threads: int | None = None,
    output: PathLike | None = None,
) -> Run:
    """Run a model once.

    The outputs are the report's `arrays`. `output` is an .npz file to write them to, or an .npy
    file if there is only one.
    """
    file = None if output is None else os.fspath(output)
    with Progress() as progress:
        progress.show("loading")
        job = Job(model, inputs, shapes)
        if file and file.endswith(".npy") and len(job.graph.outputs) > 1:
            raise ValueError(f"{file}: the model has several outputs, so name an .npz file")
        progress.show("compiling")
        runner = Runner(job, mode, threads)
        progress.show("running")
        runner.run()
    arrays = runner.outputs()
    if file and file.endswith(".npy"):
        np.save(file, next(iter(arrays.values())))
    elif file:
        _save_npz(file, arrays)
    return Run(job.inputs, {name: Statistics.of(x) for name, x in arrays.items()}, file, arrays)


def _save_npz(path: str, arrays: Mapping[str, Array]) -> None:
    """`np.savez` takes names as keywords, so it mistakes an output named `file` for its own."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            # Whoever unpacks the archive must not be led out of their folder.
            member = name.replace("../", "__/").lstrip("/") + ".npy"
            with archive.open(member, "w", force_zip64=True) as file:
                np.save(file, array)
