"""Runs a model, and prints the answer and the time.

With no argument it reads handwritten digits. With a model's folder it runs that on random inputs.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from paddle import inference

from paddle_ir import tools

DIGITS = Path(__file__).parent / "digits"
SHOWN_DIGITS = 5

Arrays = dict[str, NDArray[Any]]


def infer(predictor: inference.Predictor, feed: Arrays) -> Arrays:
    for name, array in feed.items():
        predictor.get_input_handle(name).copy_from_cpu(array)
    predictor.run()
    names = predictor.get_output_names()
    return {name: predictor.get_output_handle(name).copy_to_cpu() for name in names}


def read_digits(predictor: inference.Predictor) -> Arrays:
    with np.load(DIGITS / "held_out.npz") as held_out:
        images, labels = held_out["images"], held_out["labels"]
    (scores,) = infer(predictor, {"image": images}).values()
    shades = np.array(["  ", "..", "++", "##", "@@"])[np.rint(images[:, 0] * 4).astype(int)]
    for row in range(images.shape[2]):
        print("".join("".join(image[row]) for image in shades[:SHOWN_DIGITS]).rstrip())
    print("".join(f"{s.argmax()} ({s.max():.0%})".center(16) for s in scores[:SHOWN_DIGITS]))
    print(f"\n{np.sum(scores.argmax(1) == labels)} of {len(labels)} held-out digits read correctly")
    return {"image": images}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="a folder with inference.* or model.* files")
    if folder := parser.parse_args().folder:
        print(tools.run(folder), tools.bench(folder, seconds=1), sep="\n\n")
        return

    start = time.perf_counter()
    predictor = inference.create_predictor(inference.Config(DIGITS))
    loading = time.perf_counter() - start
    feed = read_digits(predictor)

    times: list[float] = []
    while len(times) < 100 and sum(times) < 2:
        start = time.perf_counter()
        infer(predictor, feed)
        times.append(time.perf_counter() - start)
    print(f"loaded in {loading * 1e3:.0f} ms; a run takes {statistics.median(times) * 1e3:.2f} ms")


if __name__ == "__main__":
    try:
        main()
    except (RuntimeError, ValueError) as error:
        sys.exit(str(error))
