#!/usr/bin/env python3
"""Times a model on paddle-ir, and on each other engine that is installed.

A call is NumPy arrays in, a run, and NumPy arrays out, in float32. Each engine has a process of its
own. They take turns, so that a noisy machine slows all alike; compare figures within one table.
"""

from __future__ import annotations

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Feed = dict[str, NDArray[Any]]
Call = Callable[[], list[NDArray[Any]]]

ROUNDS = 7
TURN_SECONDS = 0.25
SETTLE_SECONDS = 0.25  # For the last engine's threads to stop spinning.


def load_paddle(program: Path, feed: Feed, threads: int) -> Call:
    inference = importlib.import_module("paddle.inference")
    config = inference.Config(str(program), str(program.with_suffix(".pdiparams")))
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(threads)
    predictor = inference.create_predictor(config)

    def call() -> list[NDArray[Any]]:
        for name, array in feed.items():
            predictor.get_input_handle(name).copy_from_cpu(array)
        predictor.run()
        return [predictor.get_output_handle(n).copy_to_cpu() for n in predictor.get_output_names()]

    return call


def load_ours(program: Path, feed: Feed, threads: int) -> Call:
    importlib.import_module("paddle_ir").activate()
    return load_paddle(program, feed, threads)


def load_real_paddle(program: Path, feed: Feed, threads: int) -> Call:
    importlib.import_module("paddle.base")  # Only the real one has this.
    return load_paddle(program, feed, threads)


def load_onnxruntime(program: Path, feed: Feed, threads: int) -> Call:
    runtime = importlib.import_module("onnxruntime")
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    session = runtime.InferenceSession(str(program.with_suffix(".onnx")), options)
    return lambda: list(session.run(None, feed))


def load_openvino(program: Path, feed: Feed, threads: int) -> Call:
    core = importlib.import_module("openvino").Core()
    model = core.read_model(program.with_suffix(".onnx") if program.suffix == ".json" else program)
    model.reshape({name: list(array.shape) for name, array in feed.items()})
    settings = {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32"}
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return lambda: list(request.infer(feed, share_inputs=True).values())


ENGINES = {
    "paddle-ir": load_ours,
    "Paddle": load_real_paddle,
    "ONNX Runtime": load_onnxruntime,
    "OpenVINO": load_openvino,
}


def work(engine: str, program: str, inputs: str, threads: str) -> None:
    """An engine's process: each line on stdin asks for a turn, and is answered with seconds."""
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What an engine prints is no reply.
    call = ENGINES[engine](Path(program), dict(np.load(inputs)), int(threads))
    call()
    for _ in sys.stdin:
        times: list[float] = []
        while len(times) < 3 or sum(times) < TURN_SECONDS:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        print(statistics.median(times), file=replies)


def random_feed(program: Path, shapes: list[str]) -> Feed:
    inference = importlib.import_module("paddle_ir.inference")
    config = inference.Config(str(program), str(program.with_suffix(".pdiparams")))
    predictor = inference.create_predictor(config)
    names = predictor.get_input_names()
    if len(shapes) != len(names):
        raise ValueError(f"give one --shape for each input: {', '.join(names)}")
    feed = {}
    for name, shape in zip(names, shapes, strict=True):
        dtype = np.dtype(predictor.get_input_handle(name).type().name.lower())
        values = np.random.default_rng(0).random([int(n) for n in shape.split("x")])
        feed[name] = (values if dtype.kind == "f" else values * 0 + 1).astype(dtype)
    return feed


def race(program: Path, args: argparse.Namespace, scratch: Path) -> None:
    np.savez(scratch / "inputs.npz", allow_pickle=False, **random_feed(program, args.shape))
    job = [str(program), str(scratch / "inputs.npz"), str(args.threads)]
    turns: dict[str, list[float]] = {engine: [] for engine in ENGINES}
    workers = {}
    for engine in ENGINES:
        python = sys.executable if engine == "paddle-ir" else args.rivals_python
        with (scratch / engine).open("w") as log:
            command = [python, __file__, "--work", engine, *job]
            pipe = subprocess.PIPE
            workers[engine] = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=log)
    for _ in range(ROUNDS + 1):  # In the first round, others are still loading.
        for engine, worker in workers.items():
            assert worker.stdin and worker.stdout
            if worker.poll() is None and worker.stdin.write(b"\n"):
                turns[engine] += map(float, worker.stdout.readline().split())
                time.sleep(SETTLE_SECONDS)
    for engine, worker in workers.items():
        worker.communicate()
        if len(turns[engine]) > ROUNDS:
            print(f"{engine:14}{statistics.median(turns[engine][1:]) * 1e3:10.2f} ms")
        else:
            lines = (scratch / engine).read_text(errors="replace").strip().splitlines()
            print(f"{engine:14}not run: {lines[-1][:100] if lines else 'it crashed'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for engines that need it, with an .onnx twin")
    parser.add_argument("--shape", action="append", default=[], help="such as 1x3x736x1280")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rivals-python", default=sys.executable, help="where they are installed")
    args = parser.parse_args()
    stems, suffixes = ("inference", "model"), (".json", ".pdmodel")
    candidates = (args.folder / (stem + suffix) for stem in stems for suffix in suffixes)
    program = next((path for path in candidates if path.exists()), None)
    if program is None:
        raise ValueError(f"{args.folder} has no inference.* or model.* program")
    with tempfile.TemporaryDirectory() as scratch:
        race(program, args, Path(scratch))


if __name__ == "__main__":
    try:
        work(*sys.argv[2:]) if sys.argv[1:2] == ["--work"] else main()
    except (RuntimeError, ValueError) as error:
        sys.exit(str(error))
