"""A model with its inputs, and the ways to run it."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import os
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from paddle_ir import _core, inference
from paddle_ir.tools import _native
from paddle_ir.tools.graph import Graph, Tensor
from paddle_ir.tools.inputs import Array, Inputs, Shapes, make_feed
from paddle_ir.tools.locate import ModelFiles, PathLike, locate

PRECISION_FLAG = "FLAGS_cpu_precision"


@dataclasses.dataclass(frozen=True)
class Mode:
    help: str
    compiled: bool = True
    gpu: bool = False
    has_16_bits: bool = False
    cpu_precision: str | None = None


MODES = {
    "optimised": Mode("compiled, as a predictor is by default"),
    "reference": Mode("op by op, on plain kernels", compiled=False),
    "fp32": Mode("compiled in float32, even if the model is quantised", cpu_precision="fp32"),
    "int16": Mode("compiled with 16-bit products", has_16_bits=True, cpu_precision="int16"),
    "gpu": Mode("on the GPU, in float32", gpu=True),
    "gpu-fp16": Mode("on the GPU, in float16", gpu=True, has_16_bits=True),
}


def find_mode(name: str) -> Mode:
    if name not in MODES:
        raise ValueError(f"there is no mode named '{name}'; they are {', '.join(MODES)}")
    # A predictor would use the CPU instead, and the figures would be that one's.
    if MODES[name].gpu and _core.gpu.device_count() == 0:
        raise RuntimeError(f"the mode {name} needs a GPU, and none can be used here")
    return MODES[name]


def thread_count(wanted: int | None) -> int:
    """How many threads a predictor really uses, when asked for that many."""
    if wanted is None:
        return _native.default_threads()
    if wanted < 1:
        raise ValueError(f"there must be at least one thread, not {wanted}")
    return min(wanted, _native.available_cores())


def make_config(files: ModelFiles, mode: Mode, threads: int | None) -> inference.Config:
    """Use it, and its predictor, within `precision_of(mode)`."""
    config = inference.Config(files.program, files.weights)
    config.set_cpu_math_library_num_threads(thread_count(threads))
    config.switch_ir_optim(mode.compiled)
    if mode.gpu:
        precision = inference.PrecisionType
        config.enable_use_gpu(0, 0, precision.Half if mode.has_16_bits else precision.Float32)
    return config


@contextlib.contextmanager
def precision_of(mode: Mode) -> Iterator[None]:
    """Only the environment can ask for float32, and it is read whenever a predictor compiles."""
    before = os.environ.get(PRECISION_FLAG)
    if mode.cpu_precision is not None:
        os.environ[PRECISION_FLAG] = mode.cpu_precision
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(PRECISION_FLAG, None)
        else:
            os.environ[PRECISION_FLAG] = before


class Site(NamedTuple):
    """One value of a tensor. Its op gives it a new one in each iteration of a loop."""

    op: str
    tensor: str
    iteration: int


Observer = Callable[[Site, Array], None]


class Job:
    def __init__(self, model: PathLike, inputs: Inputs | None, shapes: Shapes | None) -> None:
        self.name = os.fspath(model)
        self.files = locate(model)
        self.graph = Graph(_native.Source(self.files.program, self.files.weights))
        self.feed, self.inputs = make_feed(self.graph.inputs, inputs, shapes)

    def explain(self, message: str) -> str:
        """Adds a hint to the message of a failed run, if a guess of ours may be its cause."""
        guessed = [x.name for x in self.inputs if "guessed" in x.origin]
        hint = f"\n  hint: the shape of {', '.join(guessed)} was a guess; give --shape or --input"
        return message + hint if guessed else message


class Runner:
    """A job's predictor in one mode."""

    def __init__(self, job: Job, mode: str, threads: int | None, profile: bool = False) -> None:
        self.job, self.mode = job, find_mode(mode)
        config = make_config(job.files, self.mode, threads)
        if profile:
            config.enable_profile()
        with precision_of(self.mode):
            self.predictor = inference.create_predictor(config)
        _native.silence_profile(self.predictor._session)
        for name, array in job.feed.items():
            self.predictor.get_input_handle(name).copy_from_cpu(array)

    def run(self) -> None:
        try:
            with precision_of(self.mode):
                self.predictor.run()
        except ValueError as error:
            raise ValueError(self.job.explain(str(error))) from None

    def require_compiled(self) -> None:
        """Refuses to pass plain kernels' results off as those of compiled code."""
        if self.predictor.fallback_count() > 0:
            raise RuntimeError(
                f"{self.job.name}: compiled code declined this input, and plain kernels answered; "
                "GLOG_v=2 logs why. Use the mode reference"
            )

    def outputs(self) -> dict[str, Array]:
        handle = self.predictor.get_output_handle
        return {name: handle(name).copy_to_cpu() for name in self.predictor.get_output_names()}

    def observe(self, tensors: Collection[Tensor], observer: Observer) -> None:
        """Runs, and shows each value of those tensors. In compiled code that unfuses their ops."""
        wanted = set(tensors)
        counts: collections.Counter[Tensor] = collections.Counter()

        def hook(op: str, name: str, array: Array) -> None:
            if (op, name) in wanted:
                counts[op, name] += 1
                observer(Site(op, name, counts[op, name] - 1), array)

        # A hook on named tensors makes a new plan, which one on every op does not need.
        taps = sorted({name for _, name in wanted}) if self.mode.compiled else None
        session = self.predictor._session
        hook_id = session.add_hook(hook, True, taps)
        try:
            self.run()
        finally:
            session.remove_hook(hook_id)
        self.require_compiled()
