"""Measures the figures of docs/serving.md. Run it with a Python that has paddle-ir installed."""

import argparse
import multiprocessing
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from paddle import inference


def megabytes(key: str) -> float:
    found = re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found is not None
    return int(found[1]) / 1024


def load(detector: Path, threads: int = 0) -> Callable[[int, int], object]:
    """Gives a function that runs the model on an image of a height and a width."""
    config = inference.Config(detector)
    config.set_cpu_math_library_num_threads(threads)
    predictor = inference.create_predictor(config)
    return lambda *size: predictor.run([np.ones((1, 3, *size), np.float32)])[0].numpy()


def import_time() -> None:
    """What importing paddle.inference adds to importing NumPy."""
    code = "import numpy, time; t = time.perf_counter(); import paddle.inference; "
    command = [sys.executable, "-c", code + "print(time.perf_counter() - t)"]
    seconds = [float(subprocess.check_output(command)) for _ in range(21)]
    print(f"{statistics.median(seconds) * 1e3:.1f} ms")


def count_runs(detector: Path, threads: int, start: Any, counts: Any) -> None:
    run = load(detector, threads)
    run(320, 320)
    start.wait()
    began, count = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < 2:
        run(320, 320)
        count += 1
    counts.put(count / seconds)


def crowd(detector: Path) -> None:
    """Runs a second of four processes on default settings, and of four with one thread each."""

    def throughput(threads: int) -> float:
        start = multiprocessing.Barrier(4)
        counts: multiprocessing.SimpleQueue[float] = multiprocessing.SimpleQueue()
        for _ in range(4):
            arguments = detector, threads, start, counts
            multiprocessing.Process(target=count_runs, args=arguments).start()
        return float(sum(counts.get() for _ in range(4)))

    # Any other process takes its share of the cores, so the best round counts.
    default, single = np.max([(throughput(0), throughput(1)) for _ in range(5)], axis=0)
    print(f"{default:.0f} and {single:.0f} runs a second: {default / single:.0%}")


def shapes(detector: Path) -> None:
    """Resident memory over 3,000 different shapes, the largest first."""
    run = load(detector)
    sizes = [(32 * rows, 32 * columns) for rows in range(1, 601) for columns in range(1, 601)]
    sizes = sorted(sizes, key=np.prod)[:3000]
    order = [len(sizes) - 1, *np.random.default_rng(0).permutation(len(sizes) - 1)]
    for count, index in enumerate(order, 1):
        run(*sizes[index])
        if count in (1, 100, 1000, 2000, 3000):
            print(f"{count:5} shapes: {megabytes('VmRSS'):.0f} MB")


def page(detector: Path) -> None:
    """The peak memory of a process that reads an A4 page at 300 dpi."""
    load(detector)(3520, 2496)  # 3508 x 2480, rounded up to the detector's stride.
    print(f"{megabytes('VmHWM'):.0f} MB")


def shrink(image: Path) -> None:
    """RapidOCR's time for an image, with and without its calls of try_shrink_memory()."""
    from rapidocr_paddle import RapidOCR

    def seconds(try_shrink_memory: Callable[[inference.Predictor], int]) -> float:
        setattr(inference.Predictor, "try_shrink_memory", try_shrink_memory)  # noqa: B010
        ocr(image)
        began = time.perf_counter()
        ocr(image)
        return time.perf_counter() - began

    ocr, real = RapidOCR(), inference.Predictor.try_shrink_memory
    shrunk, kept = np.median([(seconds(real), seconds(lambda _: 0)) for _ in range(15)], axis=0)
    print(f"{shrunk * 1e3:.0f} and {kept * 1e3:.0f} ms: {shrunk / kept - 1:+.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    measures: list[Callable[..., None]] = [import_time, crowd, shapes, page, shrink]
    for measure in measures:
        command = commands.add_parser(measure.__name__, help=measure.__doc__)
        command.set_defaults(measure=measure)
        for name in measure.__annotations__.keys() - {"return"}:
            command.add_argument(name, type=Path)
    arguments = vars(parser.parse_args())
    arguments.pop("measure")(**arguments)


if __name__ == "__main__":
    main()
