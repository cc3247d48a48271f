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

DIGITS = Path(__file__).parent / "digits"
SHOWN_DIGITS = 5

Arrays = dict[str, NDArray[Any]]


def infer(predictor: inference.Predictor, feed: Arrays) -> Arrays:
    for name, array in feed.items():
        predictor.get_input_handle(name).copy_from_cpu(array)
    predictor.run()
    names = predictor.get_output_names()
    return {name: predictor.get_output_handle(name).copy_to_cpu() for name in names}


def random_input(handle: inference.Tensor) -> NDArray[Any]:
    """A batch of one, with 224 for an image's other dynamic extents and 16 for anything else's."""
    declared = handle.declared_shape() or []
    guess = 224 if len(declared) == 4 else 16
    shape = [n if n >= 0 else guess if axis > 0 else 1 for axis, n in enumerate(declared)]
    dtype = np.dtype(handle.type().name.lower().replace("bfloat16", "uint16"))
    if dtype.kind != "f":
        return np.ones(shape, dtype)
    return np.random.default_rng(0).random(shape).astype(dtype)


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


def run_on_noise(predictor: inference.Predictor) -> Arrays:
    names = predictor.get_input_names()
    feed = {name: random_input(predictor.get_input_handle(name)) for name in names}
    for kind, arrays in (("input", feed), ("output", infer(predictor, feed))):
        for name, array in arrays.items():
            print(f"{kind} {name}: {array.dtype}{list(array.shape)}, starts {array.ravel()[:4]}")
    return feed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="a folder with inference.* or model.* files")
    folder = parser.parse_args().folder

    start = time.perf_counter()
    predictor = inference.create_predictor(inference.Config(folder or DIGITS))
    loading = time.perf_counter() - start
    feed = run_on_noise(predictor) if folder else read_digits(predictor)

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
