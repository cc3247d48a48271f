"""The archives in data/: for each family, its cases' models, inputs and real Paddle's outputs.

An archive has a folder for each case, with `arrays.npz` and one or both of `pir.json` and
`legacy.pdmodel`, each beside its `.pdiparams` if it has weights.
"""

from __future__ import annotations

import io
import tarfile
from pathlib import Path
from typing import Any

import numpy as np

DATA = Path(__file__).with_name("data")
MODELS = {"pir": "pir.json", "legacy": "legacy.pdmodel"}

Files = dict[str, bytes]
Arrays = dict[str, np.ndarray]  # "tolerance", "<run>/in/<name>" and "<run>/out/<position>".


def write_family(family: str, cases: dict[str, Files]) -> Path:
    """Equal cases give equal bytes. Files of one kind are put together, which compresses best."""
    path = DATA / f"{family}.tar.xz"
    names = sorted((name, case) for case, files in cases.items() for name in files)
    with tarfile.open(path, "w:xz", format=tarfile.GNU_FORMAT, preset=9) as archive:
        for name, case in names:
            member = tarfile.TarInfo(f"{case}/{name}")
            member.size = len(cases[case][name])
            archive.addfile(member, io.BytesIO(cases[case][name]))
    return path


def read_family(path: Path) -> dict[str, Files]:
    cases: dict[str, Files] = {}
    with tarfile.open(path) as archive:
        for member in archive:
            case, name = member.name.split("/")
            stream = archive.extractfile(member)
            assert stream is not None
            cases.setdefault(case, {})[name] = stream.read()
    return cases


def create_predictor(inference: Any, model: Path, optimise: bool) -> Any:
    """`inference` is `paddle.inference`, real Paddle's or ours."""
    weights = model.with_suffix(".pdiparams")
    config = inference.Config(str(model), str(weights) if weights.exists() else "")
    config.disable_glog_info()
    config.disable_mkldnn()
    config.switch_ir_optim(optimise)
    return inference.create_predictor(config)


def play(predictor: Any, arrays: Arrays) -> Arrays:
    """Runs the predictor on each run's inputs, and returns all the outputs."""
    outputs = {}
    for run in sorted({key.split("/")[0] for key in arrays if "/" in key} | {"0"}):
        for name in predictor.get_input_names():
            predictor.get_input_handle(name).copy_from_cpu(arrays[f"{run}/in/{name}"])
        predictor.run()
        for position, name in enumerate(predictor.get_output_names()):
            outputs[f"{run}/out/{position}"] = predictor.get_output_handle(name).copy_to_cpu()
    return outputs


def check(outputs: Arrays, arrays: Arrays) -> None:
    """Raises AssertionError unless `outputs` are those that `arrays` expects."""
    assert sorted(outputs) == sorted(key for key in arrays if "/out/" in key)
    tolerance = float(arrays["tolerance"])
    for key, got in outputs.items():
        want = arrays[key]
        assert (got.dtype, got.shape) == (want.dtype, want.shape), (
            f"{key} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}"
        )
        if want.dtype.kind == "f":
            np.testing.assert_allclose(got, want, tolerance, tolerance, err_msg=key)
        else:
            np.testing.assert_array_equal(got, want, err_msg=key)
