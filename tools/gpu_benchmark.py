"""Times paddle-ir beside torch.compile on one GPU, at batch 1 in float16.

Both get an input that is on the GPU and leave the output there, and each call is timed until that
is ready. It fails if the answers differ, or if paddle-ir is not twice as fast as the default mode
and as fast as the mode with CUDA graphs. It then lists the kernels of both.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

import torch
from gpu_networks import NETWORKS, Network, to_paddle, to_torch

from paddle_ir import inference

# Of the largest output. Rounding to float16 gives about a tenth of this.
TOLERANCE = 2e-2
ROUNDS = 5


def paddle_ir_call(network: Network, x: Any) -> Callable[[], Any]:
    program, weights = to_paddle(network)
    config = inference.Config()
    config.set_model_buffer(program, len(program), weights, len(weights))
    config.enable_use_gpu(100, 0, inference.PrecisionType.Half)
    if not config.use_gpu():
        sys.exit("paddle-ir finds no GPU")
    predictor = inference.create_predictor(config)
    predictor.get_input_handle("x").share_external_data(x)
    output = predictor.get_output_handle("y")

    def call() -> Any:
        predictor.run()
        return output

    return call


def torch_call(module: Any, x: Any, mode: str) -> Callable[[], Any]:
    compiled = torch.compile(module, mode=mode, fullgraph=True)
    if x.is_floating_point():
        x = x.half().contiguous(memory_format=torch.channels_last)

    def call() -> Any:
        output = compiled(x)
        torch.cuda.synchronize()
        return output

    return call


def milliseconds(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return (time.perf_counter() - start) * 1e3


@torch.inference_mode()  # type: ignore[untyped-decorator]
def race(name: str, runs: int) -> bool:
    """Prints a row, and returns whether the goal is met."""
    network = NETWORKS[name]()
    x = torch.from_numpy(next(one.array for one in network.layers if one.op == "data")).cuda()
    module = to_torch(network).cuda()
    expected = module(x)
    module = module.half().to(memory_format=torch.channels_last)
    torch.compiler.reset()
    calls = [
        paddle_ir_call(network, x),
        *(torch_call(module, x, mode) for mode in ("default", "reduce-overhead")),
    ]
    for call in calls * 10:  # Each compiles, tunes and records.
        call()
    error = float((torch.from_dlpack(calls[0]()) - expected).abs().max() / expected.abs().max())

    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):  # In turns, so that a drifting clock touches all alike.
        for call, samples in zip(calls, times, strict=True):
            samples += [milliseconds(call) for _ in range(runs)]
    ours, default, graphed = map(statistics.median, times)
    meets = error < TOLERANCE and 2 * ours <= default and ours <= graphed
    row = f"{name:20}{ours:10.3f}{default:10.3f}{graphed:10.3f}{error:10.1e}"
    print(row, " met" if meets else " MISSED", flush=True)
    if not meets and runs > 1:
        for title, call in (("paddle-ir", calls[0]), ("reduce-overhead", calls[2])):
            with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as seen:
                call()
            print(
                title,
                seen.key_averages().table(sort_by="device_time_total", row_limit=25),
                sep="\n",
            )
    return meets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(NETWORKS), help=", ".join(NETWORKS))
    parser.add_argument("--runs", type=int, default=100, help=f"in each of {ROUNDS} rounds")
    arguments = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False  # For the float32 answers that both are held to.
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; median milliseconds")
    print(f"{'':20}{'paddle-ir':>10}{'compile':>10}{'+ graphs':>10}{'error':>10}")
    met = 0
    for name in arguments.names:
        try:
            met += race(name, arguments.runs)
        except Exception:  # The other rows are still wanted.
            traceback.print_exc()
    return len(arguments.names) - met


if __name__ == "__main__":
    sys.exit(main())
