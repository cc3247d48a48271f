"""Reads every image in a folder with RapidOCR on Ray Data, and prints a line of JSON for each.

Needs `pip install "ray[data]" rapidocr-paddle`. It starts a local cluster, or joins the one that
RAY_ADDRESS names; every node then needs the same packages. Usage reporting is off, but Ray still
asks cloud metadata addresses which cloud it is on.
"""

import argparse
import json
import os
from pathlib import Path
from typing import Any

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import ray


class Reader:
    """One for each worker, so that the models are loaded once."""

    def __init__(self) -> None:
        from rapidocr_paddle import RapidOCR

        self._ocr = RapidOCR()

    def __call__(self, file: dict[str, Any]) -> dict[str, Any]:
        lines = self._ocr(file["bytes"])[0] or []
        return {"path": file["path"], "text": "\n".join(text for _, text, _ in lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--cores", type=int, default=1, help="for each worker")
    args = parser.parse_args()

    ray.init(include_dashboard=False)
    files = ray.data.read_binary_files(
        str(args.folder.resolve()), include_paths=True, file_extensions=["jpeg", "jpg", "png"]
    ).materialize()  # Reading needs a core too, so it comes before the workers take them.
    # Ray sets OMP_NUM_THREADS to num_cpus, which paddle-ir follows.
    workers = ray.data.ActorPoolStrategy(size=args.workers)
    for row in files.map(Reader, compute=workers, num_cpus=args.cores).iter_rows():
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main()
