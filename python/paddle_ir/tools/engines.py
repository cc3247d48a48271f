"""One engine's process in a benchmark.

It runs as a script, perhaps in a Python that has only NumPy and that engine. Its argument is the
task, as JSON. It answers with a line of JSON once it has run, and then for each line that it reads.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Task = dict[str, Any]
Feed = dict[str, Any]
Call = Callable[[], list[Any]]


def paddle_call(inference: Any, config: Any, feed: Feed) -> tuple[Any, Call]:
    predictor = inference.create_predictor(config)
    inputs = [(predictor.get_input_handle(name), array) for name, array in feed.items()]
    names = predictor.get_output_names()

    def call() -> list[Any]:
        for handle, array in inputs:
            handle.copy_from_cpu(array)
        predictor.run()
        return [predictor.get_output_handle(name).copy_to_cpu() for name in names]

    return predictor, call


def load_ours(task: Task, feed: Feed) -> Call:
    import pickle

    inference = importlib.import_module("paddle_ir.inference")
    with open(task["config"], "rb") as file:
        predictor, call = paddle_call(inference, pickle.load(file), feed)

    def checked_call() -> list[Any]:
        outputs = call()
        if predictor.fallback_count() > 0:
            raise RuntimeError("compiled code declined this input; GLOG_v=2 logs why")
        return outputs

    return checked_call


def load_paddle(task: Task, feed: Feed) -> Call:
    importlib.import_module("paddle.base")  # Only the real one has this.
    inference = importlib.import_module("paddle.inference")
    config = inference.Config(task["program"], task["weights"])
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(task["threads"])
    return paddle_call(inference, config, feed)[1]


def onnx_file(task: Task) -> str:
    if not os.path.exists(task["onnx"]):
        raise RuntimeError(f"it needs the model as ONNX, in {task['onnx']} or given by --onnx")
    return str(task["onnx"])


def load_onnxruntime(task: Task, feed: Feed) -> Call:
    runtime = importlib.import_module("onnxruntime")
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = task["threads"]
    session = runtime.InferenceSession(onnx_file(task), options, ["CPUExecutionProvider"])
    return lambda: list(session.run(None, feed))


def load_openvino(task: Task, feed: Feed) -> Call:
    core = importlib.import_module("openvino").Core()
    reads_it = task["program"].endswith(".pdmodel") and not os.path.exists(task["onnx"])
    model = core.read_model(task["program"] if reads_it else onnx_file(task))
    model.reshape({name: list(array.shape) for name, array in feed.items()})
    settings = {"INFERENCE_NUM_THREADS": task["threads"], "INFERENCE_PRECISION_HINT": "f32"}
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return lambda: list(request.infer(feed, share_inputs=True).values())


# Each by the name of its module.
RIVALS = {"paddle": load_paddle, "onnxruntime": load_onnxruntime, "openvino": load_openvino}


def peak_memory() -> int:
    """`getrusage` would count the parent's memory too."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))


def take_turn(call: Call, seconds: float) -> list[float]:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times


def serve(task: Task, reply: Callable[[dict[str, Any]], None]) -> None:
    feed = {name: np.load(path) for name, path in task["inputs"].items()}
    call = RIVALS.get(task["engine"], load_ours)(task, feed)
    outputs = call()
    reply({})
    np.savez(task["outputs"], *outputs)
    del outputs
    for line in sys.stdin:
        reply({"times": take_turn(call, float(line)), "memory": peak_memory()})


def main() -> None:
    task = json.loads(sys.argv[1])
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What an engine prints is no reply.
    try:
        serve(task, lambda reply: print(json.dumps(reply), file=replies))
    except Exception as error:
        is_absent = isinstance(error, ImportError) and (error.name or "").startswith(task["engine"])
        print(json.dumps({"error": "not installed" if is_absent else str(error)}), file=replies)


if __name__ == "__main__":
    del sys.path[0]  # The modules beside this one must not shadow an engine's.
    main()
